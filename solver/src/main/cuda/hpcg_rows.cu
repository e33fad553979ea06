// HPCG's matrix row by row, in natural order: making it, the reference solver, and reordering it. See RowKernels.java.

#include "warp.h"

namespace hpcg_rows {

constexpr int WIDTH = 27;
constexpr int SLICE = 32;
constexpr int CHUNK = 1024;
enum Part { LOWER, UPPER, CORRECTED, PARTS };

// -1, 0 or 1: before, within or past a box's side.
static __device__ __forceinline__ int side(int at, int count) { return (at >= count) - (at < 0); }

// A thread for each entry. ghostStarts has the first column of each of the 27 boxes around and at this one, or -1.
extern "C" __global__ void hpcg_generate(int nx, int ny, int nz, const int* ghostStarts, int* columns, double* values) {
  const long long entry = threadNumber();
  const int row = entry / WIDTH, k = entry % WIDTH;
  if (row >= nx * ny * nz) return;
  const int x = row % nx + k % 3 - 1, y = row / nx % ny + k / 3 % 3 - 1, z = row / nx / ny + k / 9 - 1;
  const int sx = side(x, nx), sy = side(y, ny), sz = side(z, nz);
  const int start = ghostStarts[9 * sz + 3 * sy + sx + 13];
  const int within = ((sz ? 0 : z) * (sy ? 1 : ny) + (sy ? 0 : y)) * (sx ? 1 : nx) + (sx ? 0 : x);
  columns[entry] = start < 0 ? -1 : start + within;
  values[entry] = start < 0 ? 0 : start + within == row ? 26 : -1;
}

extern "C" __global__ void hpcg_list_injected(int nx, int ny, int count, int* rows) {
  if (threadNumber() >= count) return;
  const int coarse = threadNumber(), line = coarse / (nx / 2);
  rows[coarse] = 2 * ((line / (ny / 2) * ny + line % (ny / 2)) * nx + coarse % (nx / 2));
}

// A warp's row times x, in its first lane.
static __device__ __forceinline__ double rowProduct(const int* columns, const double* values, int rows, int row,
                                                    const double* x, const double* ghosts) {
  const long long entry = static_cast<long long>(row) * WIDTH + laneNumber();
  const int column = laneNumber() < WIDTH ? columns[entry] : -1;
  return warpSum(column < 0 ? 0 : values[entry] * (column < rows ? x[column] : ghosts[column - rows]));
}

extern "C" __global__ void hpcg_row_multiply(const int* columns, const double* values, int rows, const double* x,
                                             const double* ghosts, double* y) {
  const int row = threadNumber() / 32;
  if (row >= rows) return;
  const double sum = rowProduct(columns, values, rows, row, x, ghosts);
  if (laneNumber() == 0) y[row] = sum;
}

// Gauss-Seidel on the rows of one wavefront, a warp for each.
extern "C" __global__ void hpcg_row_relax(const int* columns, const double* values, int rows, const int* front, int count,
                                          const double* r, double* x, const double* ghosts) {
  if (threadNumber() / 32 >= count) return;
  const int row = front[threadNumber() / 32];
  const long long entry = static_cast<long long>(row) * WIDTH + laneNumber();
  const double diagonal = warpSum(laneNumber() < WIDTH && columns[entry] == row ? values[entry] : 0);
  const double sum = rowProduct(columns, values, rows, row, x, ghosts);
  if (laneNumber() == 0) x[row] += (r[row] - sum) / diagonal;
}

// Wavefront n is queue[bounds[n]] to queue[bounds[n + 1] - 1]. Wavefront 0 is empty.
struct Search {
  int front, queued, blocksDone, isOver;
};

// Counts the earlier rows that each row waits for, and queues those that wait for none.
extern "C" __global__ void hpcg_count_waits(const int* columns, int rows, int* waits, int* queue, Search* search) {
  const int row = threadNumber();
  if (row >= rows) return;
  int count = 0;
  for (int k = 0; k < WIDTH; k++) count += static_cast<unsigned>(columns[static_cast<long long>(row) * WIDTH + k]) < static_cast<unsigned>(row);
  waits[row] = count;
  if (count == 0) queue[atomicAdd(&search->queued, 1)] = row;
}

// Gives each row of the next wavefront the least colour that no earlier neighbour has, and queues the rows that this frees.
extern "C" __global__ void hpcg_colour_front(const int* columns, int rows, int* waits, int* queue, int* bounds, Search* search,
                                             int* colours) {
  const int front = search->front, first = bounds[front], end = bounds[front + 1];
  for (int i = first + threadNumber() / 32; i < end; i += gridDim.x * blockDim.x / 32) {
    const int row = queue[i];
    const int column = laneNumber() < WIDTH ? columns[static_cast<long long>(row) * WIDTH + laneNumber()] : -1;
    if (column > row && column < rows && atomicAdd(&waits[column], -1) == 1) queue[atomicAdd(&search->queued, 1)] = column;
    unsigned taken = column >= 0 && column < row ? 1u << colours[column] : 0;
    for (int lanes = 16; lanes > 0; lanes /= 2) taken |= __shfl_down_sync(WHOLE_WARP, taken, lanes);
    if (laneNumber() == 0) colours[row] = __popc(taken & ~(taken + 1));
  }
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0 && atomicAdd(&search->blocksDone, 1) == static_cast<int>(gridDim.x) - 1) {
    const int queued = atomicAdd(&search->queued, 0);
    search->blocksDone = 0;
    if (queued > first) {
      bounds[front + 2] = queued;
      search->front = front + 1;
    } else {
      search->isOver = 1;
    }
  }
}

