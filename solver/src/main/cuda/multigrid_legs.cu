// The legs of a V-cycle, as in Legs.java and Transfers.java. A warp streams down a strip, with each step a row behind the
// one before, all in registers.
//
// A link's flow is found once, and negated for the cell at its other end. That changes only the sign of some zeros,
// which a sum with a smoothed value hides: those are never -0.

#include "multigrid.h"

namespace multigrid {

// What the way up reads beyond its cells.
constexpr int LEG_MARGIN = 4;
// Rows ahead that are asked into the L2 cache.
constexpr int LEG_PREFETCH = 8;

struct Leg {
  Patch stencil, weights, rhs, solution, coarseRhs, coarseSolution;
  Box cells;
  double firstDamping, secondDamping;
  int bandRows;
};

__device__ __forceinline__ double fromWest(double value) { return __shfl_up_sync(WHOLE_WARP, value, 1); }
__device__ __forceinline__ Pair westOf(Pair cells) { return make_double2(fromWest(cells.y), cells.x); }
__device__ __forceinline__ Pair eastOf(Pair cells) { return make_double2(cells.y, __shfl_down_sync(WHOLE_WARP, cells.x, 1)); }

// A lane's stencil and weights, read where they are needed.
template <bool NinePoints>
struct Varying {
  static constexpr bool NINE_POINTS = NinePoints, IN_MIDDLE = false;
  const Leg& leg;
  int column;

  __device__ __forceinline__ Pair link(int plane, int row) const { return loadConstant(leg.stencil.at(plane, row, column)); }
  __device__ __forceinline__ Pair damped(bool first, int row) const { return (first ? leg.firstDamping : leg.secondDamping) * link(SCALE, row); }
  __device__ __forceinline__ double weight(int plane, int coarseRow) const { return __ldg(leg.weights.at(plane, coarseRow, (column + 1) >> 1)); }

  __device__ __forceinline__ void prefetchFor(int row) const {
    for (int plane = 0; plane <= (NinePoints ? GROUND : SOUTH); plane++) prefetch(leg.stencil.at(plane, row, column));
    for (int plane = 0; plane < WEIGHTS / 2; plane++) prefetch(leg.weights.at(plane + (row & 1) * WEIGHTS / 2, row >> 1, (column + 1) >> 1));
  }
};

// The same in the middle of a plate of one material, where they are all alike. Nothing is grounded, and the finest level's links are 1.
template <bool NinePoints>
struct Alike {
  static constexpr bool NINE_POINTS = NinePoints, IN_MIDDLE = true;
  double links[RISING + 1], weights[WEIGHTS], dampings[2];

  __device__ __forceinline__ Alike(const Leg& leg, int row, int column) {
    const Varying<NinePoints> any = {leg, column};
    for (int plane = EAST; plane <= RISING; plane++) links[plane] = NinePoints ? any.link(plane, row).x : 1;
    for (int plane = 0; plane < WEIGHTS; plane++) weights[plane] = any.weight(plane, row / 2);
    for (int first = 0; first < 2; first++) dampings[first] = any.damped(first, row).x;
  }

  __device__ __forceinline__ Pair link(int plane, int) const { return both(links[plane]); }
  __device__ __forceinline__ Pair damped(bool first, int) const { return both(dampings[first]); }
  __device__ __forceinline__ double weight(int plane, int) const { return weights[plane]; }
  __device__ __forceinline__ void prefetchFor(int) const {}
};

// Whether all that a strip reads is alike, and it has all its columns. The coarse level's ends reach 12 fine cells in.
__device__ __forceinline__ bool isInMiddle(const Leg& leg, const Strip& strip) {
  constexpr int END = 20;
  const Stretch rows = leg.stencil.rows;
  return rows.cells != rows.modelCells && strip.own.top >= END && strip.own.bottom <= rows.cells - END && strip.own.left >= END &&
         strip.own.right <= leg.stencil.columns - END && strip.own.right - strip.own.left == 64 - 2 * LEG_MARGIN;
}

// One step's last row, and the flows into it from the row above.
template <typename Links>
struct Step {
  Pair own = {}, ownEast = {}, south = {}, falling = {}, rising = {};

