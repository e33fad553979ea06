// HPCG's timed kernels, on sliced ELLPACK with a thread for each row. See SolverKernels.java and SlicedMatrix.java.

#include "warp.h"

namespace hpcg_solver {

constexpr int SLICE = 32;
constexpr int THREADS = 256;
constexpr int BATCH = 8;
enum Part { LOWER, UPPER, CORRECTED };

// The matrix is read once in a pass, and should not push the vectors out of the cache.
static __device__ __forceinline__ int streamed(const int* from) {
  int value;
  asm volatile("ld.global.cs.s32 %0, [%1];" : "=r"(value) : "l"(from));
  return value;
}

static __device__ __forceinline__ double streamed(const double* from) {
  double value;
  asm volatile("ld.global.cs.f64 %0, [%1];" : "=d"(value) : "l"(from));
  return value;
}

// One row of the matrix.
struct Row {
  const int* columns;
  const double* values;
  int bounds[3][2];

  __device__ __forceinline__ Row(const int* __restrict__ offsets, int slices, const int* allColumns, const double* allValues, int row)
      : columns(allColumns + row % SLICE), values(allValues + row % SLICE) {
#pragma unroll
    for (int part = 0; part < 3; part++) {
      bounds[part][0] = offsets[part * slices + row / SLICE];
      bounds[part][1] = offsets[part * slices + row / SLICE + 1];
    }
  }

  // A batch's loads are all on their way before the first is used.
  __device__ __forceinline__ double times(Part part, const double* x) const {
    double sum = 0;
#pragma unroll 1
    for (int k = bounds[part][0]; k < bounds[part][1]; k += BATCH) {
      const int left = bounds[part][1] - k;
      const long long first = static_cast<long long>(k) * SLICE;
      int column[BATCH];
      double value[BATCH], factor[BATCH];
#pragma unroll
      for (int i = 0; i < BATCH; i++) column[i] = i < left ? streamed(columns + first + i * SLICE) : 0;
#pragma unroll
      for (int i = 0; i < BATCH; i++) value[i] = i < left ? streamed(values + first + i * SLICE) : 0;
#pragma unroll
      for (int i = 0; i < BATCH; i++) factor[i] = i < left ? x[column[i]] : 0;
#pragma unroll
      for (int i = 0; i < BATCH; i++) sum = __fma_rn(value[i], factor[i], sum);
    }
    return sum;
  }

