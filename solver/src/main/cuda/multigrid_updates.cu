// The passes between cycles, as in Updates.java and ExactResidual.java.

#include "multigrid.h"

namespace multigrid {

// A thread reads this many rows before it writes any, which keeps enough loads in flight.
constexpr int UPDATE_ROWS = 4;

// A lane's cells, and their neighbours or the links to those.
struct Around {
  Pair north, west, east, south;
};

__device__ __forceinline__ Around neighbours(const Patch& patch, int row, int column, Pair own) {
  const double* cells = patch.stored(row, column);
  return {loadConstant(patch.stored(row - 1, column)), make_double2(__ldg(cells - 1), own.x), make_double2(own.y, __ldg(cells + 2)),
          loadConstant(patch.stored(row + 1, column))};
}

__device__ __forceinline__ Around linksAround(const Patch& stencil, int row, int column) {
  const double* across = stencil.at(EAST, row, column);
  const Pair east = loadConstant(across);
  return {loadConstant(stencil.at(SOUTH, row - 1, column)), make_double2(__ldg(across - 1), east.x), east,
          loadConstant(stencil.at(SOUTH, row, column))};
}

__device__ __forceinline__ void raise(unsigned long long* largest, unsigned long long mine) {
  mine = warpMax(mine);
  // Looking first spares all but a few warps the atomic.
  if (laneNumber() == 0 && mine > *static_cast<volatile unsigned long long*>(largest)) atomicMax(largest, mine);
}

// Adds the rest of a coarse level's flows, as Stencil.java does.
__device__ __forceinline__ Pair withDiagonals(Pair inflow, const Patch& stencil, const Patch& p, int row, int column, Pair own) {
  const auto two = [](const double* cells) { return make_double2(__ldg(cells), __ldg(cells + 1)); };
  const auto flow = [&](int plane, int linkRow, int linkColumn, int down, int across) {
    return two(stencil.at(plane, row + linkRow, column + linkColumn)) * (two(p.stored(row + down, column + across)) - own);
  };
  inflow = inflow + (flow(FALLING, -1, -1, -1, -1) + flow(FALLING, 0, 0, 1, 1));
  inflow = inflow + (flow(RISING, -1, 0, -1, 1) + flow(RISING, 0, -1, 1, -1));
  return inflow - loadConstant(stencil.at(GROUND, row, column)) * own;
}

// Takes alpha x A p from the right-hand side.
template <bool NinePoints>
__device__ __forceinline__ void reduceResidual(const Box& cells, int bandRows, const Patch& stencil, const Patch& rhs, const Patch& p, const double* alpha) {
  const Strip strip(cells, bandRows, 0);
  if (strip.isEmpty()) return;
  for (int first = strip.own.top; first < strip.own.bottom; first += UPDATE_ROWS) {
    Pair reduced[UPDATE_ROWS];
#pragma unroll
    for (int i = 0; i < UPDATE_ROWS; i++) {
      const int row = first + i;
      const Pair own = loadConstant(p.stored(row, strip.column));
      const Around u = neighbours(p, row, strip.column, own), k = linksAround(stencil, row, strip.column);
      Pair inflow = (k.west * (u.west - own) + k.east * (u.east - own)) + (k.north * (u.north - own) + k.south * (u.south - own));
      if (NinePoints) inflow = withDiagonals(inflow, stencil, p, row, strip.column, own);
      reduced[i] = load(rhs.stored(min(row, strip.own.bottom - 1), strip.column)) + __ldg(alpha) * inflow;
    }
#pragma unroll
    for (int i = 0; i < UPDATE_ROWS; i++) {
      if (first + i < strip.own.bottom) strip.store(rhs.stored(first + i, strip.column), reduced[i]);
    }
  }
}

struct Factors {
  double owed, beta, step;
};

// Moves the field by owed x p, turns p to z + beta x p, and moves by step x that. Raises *largest to the bits of the field's largest magnitude.
template <bool Turns, bool Moves>
__device__ __forceinline__ void advance(const Box& cells, int bandRows, const Patch& z, const Patch& p, const Patch& field, const Factors by, unsigned long long* largest) {
  const Strip strip(cells, bandRows, 0);
  if (strip.isEmpty()) return;
  unsigned long long mine = 0;
  for (int first = strip.own.top; first < strip.own.bottom; first += UPDATE_ROWS) {
    Pair direction[UPDATE_ROWS], value[UPDATE_ROWS];
#pragma unroll
    for (int i = 0; i < UPDATE_ROWS; i++) {
      const int row = min(first + i, strip.own.bottom - 1);
      // A z is never -0, so leaving an old direction unread changes no bit.
      direction[i] = !Moves && by.beta == 0 ? both(0) : load(p.stored(row, strip.column));
      if (Moves) value[i] = load(field.stored(row, strip.column)) + by.owed * direction[i];
      if (Turns) direction[i] = load(z.stored(row, strip.column)) + by.beta * direction[i];
      if (Turns && Moves) value[i] = value[i] + by.step * direction[i];
    }
#pragma unroll
    for (int i = 0; i < UPDATE_ROWS; i++) {
      if (first + i >= strip.own.bottom) break;
      if (Turns) strip.store(p.stored(first + i, strip.column), direction[i]);
      if (Moves) {
        strip.store(field.stored(first + i, strip.column), value[i]);
        const Pair kept = strip.mine(value[i]);
        mine = max(mine, max(magnitudeBits(kept.x), magnitudeBits(kept.y)));
      }
    }
  }
  if (Moves) raise(largest, mine);
}

}  // namespace multigrid

