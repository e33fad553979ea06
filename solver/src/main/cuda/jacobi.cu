// Jacobi's kernels for small blocks and for the frame of large ones, whose middle is relay.h's. See GpuPass.java.
//
// A field pointer is to a block's first interior cell: row -1 and column -1 lie before it, and rows are
// `pitch` doubles apart. Even columns are 16-byte aligned.

#include "warp.h"

// Cells to advance, from an even column on. Each block of threads takes a tile, with so many threads side by side.
struct Region {
  int firstRow, endRow, firstColumn, endColumn, threadsAcross;
};

struct Regions {
  Region a, b, c, d;
};

// The rows and columns of the fixed ring, however far off.
struct Ring {
  int top, bottom, left, right;
};

namespace {

// A thread keeps this many cells in registers.
constexpr int PATCH_ROWS = 8, PATCH_COLUMNS = 4;

struct Patch {
  double cell[PATCH_ROWS][PATCH_COLUMNS];
};

__device__ __forceinline__ unsigned cellBit(int r, int c) { return 1u << (r * PATCH_COLUMNS + c); }

// The bits of the cells that lie in a rectangle, for a patch that begins at this row and column.
__device__ __forceinline__ unsigned cellsWithin(int row, int column, int firstRow, int endRow, int firstColumn, int endColumn) {
  unsigned inRow = 0, cells = 0;
  for (int c = 0; c < PATCH_COLUMNS; c++) inRow |= column + c >= firstColumn && column + c < endColumn ? cellBit(0, c) : 0;
  for (int r = 0; r < PATCH_ROWS; r++) cells |= row + r >= firstRow && row + r < endRow ? inRow * cellBit(r, 0) : 0;
  return cells;
}

// Takes the `moving` cells a step on. Returns the bits of the greatest change among the `watched`.
__device__ __forceinline__ unsigned long long step(Patch& patch, double2* rims, int threadsAcross, unsigned moving, unsigned watched) {
  auto& cell = patch.cell;
  const int me = threadIdx.x, threads = blockDim.x;
  const int over = max(me - threadsAcross, 0), under = min(me + threadsAcross, threads - 1);
  double above[PATCH_COLUMNS], below[PATCH_COLUMNS];
#pragma unroll
  for (int c = 0; c < PATCH_COLUMNS; c += 2) {
    rims[c * threads + me] = make_double2(cell[0][c], cell[0][c + 1]);
    rims[(c + 1) * threads + me] = make_double2(cell[PATCH_ROWS - 1][c], cell[PATCH_ROWS - 1][c + 1]);
  }
  __syncthreads();
#pragma unroll
  for (int c = 0; c < PATCH_COLUMNS; c += 2) {
    const double2 up = rims[(c + 1) * threads + over], down = rims[c * threads + under];
    above[c] = up.x, above[c + 1] = up.y, below[c] = down.x, below[c + 1] = down.y;
  }

  // A row is overwritten only once the next has been summed.
  unsigned long long largest = 0;
  double sum[PATCH_ROWS][PATCH_COLUMNS];
#pragma unroll
  for (int r = 0; r <= PATCH_ROWS; r++) {
    if (r < PATCH_ROWS) {
      const double leftmost = __shfl_up_sync(WHOLE_WARP, cell[r][PATCH_COLUMNS - 1], 1);
      const double rightmost = __shfl_down_sync(WHOLE_WARP, cell[r][0], 1);
#pragma unroll
      for (int c = 0; c < PATCH_COLUMNS; c++) {
        const double up = r > 0 ? cell[r - 1][c] : above[c], down = r < PATCH_ROWS - 1 ? cell[r + 1][c] : below[c];
        const double left = c > 0 ? cell[r][c - 1] : leftmost, right = c < PATCH_COLUMNS - 1 ? cell[r][c + 1] : rightmost;
        sum[r][c] = ((up + left) + right) + down;
      }
    }
#pragma unroll
    for (int c = 0; c < PATCH_COLUMNS && r > 0; c++) {
      const double mean = sum[r - 1][c] * 0.25;
      if (watched & cellBit(r - 1, c)) largest = max(largest, magnitudeBits(mean - cell[r - 1][c]));
      if (moving & cellBit(r - 1, c)) cell[r - 1][c] = mean;
    }
  }
  return largest;
}

// A tile's own cells, and the margin around them that goes stale, one cell a step, and is not stored.
struct Tile {
  int top, bottom, left, right, margin, threadsAcross;
};

// With a place for the `change`, it raises that to the greatest in the last step.
__device__ __forceinline__ void advanceTile(const double* from, double* to, long long pitch, const Tile& tile, const Ring& ring,
                                            int steps, double2* rims, unsigned long long* change) {
  const auto [top, bottom, left, right, margin, across] = tile;
  const int me = threadIdx.x, threads = blockDim.x;
  const int row = top - margin + me / across * PATCH_ROWS, column = left - margin + me % across * PATCH_COLUMNS;
  const unsigned read = cellsWithin(row, column, max(top - steps, ring.top), min(bottom + steps, ring.bottom + 1),
                                    max(left - steps, ring.left), min(right + steps, ring.right + 1));
  const unsigned moving = cellsWithin(row, column, ring.top + 1, ring.bottom, ring.left + 1, ring.right);
  const unsigned kept = cellsWithin(row, column, top, bottom, left, right);
  from += row * pitch + column, to += row * pitch + column;

  Patch patch;
#pragma unroll
  for (int r = 0; r < PATCH_ROWS; r++) {
#pragma unroll
    for (int c = 0; c < PATCH_COLUMNS; c += 2) {
      const double2 pair = read & 3 * cellBit(r, c) ? *reinterpret_cast<const double2*>(from + r * pitch + c) : make_double2(0, 0);
      patch.cell[r][c] = pair.x, patch.cell[r][c + 1] = pair.y;
    }
  }

  // Two sets of rims by turns need only one barrier a step.
  const auto rimsFor = [&](int turn) { return rims + turn % 2 * PATCH_COLUMNS * threads; };
  const bool watched = change != nullptr;
  const bool clearOfRing = top - steps > ring.top && bottom + steps <= ring.bottom && left - steps > ring.left && right + steps <= ring.right;
  if (clearOfRing) {
#pragma unroll 1
    for (int turn = watched; turn < steps; turn++) step(patch, rimsFor(turn), across, ~0u, 0);
  } else {
#pragma unroll 1
    for (int turn = watched; turn < steps; turn++) step(patch, rimsFor(turn), across, moving, 0);
  }
  if (watched) {
    const unsigned long long largest = warpMax(step(patch, rimsFor(steps), across, moving, kept));
    if (laneNumber() == 0 && largest > 0) atomicMax(change, largest);
  }

#pragma unroll
  for (int r = 0; r < PATCH_ROWS; r++) {
#pragma unroll
    for (int c = 0; c < PATCH_COLUMNS; c += 2) {
      if (kept & cellBit(r, c + 1)) {
        *reinterpret_cast<double2*>(to + r * pitch + c) = make_double2(patch.cell[r][c], patch.cell[r][c + 1]);
      } else if (kept & cellBit(r, c)) {
        to[r * pitch + c] = patch.cell[r][c];
      }
    }
  }
}

// Every block of threads must be running, and each has come here `times` times with this one.
__device__ __forceinline__ void waitForAllBlocks(unsigned long long* arrivals, int times) {
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(arrivals, 1ull);
    while (*static_cast<volatile unsigned long long*>(arrivals) < 1ull * times * gridDim.x) {
    }
    __threadfence();
  }
  __syncthreads();
}

}  // namespace