  __device__ __forceinline__ double offDiagonalTimes(const double* x) const {
    return times(LOWER, x) + times(UPPER, x) + times(CORRECTED, x);
  }
};

#define MATRIX \
  const int *__restrict__ offsets, int slices, const int *columns, const double *values, const double *__restrict__ diagonal

// Blocks take the colours in turn, so that those at work together need the same parts of x.
extern "C" __global__ void hpcg_multiply(MATRIX, const int* __restrict__ colourStarts, int colours, const double* __restrict__ x,
                                         double* __restrict__ y) {
  const int colour = blockIdx.x % colours;
  const int row = colourStarts[colour] + blockIdx.x / colours * blockDim.x + threadIdx.x;
  if (row >= colourStarts[colour + 1]) return;
  const double own = diagonal[row] * x[row];
  y[row] = own + Row(offsets, slices, columns, values, row).offDiagonalTimes(x);
}

// The four half-sweeps of SolverKernels.Sweep, each over one colour's rows.
#define LEVEL \
  MATRIX, int first, int end, const double *r, double *x, double *kept, const double *borderSums, int hasBorder

extern "C" __global__ void hpcg_pre_forward(LEVEL) {
  const int row = first + threadNumber();
  if (row >= end) return;
  const Row a(offsets, slices, columns, values, row);
  const double d = streamed(diagonal + row), own = streamed(r + row);
  x[row] = (own - a.times(LOWER, x)) * (1 / d);
}

extern "C" __global__ void hpcg_pre_backward(LEVEL) {
  const int row = first + threadNumber();
  if (row >= end) return;
  const Row a(offsets, slices, columns, values, row);
  const double d = streamed(diagonal + row), own = x[row], upper = a.times(UPPER, x);
  x[row] = own - (upper + a.times(CORRECTED, x)) * (1 / d);
  kept[row] = upper;
}

extern "C" __global__ void hpcg_post_forward(LEVEL) {
  const int row = first + threadNumber();
  if (row >= end) return;
  const Row a(offsets, slices, columns, values, row);
  const double d = streamed(diagonal + row), upper = streamed(kept + row);
  const double own = streamed(r + row) - (hasBorder ? streamed(borderSums + row) : 0);
  const double rest = own - a.times(LOWER, x);
  x[row] = (rest - upper - a.times(CORRECTED, x)) * (1 / d);
  kept[row] = rest;
}

extern "C" __global__ void hpcg_post_backward(LEVEL) {
  const int row = first + threadNumber();
  if (row >= end) return;
  const Row a(offsets, slices, columns, values, row);
  const double d = streamed(diagonal + row), rest = streamed(kept + row);
  x[row] = (rest - a.times(UPPER, x) - a.times(CORRECTED, x)) * (1 / d);
}

extern "C" __global__ void hpcg_restrict(MATRIX, int first, int end, const int* coarseRows, const double* r,
                                         const double* __restrict__ x, const double* borderSums, int hasBorder, double* coarse) {
  const int row = first + threadNumber();
  if (row >= end || !coarseRows[row]) return;
  const double own = r[row] - (hasBorder ? borderSums[row] : 0) - diagonal[row] * x[row];
  coarse[coarseRows[row] - 1] = own - Row(offsets, slices, columns, values, row).offDiagonalTimes(x);
}

extern "C" __global__ void hpcg_prolong(int first, int end, const int* coarseRows, const double* coarse, double* x) {
  const int row = first + threadNumber();
  if (row < end && coarseRows[row]) x[row] += coarse[coarseRows[row] - 1];
}

extern "C" __global__ void hpcg_border_multiply(const int* rows, int count, const int* columns, const double* values,
                                                const double* ghosts, int add, double* y) {
  const long long i = threadNumber();
  if (i >= count) return;
  double sum = add ? y[rows[i]] : 0;
  for (long long entry = i; columns[entry]; entry += count) sum = __fma_rn(values[entry], ghosts[columns[entry] - 1], sum);
  y[rows[i]] = sum;
}

// The vector kernels take two doubles at a time: every length is even.

__shared__ double ofWarps[THREADS / 32];

// Each block's sum goes to sums[its number].
static __device__ __forceinline__ void sumOverBlock(double mine, double* sums) {
  mine = warpSum(mine);
  if (laneNumber() == 0) ofWarps[threadIdx.x / 32] = mine;
  __syncthreads();
  if (threadIdx.x < 32) {
    const double all = warpSum(threadIdx.x < THREADS / 32 ? ofWarps[threadIdx.x] : 0);
    if (threadIdx.x == 0) sums[blockIdx.x] = all;
  }
}

extern "C" __global__ void hpcg_dot(const double2* __restrict__ x, const double2* __restrict__ y, int pairs, double* sums) {
  double sum = 0;
#pragma unroll 2
  for (int i = threadNumber(); i < pairs; i += gridDim.x * THREADS) {
    const double2 a = x[i], b = y[i];
    sum = __fma_rn(a.x, b.x, __fma_rn(a.y, b.y, sum));
  }
  sumOverBlock(sum, sums);
}

static __device__ __forceinline__ double2 plusTimes(double2 x, double factor, double2 y) {
  return make_double2(__fma_rn(factor, y.x, x.x), __fma_rn(factor, y.y, x.y));
}

extern "C" __global__ void hpcg_add(const double2* x, double factor, const double2* y, int pairs, double2* sum) {
  const long long i = threadNumber();
  if (i < pairs) sum[i] = plusTimes(x[i], factor, y[i]);
}

extern "C" __global__ void hpcg_fill(double value, int pairs, double2* x) {
  if (threadNumber() < pairs) x[threadNumber()] = make_double2(value, value);
}

extern "C" __global__ void hpcg_descend(double alpha, const double2* __restrict__ p, const double2* __restrict__ ap,
                                        double2* __restrict__ x, double2* __restrict__ r, int pairs, double* sums) {
  double sum = 0;
  for (int i = threadNumber(); i < pairs; i += gridDim.x * THREADS) {
    const double2 moved = plusTimes(x[i], alpha, p[i]), left = plusTimes(r[i], -alpha, ap[i]);
    x[i] = moved;
    r[i] = left;
    sum = __fma_rn(left.x, left.x, __fma_rn(left.y, left.y, sum));
  }
  sumOverBlock(sum, sums);
}

}  // namespace hpcg_solver