  // Takes the row after `row`, and returns the heat that flows into that one.
  __device__ __forceinline__ Pair inflow(Pair below, const Links& links, int row) {
    const Pair belowEast = eastOf(below), east = links.link(EAST, row) * (ownEast - own), newSouth = links.link(SOUTH, row) * (below - own);
    Pair sum = (east - westOf(east)) + (newSouth - south);
    if (Links::NINE_POINTS) {
      const Pair newFalling = links.link(FALLING, row) * (belowEast - own), newRising = links.link(RISING, row) * (below - ownEast);
      sum = (sum + (newFalling - falling)) + (westOf(newRising) - rising);
      if constexpr (!Links::IN_MIDDLE) sum = sum - links.link(GROUND, row) * own;
      falling = westOf(newFalling), rising = newRising;
    }
    own = below, ownEast = belowEast, south = newSouth;
    return sum;
  }

  // The same, but returns that row after a damped Jacobi step.
  __device__ __forceinline__ Pair relaxed(Pair below, const Links& links, int row, bool first, Pair rhs) {
    const Pair before = own;
    return before + links.damped(first, row) * (rhs + inflow(below, links, row));
  }
};

// The right-hand side's rows in turn, each read two rows early.
struct Rows {
  const Patch& patch;
  int column;
  Pair next[2];

  __device__ __forceinline__ Rows(const Patch& patch, int row, int column) : patch(patch), column(column) {
    for (int i = 0; i < 2; i++) next[i] = loadConstant(patch.stored(row + i, column));
  }

