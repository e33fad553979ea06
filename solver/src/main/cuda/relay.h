// Takes the middle of a large block through 20 steps in one pass over memory. It must lie MARGIN cells clear of the
// ring and the ghost cells. relay.cu and relay_sm90.cu give it its shape, and its way to and from memory.
//
// A block of threads streams down a strip. Its warps form a relay: each takes a row through a few steps in registers,
// and hands it on through shared memory. A step takes a chessboard's black cells from the white, and the white from the
// black, so the cells fall into two sets that never meet. Each set has its own team of warps, which halves the shuffles.

#pragma once

#include "warp.h"

namespace relay {

constexpr int STEPS = 20;
// The second team works a column to the right of the first, and rows are copied in whole pairs of cells.
constexpr int MARGIN = STEPS + 2;
// Rows go round in batches, one a turn.
constexpr int BATCH_ROWS = 4;

// An odd number of cells a lane spreads them over the banks of shared memory.
template <int Cells, int Stages>
struct Shape {
  static constexpr int CELLS = Cells, STAGES = Stages, LEVELS = STEPS / Stages, THREADS = 2 * 32 * Stages;
  static constexpr int WIDTH = 2 * 32 * Cells + 2, KEPT = WIDTH - 2 * MARGIN;
  using Batch = double[BATCH_ROWS][WIDTH];
};

// What a block of threads takes on at a time. Rows count from the first that it reads, and columns from the strip's margin.
struct Strip {
  const double* in;
  double* out;
  long long pitch;
  int rowsRead;
  // The last strip overlaps the one before, which stores those cells.
  int firstStored;

  __device__ __forceinline__ int batches() const { return (rowsRead + BATCH_ROWS - 1) / BATCH_ROWS; }
  __device__ __forceinline__ const double* source(int row) const { return in + min(row, rowsRead - 1) * pitch; }
  __device__ __forceinline__ bool stores(int row) const { return row >= 2 * STEPS && row < rowsRead; }
  __device__ __forceinline__ double* target(int row) const { return out + (row - STEPS) * pitch; }
};

// The extreme magnitudes among the values seen, by their upper 32 bits after the sign. Less one, zero does not count as small.
struct Magnitudes {
  unsigned smallest = ~0u, largest = 0;

  __device__ __forceinline__ void add(double value) {
    const unsigned high = (2ull * __double_as_longlong(value) - 1) >> 32;
    smallest = min(smallest, high);
    largest = max(largest, high + 1);
  }

  // Whether all are multiples of 4^STEPS times the least subnormal, and can grow 4^STEPS-fold. Then every
  // multiplication by 0.25 in those steps is exact, and postponing them all to the end changes no bit.
  __device__ __forceinline__ bool allowPostponing() const {
    return smallest >= (2u * STEPS + 1) << 21 && largest < (2046u - 2 * STEPS) << 21;
  }
};

// A lane's part in a stage of the relay.
template <typename Shape, bool Postponing>
struct Stage {
  static constexpr int CELLS = Shape::CELLS, LEVELS = Shape::LEVELS;
  double above[LEVELS][CELLS] = {};
  // (up + left) + right, for the cells between those of `above`: it waits for its `down`.
  double partial[LEVELS][CELLS] = {};
  Magnitudes seen;

  // Each row read completes one row of every level. In the field, the lane's cells are every other one, and a column later in odd rows.
  // Between stages, the lanes' first cells lie together, then their second, and so on.
  template <bool First, bool Last>
  __device__ __forceinline__ void advanceRow(const double* in, double* out, bool odd) {
    double row[CELLS];
#pragma unroll
    for (int c = 0; c < CELLS; c++) row[c] = in[First ? odd + 2 * c : 32 * c];
    if (Postponing && First) {
#pragma unroll
      for (int c = 0; c < CELLS; c++) seen.add(row[c]);
    }

#pragma unroll
    for (int level = 0; level < LEVELS; level++) {
      const double beside = odd ? __shfl_up_sync(WHOLE_WARP, row[CELLS - 1], 1) : __shfl_down_sync(WHOLE_WARP, row[0], 1);
      double next[CELLS];
#pragma unroll
      for (int c = 0; c < CELLS; c++) {
        const double left = !odd ? row[c] : c > 0 ? row[c - 1] : beside;
        const double right = odd ? row[c] : c < CELLS - 1 ? row[c + 1] : beside;
        next[c] = Postponing ? partial[level][c] + row[c] : (partial[level][c] + row[c]) * 0.25;
        partial[level][c] = (above[level][c] + left) + right;
      }
#pragma unroll
      for (int c = 0; c < CELLS; c++) above[level][c] = row[c], row[c] = next[c];
    }

#pragma unroll
    for (int c = 0; c < CELLS; c++) out[Last ? odd + 2 * c : 32 * c] = Postponing && Last ? row[c] * (1.0 / (1ull << 2 * STEPS)) : row[c];
  }