// It starts as zeros.
struct Tally {
  // The bits of the last step's greatest change, if that is watched.
  unsigned long long change;
  unsigned long long arrivals;
};

// 128 bytes for each thread.
extern __shared__ double2 tileRims[];

// Takes region blockIdx.y through some steps, in passes of `depth` steps from one copy to the other and back. More than
// one pass needs a cooperative launch, of one region.
extern "C" __global__ void __launch_bounds__(512)
    jacobi_tiles(double* from, double* to, long long pitch, Regions regions, Ring ring, int steps, int depth, int watched,
                 Tally* tally) {
  Region region = regions.a;
  if (blockIdx.y == 1) region = regions.b;
  if (blockIdx.y == 2) region = regions.c;
  if (blockIdx.y == 3) region = regions.d;
  const int margin = depth + depth % 2, across = region.threadsAcross;
  const int keptRows = PATCH_ROWS * blockDim.x / across - 2 * margin, keptColumns = PATCH_COLUMNS * across - 2 * margin;
  const int tilesAcross = (region.endColumn - region.firstColumn + keptColumns - 1) / keptColumns;
  for (int pass = 0; pass * depth < steps; pass++) {
    if (pass > 0) waitForAllBlocks(&tally->arrivals, pass);
    const int remaining = steps - pass * depth;
    for (int number = blockIdx.x;; number += gridDim.x) {
      const int top = region.firstRow + number / tilesAcross * keptRows, left = region.firstColumn + number % tilesAcross * keptColumns;
      if (top >= region.endRow) break;
      const Tile tile = {top, min(top + keptRows, region.endRow), left, min(left + keptColumns, region.endColumn), margin, across};
      advanceTile(pass % 2 ? to : from, pass % 2 ? from : to, pitch, tile, ring, min(remaining, depth), tileRims,
                  watched && remaining <= depth ? &tally->change : nullptr);
      __syncthreads();
    }
  }
}

// Writes the plate's starting values into a box that begins at `first`. Its rows and columns count from the ring.
extern "C" __global__ void
    jacobi_initialise(double* first, long long pitch, int firstRow, int rows, int firstColumn, int columns, int size,
                      double corner, double fill) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x, j = firstColumn + column;
  for (int row = blockIdx.y; row < rows && column < columns; row += gridDim.y) {
    const int i = firstRow + row;
    double value = fill;
    if (i == 0 || j == size + 1) {
      value = 0;
    } else if (i == size + 1) {
      value = j == 0 ? corner : __ddiv_rn(__dmul_rn(corner, size - j + 1), size);
    } else if (j == 0) {
      value = __ddiv_rn(__dmul_rn(corner, i), size);
    }
    first[row * pitch + column] = value;
  }
}