// A warp numbers a chunk's rows of each colour on from next[colour][chunk]. Lane c keeps colour c's count.
extern "C" __global__ void hpcg_number(const int* colours, int rows, int chunks, int* next, int* positions) {
  const int chunk = threadNumber() / 32, lane = laneNumber();
  if (chunk >= chunks) return;
  int mine = next[lane * chunks + chunk];
  for (int row = chunk * CHUNK + lane; row < (chunk + 1) * CHUNK; row += 32) {
    const int own = row < rows ? colours[row] : -1;
    for (int colour = 0; colour < WIDTH; colour++) {
      const unsigned alike = __ballot_sync(WHOLE_WARP, own == colour);
      const int first = __shfl_sync(WHOLE_WARP, mine, colour);
      if (own == colour) positions[row] = first + __popc(alike & ((1u << lane) - 1));
      if (lane == colour) mine += __popc(alike);
    }
  }
  next[lane * chunks + chunk] = mine;
}

extern "C" __global__ void hpcg_look_up(const int* table, int* keys, int count) {
  if (threadNumber() < count) keys[threadNumber()] = table[keys[threadNumber()]];
}

extern "C" __global__ void hpcg_permute(const double* from, const int* positions, int count, double* to) {
  if (threadNumber() < count) to[positions[threadNumber()]] = from[threadNumber()];
}

extern "C" __global__ void hpcg_link(const int* fineRows, const int* coarsePositions, int count, int* coarseRows, int* firstLinked) {
  const long long i = threadNumber();
  if (i >= count) return;
  coarseRows[fineRows[i]] = coarsePositions[i] + 1;
  if (fineRows[i] < *firstLinked) atomicMin(firstLinked, fineRows[i]);
}

static __device__ __forceinline__ int partOf(int position, int other, const int* coarseRows) {
  return other < position ? LOWER : coarseRows[other] ? CORRECTED : UPPER;
}

// Raises widths[part][slice] to what each row needs.
extern "C" __global__ void hpcg_measure(const int* columns, int rows, const int* positions, const int* coarseRows, int slices,
                                        int* widths) {
  const int row = threadNumber();
  if (row >= rows) return;
  const int position = positions[row];
  int counts = 0;
#pragma unroll
  for (int k = 0; k < WIDTH; k++) {
    const int column = columns[static_cast<long long>(row) * WIDTH + k];
    if (column >= 0 && column < rows && column != row) counts += 1 << 8 * partOf(position, positions[column], coarseRows);
  }
  for (int part = 0; part < PARTS; part++) {
    int* width = &widths[part * slices + position / SLICE];
    if (*width < (counts >> 8 * part & 255)) atomicMax(width, counts >> 8 * part & 255);
  }
}

extern "C" __global__ void hpcg_slice(const int* columns, const double* values, int rows, const int* positions,
                                      const int* coarseRows, const int* offsets, int slices, int* slicedColumns,
                                      double* slicedValues, double* diagonal) {
  const int row = threadNumber();
  if (row >= rows) return;
  const int position = positions[row];
  const int* starts = offsets + position / SLICE;
  const auto at = [&](int k) { return static_cast<long long>(k) * SLICE + position % SLICE; };
  int lower = starts[LOWER * slices], upper = starts[UPPER * slices], corrected = starts[CORRECTED * slices];
#pragma unroll
  for (int k = 0; k < WIDTH; k++) {
    const int column = columns[static_cast<long long>(row) * WIDTH + k];
    const double value = values[static_cast<long long>(row) * WIDTH + k];
    if (column == row) {
      diagonal[position] = value;
    } else if (column >= 0 && column < rows) {
      const int other = positions[column], part = partOf(position, other, coarseRows);
      const long long entry = at(part == LOWER ? lower++ : part == UPPER ? upper++ : corrected++);
      slicedColumns[entry] = other;
      slicedValues[entry] = value;
    }
  }
  while (lower < starts[LOWER * slices + 1]) slicedColumns[at(lower++)] = position;
  while (upper < starts[UPPER * slices + 1]) slicedColumns[at(upper++)] = position;
  while (corrected < starts[CORRECTED * slices + 1]) slicedColumns[at(corrected++)] = position;
}

// Copies the listed rows' entries in other ranks' columns. A row's k-th goes to [k][its place in the list].
extern "C" __global__ void hpcg_border(const int* columns, const double* values, int rows, const int* listed, int count,
                                       int* borderColumns, double* borderValues) {
  long long to = threadNumber();
  if (to >= count) return;
  const long long first = static_cast<long long>(listed[to]) * WIDTH;
  for (long long entry = first; entry < first + WIDTH; entry++) {
    if (columns[entry] >= rows) {
      borderColumns[to] = columns[entry] - rows + 1;
      borderValues[to] = values[entry];
      to += count;
    }
  }
}

}  // namespace hpcg_rows