  template <bool First, bool Last>
  __device__ __forceinline__ void advance(const double* in, double* out) {
#pragma unroll 1
    for (int r = 0; r < BATCH_ROWS; r += 2, in += 2 * Shape::WIDTH, out += 2 * Shape::WIDTH) {
      advanceRow<First, Last>(in, out, false);
      advanceRow<First, Last>(in + Shape::WIDTH, out + Shape::WIDTH, true);
    }
  }
};

// `Copies` moves a strip's batches between memory and the block. All warps call its begin, endTurn, move and end:
// after a turn, `move` is told the batch that the first stage needs next, and the one that the last stage has finished.
//
// Returns how many of the strip's rows are stored rightly. Postponing takes 3 operations a cell instead of 4, but stops at
// values that are too extreme for it.
template <typename Shape, bool Postponing, typename Copies>
__device__ __forceinline__ int run(const Strip& strip, Copies& copies, typename Shape::Batch* handed) {
  // A vote costs more than a barrier, so one is held only so often.
  constexpr int CELLS = Shape::CELLS, STAGES = Shape::STAGES, TURNS_A_VOTE = 16;
  // The first and last stages have more to do, so the two teams' should not share a scheduler.
  const int lane = laneNumber(), warp = warpNumber(), team = warp / STAGES, stage = (warp + team * STAGES / 2) % STAGES;
  const int inField = 2 * CELLS * lane + team, inHanded = 32 * CELLS * team + lane;
  const int batches = strip.batches(), turns = STAGES - 1 + batches;
  Stage<Shape, Postponing> mine;
  copies.begin(strip);
  int turn = 0, soundTurns = 0;
#pragma unroll 1
  while (turn < turns) {
#pragma unroll 1
    for (const int until = Postponing ? min(turns, turn + TURNS_A_VOTE) : turns; turn < until;) {
      // Before its first batch and after its last, a stage works on rows that nobody keeps.
      const int batch = turn - stage;
      const auto handedBy = [&](int giver) { return handed[2 * giver + (batch & 1)][0] + inHanded; };
      // Each kind of stage gets its own code, with no branch among its rows. Loops of their own would gain a little, but
      // compute-sanitizer refuses a barrier that warps reach from different code.
      if (stage == 0) {
        mine.template advance<true, false>(copies.input(min(batch, batches - 1))[0] + inField, handedBy(0));
      } else if (stage == STAGES - 1 || STAGES == 2) {
        mine.template advance<false, true>(handedBy(STAGES - 2), copies.output(batch)[0] + inField);
        copies.outputWritten();
      } else {
        mine.template advance<false, false>(handedBy(stage - 1), handedBy(stage));
      }
      copies.endTurn();
      __syncthreads();
      turn++;
      copies.move(strip, turn, turn - STAGES);
    }
    // The warp's vote tells the compiler that it stays together, without which it spills.
    if (Postponing && __any_sync(WHOLE_WARP, __syncthreads_or(!mine.seen.allowPostponing()))) break;
    soundTurns = turn;
  }
  copies.end(strip, turn);
  return max(0, min((soundTurns - STAGES + 1) * BATCH_ROWS, strip.rowsRead) - 2 * STEPS);
}

// `from` and `to` are the region's first cell. It has an even number of columns, and no fewer than a strip keeps.
// The strips are laid end to end, and each block of threads takes an equal share of their rows.
template <typename Shape, typename Copies>
__device__ __forceinline__ void advance(const double* from, double* to, long long pitch, int rows, int columns, Copies& copies,
                                        typename Shape::Batch* handed) {
  // Starting on a strip takes as long as this many rows.
  constexpr int LEAD = 2 * STEPS + (Shape::STAGES - 1) * BATCH_ROWS;
  const int length = LEAD + rows, total = (columns + Shape::KEPT - 1) / Shape::KEPT * length - LEAD;
  const int share = (total + gridDim.x - 1) / gridDim.x, end = min(total, share * static_cast<int>(blockIdx.x + 1));
  // Where postponing stops, the rest of that strip is done the plain way.
  bool postponing = true;
  for (int at = share * blockIdx.x; at < end;) {
    const int number = at / length, first = at % length, count = min(end - at, rows - first);
    const int column = min(number * Shape::KEPT, columns - Shape::KEPT);
    const long long corner = (first - STEPS) * pitch + column - MARGIN;
    const Strip strip = {from + corner, to + corner, pitch, count + 2 * STEPS, MARGIN + number * Shape::KEPT - column};
    at += count <= 0 ? length - first : postponing ? run<Shape, true>(strip, copies, handed) : run<Shape, false>(strip, copies, handed);
    postponing = count <= 0;
  }
}

}  // namespace relay