extern "C" __global__ void __launch_bounds__(128)
    multigrid_turn(multigrid::Box cells, int bandRows, multigrid::Patch z, multigrid::Patch p, const multigrid::Factors* by) {
  multigrid::advance<true, false>(cells, bandRows, z, p, p, *by, nullptr);
}

extern "C" __global__ void __launch_bounds__(128) multigrid_move(multigrid::Box cells, int bandRows, multigrid::Patch z, multigrid::Patch p,
                                                                 multigrid::Patch field, const multigrid::Factors* by, unsigned long long* largest) {
  multigrid::advance<false, true>(cells, bandRows, z, p, field, *by, largest);
}

extern "C" __global__ void __launch_bounds__(128) multigrid_advance(multigrid::Box cells, int bandRows, multigrid::Patch z, multigrid::Patch p,
                                                                    multigrid::Patch field, const multigrid::Factors* by, unsigned long long* largest) {
  multigrid::advance<true, true>(cells, bandRows, z, p, field, *by, largest);
}

extern "C" __global__ void __launch_bounds__(128)
    multigrid_finest_reduce(multigrid::Box cells, int bandRows, multigrid::Patch stencil, multigrid::Patch rhs, multigrid::Patch p, const double* alpha) {
  multigrid::reduceResidual<false>(cells, bandRows, stencil, rhs, p, alpha);
}

extern "C" __global__ void __launch_bounds__(128)
    multigrid_coarse_reduce(multigrid::Box cells, int bandRows, multigrid::Patch stencil, multigrid::Patch rhs, multigrid::Patch p, const double* alpha) {
  multigrid::reduceResidual<true>(cells, bandRows, stencil, rhs, p, alpha);
}

// Sets the right-hand side to the field's own residual, and sums flow x difference over each cell's faces.
extern "C" __global__ void __launch_bounds__(128)
    multigrid_exact_residual(multigrid::Box cells, int bandRows, multigrid::Patch stencil, multigrid::Patch rhs,
                             multigrid::Patch field, double unit, multigrid::Patch source, double sourceUnit, double sourceFactor,
                             multigrid::SumOfAll* energy) {
  using namespace multigrid;
  const Strip strip(cells, bandRows, 0);
  if (strip.isEmpty()) return;
  ReproducibleSum energies;
  for (int row = strip.own.top; row < strip.own.bottom; row++) {
    prefetch(field.stored(row + 6, strip.column));
    const Pair own = loadConstant(field.stored(row, strip.column)), heat = sourceUnit * loadConstant(source.at(0, row, strip.column));
    const Around u = neighbours(field, row, strip.column, own), k = linksAround(stencil, row, strip.column);
    Pair sum = sourceFactor * heat, inCell = both(0);
    Pair lost = make_double2(__fma_rn(sourceFactor, heat.x, -sum.x), __fma_rn(sourceFactor, heat.y, -sum.y));
    const auto addFlow = [&](Pair other, Pair link) {
      const Pair difference = unit * (other - own), flow = link * difference, before = sum;
      inCell = inCell + flow * difference;
      sum = before + flow;
      const Pair ofFlow = sum - before;
      lost = lost + ((before - (sum - ofFlow)) + (flow - ofFlow));
    };
    addFlow(u.north, k.north), addFlow(u.west, k.west), addFlow(u.east, k.east), addFlow(u.south, k.south);
    strip.store(rhs.stored(row, strip.column), sum + lost);
    energies.add(strip.mine(inCell));
  }
  energies.addTo(energy);
}

// Raises *largest to the bits of the most by which a cell's magnitude differs from this one.
extern "C" __global__ void __launch_bounds__(128)
    multigrid_furthest(multigrid::Box cells, int bandRows, multigrid::Patch patch, double magnitude, unsigned long long* largest) {
  using namespace multigrid;
  const Strip strip(cells, bandRows, 0);
  if (strip.isEmpty()) return;
  unsigned long long mine = 0;
  for (int row = strip.own.top; row < strip.own.bottom; row++) {
    const Pair cell = loadConstant(patch.at(0, row, strip.column));
    const Pair kept = strip.mine(make_double2(cell.x < 0 ? -cell.x : cell.x, cell.y < 0 ? -cell.y : cell.y) - both(magnitude));
    mine = max(mine, max(magnitudeBits(kept.x), magnitudeBits(kept.y)));
  }
  raise(largest, mine);
}
