// What multigrid's kernels share. Each operation is that of the Java class of the same name, in the same order, so that
// the bits are the CPU's. Rows and columns count from a level's ring.

#pragma once

#include "warp.h"

namespace multigrid {

// The planes of Stencil.java and of Weights.java.
enum { SCALE, EAST, SOUTH, FALLING, RISING, GROUND, SIDE_GROUND };
enum { LEFT, RIGHT, ABOVE, BELOW, CORNERS, WEIGHTS = CORNERS + 4 };

struct Stretch {
  static constexpr int END_CELLS = 5;
  int cells, modelCells;

  // With no branch, the end of the middle goes to the model's other middle cells, which are alike too.
  __device__ __forceinline__ int of(int cell) const { return cell - min(max(cell - END_CELLS - 1, 0), cells - modelCells); }
};

struct Box {
  int top, bottom, left, right;

  __device__ __forceinline__ bool hasRow(int row) const { return row >= top && row < bottom; }
  __device__ __forceinline__ bool hasColumn(int column) const { return column >= left && column < right; }
  __device__ __forceinline__ bool has(int row, int column) const { return hasRow(row) && hasColumn(column); }
};

// Odd columns are 16-byte aligned. A row beyond those that are stored is the nearest that is.
struct Patch {
  double* origin;
  long long planeBytes;
  int rowBytes, planes, firstRow, lastRow, columns;
  Stretch rows;

  __device__ __forceinline__ double* stored(int row, int column, int plane = 0) const {
    char* inRowZero = reinterpret_cast<char*>(origin + column) + plane * planeBytes;
    return reinterpret_cast<double*>(inRowZero + static_cast<long long>(max(firstRow, min(row, lastRow))) * rowBytes);
  }

  __device__ __forceinline__ double* at(int plane, int row, int column) const { return stored(rows.of(row), column, plane); }
};

// A lane's two cells of a row: one in an odd column, and the next.
using Pair = double2;

__device__ __forceinline__ Pair operator+(Pair a, Pair b) { return make_double2(a.x + b.x, a.y + b.y); }
__device__ __forceinline__ Pair operator-(Pair a, Pair b) { return make_double2(a.x - b.x, a.y - b.y); }
__device__ __forceinline__ Pair operator*(Pair a, Pair b) { return make_double2(a.x * b.x, a.y * b.y); }
__device__ __forceinline__ Pair operator*(double a, Pair b) { return make_double2(a * b.x, a * b.y); }
__device__ __forceinline__ Pair both(double value) { return make_double2(value, value); }
__device__ __forceinline__ Pair load(const double* cells) { return *reinterpret_cast<const Pair*>(cells); }
__device__ __forceinline__ Pair loadConstant(const double* cells) { return __ldg(reinterpret_cast<const Pair*>(cells)); }

// A warp's part of a rank's cells: a band of rows, and 64 columns of which `margin` on either side are not its own.
struct Strip {
  // The band begins on an odd row, which may be the one before `own`.
  int firstRow, column;
  Box own;

  // A block of threads has the warps' strips in place x across and y down.
  __device__ __forceinline__ Strip(const Box& cells, int bandRows, int margin, int x = blockIdx.x, int y = blockIdx.y) {
    const int width = 64 - 2 * margin, left = ((cells.left - 1) | 1) + (x * (blockDim.x / 32) + warpNumber()) * width;
    firstRow = ((cells.top - 1) | 1) + y * bandRows;
    own = {max(firstRow, cells.top), min(firstRow + bandRows, cells.bottom), max(left, cells.left), min(left + width, cells.right)};
    // Lanes that are far past the end read what the patch's margin still has.
    column = min(left - margin + 2 * laneNumber(), (cells.right + 8) | 1);
  }

  __device__ __forceinline__ bool isEmpty() const { return own.left >= own.right; }

  // Zero in place of the cells that are not its own.
  __device__ __forceinline__ Pair mine(Pair cells) const {
    return make_double2(own.hasColumn(column) ? cells.x : 0, own.hasColumn(column + 1) ? cells.y : 0);
  }

  __device__ __forceinline__ void store(double* to, Pair cells) const {
    if (own.hasColumn(column) && own.hasColumn(column + 1)) {
      *reinterpret_cast<Pair*>(to) = cells;
    } else if (own.hasColumn(column)) {
      to[0] = cells.x;
    } else if (own.hasColumn(column + 1)) {
      to[1] = cells.y;
    }
  }
};

// What all threads' ReproducibleSums come to, from zeros: the highest slice that any term reached, above the lowest
// there is, and then the units in every slice.
struct SumOfAll {
  unsigned long long highest, units[79];
};

class ReproducibleSum {
 public:
  __device__ __forceinline__ ReproducibleSum() { raiseTo(LOWEST); }

  __device__ __forceinline__ void add(Pair terms) {
    const int largest = max(__double2hiint(terms.x) & 0x7fffffff, __double2hiint(terms.y) & 0x7fffffff);
    if (largest >= limit) raiseTo(min((max((largest >> 20) - 1023 + 1 - BITS * LOWEST, 0)) / BITS + LOWEST, HIGHEST + 1));
    slice(terms.x), slice(terms.y);
  }

  // All lanes must call it.
  __device__ __forceinline__ void addTo(SumOfAll* all) {
    raiseTo(__shfl_sync(WHOLE_WARP, static_cast<int>(warpMax(static_cast<unsigned>(highest - LOWEST))), 0) + LOWEST);
#pragma unroll
    for (int s = 0; s < SLICES; s++) {
      const long long units = warpSum(static_cast<long long>(sums[s] * __hiloint2double((1023 - BITS * (highest - s)) << 20, 0)));
      if (laneNumber() == 0 && units != 0) atomicAdd(all->units + highest - LOWEST + SLICES - 1 - s, static_cast<unsigned long long>(units));
    }
    if (laneNumber() == 0) atomicMax(&all->highest, static_cast<unsigned long long>(highest - LOWEST));
  }

 private:
  static constexpr int SLICES = 3, BITS = 26, LOWEST = -36, HIGHEST = 36;

  __device__ __forceinline__ void slice(double rest) {
#pragma unroll
    for (int s = 0; s < SLICES; s++) {
      const double part = (rest + rounders[s]) - rounders[s];
      sums[s] += part, rest -= part;
    }
  }

  __device__ __forceinline__ void raiseTo(int needed) {
    const int by = needed - highest;
    sums[2] = by == 0 ? sums[2] : by == 1 ? sums[1] : by == 2 ? sums[0] : 0;
    sums[1] = by == 0 ? sums[1] : by == 1 ? sums[0] : 0;
    sums[0] = by == 0 ? sums[0] : 0;
    highest = needed;
    limit = (1023 + BITS * (highest + 1) - 1) << 20;
#pragma unroll
    for (int s = 0; s < SLICES; s++) rounders[s] = __hiloint2double((1023 + 52 + BITS * (highest - s)) << 20 | 1 << 19, 0);
  }

  // A term whose upper word is at the limit needs a higher slice.
  int highest = LOWEST, limit;
  double sums[SLICES] = {}, rounders[SLICES];
};

}  // namespace multigrid