  // `half` is 0 and 1 by turns.
  __device__ __forceinline__ Pair take(int row, int half) {
    const Pair cells = next[half];
    next[half] = loadConstant(patch.stored(row + 2, column));
    prefetch(patch.stored(row + LEG_PREFETCH, column));
    return cells;
  }
};

template <typename Links>
__device__ __forceinline__ void down(const Leg& leg, const Strip& strip, const Links& links) {
  Rows rows(leg.rhs, strip.firstRow - 3, strip.column);
  Step<Links> first, second;
  Pair rhs[3] = {};
  double sum = 0;
#pragma unroll 1
  for (int even = strip.firstRow - 3; even < strip.own.bottom + 3; even += 2) {
#pragma unroll
    for (int half = 0; half < 2; half++) {
      const int front = even + half, coarseRow = (front - 1) >> 1;
      links.prefetchFor(front + 3);
      rhs[2] = rhs[1], rhs[1] = rhs[0], rhs[0] = rows.take(front, half);
      const Pair smoothed = first.relaxed(both(0) + links.damped(true, front) * rhs[0], links, front - 1, false, rhs[1]);
      const Pair residual = rhs[2] + second.inflow(smoothed, links, front - 2);
      const auto gathered = [&](int before, double ofOwn, int after) {
        return (fromWest(residual.y * links.weight(before, coarseRow)) + residual.x * ofOwn) + residual.y * links.weight(after, coarseRow);
      };
      if (half == 1) {
        sum += gathered(RIGHT, 1, LEFT);
      } else {
        // A row between two coarse ones completes the one above, and begins the one below.
        sum += gathered(CORNERS + 1, links.weight(ABOVE, coarseRow), CORNERS);
        if (strip.own.has(front - 3, strip.column)) *leg.coarseRhs.stored(coarseRow, (strip.column + 1) >> 1) = sum;
        sum = 0.0 + gathered(CORNERS + 3, links.weight(BELOW, coarseRow), CORNERS + 2);
      }
    }
  }
}

// On the finest level it also sums the result's products with the right-hand side and with its own inflow.
template <typename Links>
__device__ __forceinline__ void up(const Leg& leg, const Strip& strip, const Links& links, SumOfAll* products) {
  constexpr int BEYOND = Links::NINE_POINTS ? 0 : 1;
  const auto coarse = [&](int row) { return __ldg(leg.coarseSolution.stored(row, (strip.column + 1) >> 1)); };
  Rows rows(leg.rhs, strip.firstRow - 4, strip.column);
  Step<Links> first, second, third, last;
  Pair rhs[4] = {};
  // The coarse solution at the lane's point and the next, in the row above the front, and the row after that.
  Pair above = {};
  double next = coarse((strip.firstRow - 3) >> 1);
  ReproducibleSum withRhs, withInflow;
  // In the middle a lane has both its cells or neither, and need not ask in every row.
  const bool owns = strip.own.hasColumn(strip.column);
  const auto terms = [&](Pair cells) { return Links::IN_MIDDLE ? cells : strip.mine(cells); };
#pragma unroll 1
  for (int odd = strip.firstRow - 4; odd < strip.own.bottom + 3 + BEYOND; odd += 2) {
    const int coarseRow = (odd + 1) >> 1;
    const Pair on = make_double2(next, __shfl_down_sync(WHOLE_WARP, next, 1));
    next = coarse(coarseRow + 1);
    prefetch(leg.coarseSolution.stored(coarseRow + LEG_PREFETCH / 2, (strip.column + 1) >> 1));
#pragma unroll
    for (int half = 0; half < 2; half++) {
      const int front = odd + half;
      links.prefetchFor(front + 3);
      rhs[3] = rhs[2], rhs[2] = rhs[1], rhs[1] = rhs[0], rhs[0] = rows.take(front, half);
      Pair u = first.relaxed(both(0) + links.damped(true, front) * rhs[0], links, front - 1, false, rhs[1]);
      const auto weighed = [&](double a, double b, int plane) {
        return a * links.weight(plane, coarseRow - 1 + half) + b * links.weight(plane + 1, coarseRow - 1 + half);
      };
      u = u + (half == 1 ? make_double2(on.x, weighed(on.x, on.y, LEFT))
                         : make_double2(weighed(above.x, on.x, ABOVE), weighed(above.x, above.y, CORNERS) + weighed(on.x, on.y, CORNERS + 2)));
      u = second.relaxed(u, links, front - 2, true, rhs[2]);
      u = third.relaxed(u, links, front - 3, false, rhs[3]);
      if (strip.own.hasRow(front - 3)) {
        double* to = leg.solution.stored(front - 3, strip.column);
        if (!Links::IN_MIDDLE) strip.store(to, u);
        if (Links::IN_MIDDLE && owns) *reinterpret_cast<Pair*>(to) = u;
        if (BEYOND) withRhs.add(terms(u * rhs[3]));
      }
      if (BEYOND) {
        const Pair z = last.own, inflow = last.inflow(u, links, front - 4);
        if (strip.own.hasRow(front - 4)) withInflow.add(terms(z * inflow));
      }
    }
    above = on;
  }
  if (Links::IN_MIDDLE && !owns) withRhs = withInflow = ReproducibleSum();
  if (BEYOND) withRhs.addTo(products), withInflow.addTo(products + 1);
}

// Strips along the sides are not in the middle, and take twice as long. They go first, or the GPU would end up waiting for them.
__device__ __forceinline__ Strip sidesFirst(const Leg& leg) {
  const unsigned inner = max(gridDim.x, 2u) - 2, onSides = (gridDim.x - inner) * gridDim.y, number = blockIdx.y * gridDim.x + blockIdx.x;
  const unsigned x = number < onSides ? number / gridDim.y * (inner + 1) : 1 + (number - onSides) % inner;
  const unsigned y = number < onSides ? number : (number - onSides) / inner + 2 * gridDim.y - 2;
  return Strip(leg.cells, leg.bandRows, LEG_MARGIN, x, y % gridDim.y);
}

template <bool NinePoints, bool Up>
__device__ __forceinline__ void runLeg(const Leg& leg, SumOfAll* products) {
  const Strip strip = sidesFirst(leg);
  const auto run = [&](const auto& links) {
    if constexpr (Up) {
      up(leg, strip, links, products);
    } else {
      down(leg, strip, links);
    }
  };
  if (strip.isEmpty()) return;
  if (isInMiddle(leg, strip)) {
    run(Alike<NinePoints>(leg, strip.firstRow, strip.own.left | 1));
  } else {
    run(Varying<NinePoints>{leg, strip.column});
  }
}

}  // namespace multigrid

extern "C" __global__ void __launch_bounds__(128, 4) multigrid_finest_down(multigrid::Leg leg) {
  multigrid::runLeg<false, false>(leg, nullptr);
}

extern "C" __global__ void __launch_bounds__(128, 4) multigrid_coarse_down(multigrid::Leg leg) {
  multigrid::runLeg<true, false>(leg, nullptr);
}

extern "C" __global__ void __launch_bounds__(128, 3) multigrid_coarse_up(multigrid::Leg leg) {
  multigrid::runLeg<true, true>(leg, nullptr);
}

extern "C" __global__ void __launch_bounds__(128, 3) multigrid_finest_up(multigrid::Leg leg, multigrid::SumOfAll* products) {
  multigrid::runLeg<false, true>(leg, products);
}
