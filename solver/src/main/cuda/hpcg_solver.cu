// HPCG's timed kernels, on sliced ELLPACK with a thread for each row. See SolverKernels.java and SlicedMatrix.java.

#include "warp.h"

namespace hpcg_solver {

constexpr int SLICE = 32;
constexpr int THREADS = 256;
// With more, fewer warps fit; with fewer, the loads in flight do not keep the memory busy.
constexpr int BATCH = 7;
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

// A row's products with x, in the parts that were asked for.
struct Products {
  double plain, corrected;
};

// The parts are read as one list, and a batch's loads are all on their way before the first is used. Unless `Apart`, all is in `plain`.
template <bool Lower, bool Upper, bool Corrected, bool Apart>
static __device__ __forceinline__ Products multiplyRow(const int* offsets, int slices, const int* columns, const double* values, int row, const double* x) {
  constexpr bool WANTED[] = {Lower, Upper, Corrected};
  // Where each part ends in the list, and how far it lies from its place there.
  int ends[3], shifts[3];
#pragma unroll
  for (int part = 0, end = 0; part < 3; part++) {
    const int* offset = offsets + part * slices + row / SLICE;
    shifts[part] = WANTED[part] ? offset[0] - end : 0;
    ends[part] = end = WANTED[part] ? offset[1] - shifts[part] : end;
  }
  const auto at = [&](int k) {
    return static_cast<long long>(k + (Lower && k < ends[LOWER] ? shifts[LOWER] : Upper && k < ends[UPPER] ? shifts[UPPER] : shifts[CORRECTED])) * SLICE;
  };
  columns += row % SLICE, values += row % SLICE;
  Products sums = {};
#pragma unroll 1
  for (int k = 0; k < ends[CORRECTED]; k += BATCH) {
    int column[BATCH];
    double value[BATCH], factor[BATCH];
#pragma unroll
    for (int i = 0; i < BATCH; i++) column[i] = k + i < ends[CORRECTED] ? streamed(columns + at(k + i)) : 0;
#pragma unroll
    for (int i = 0; i < BATCH; i++) value[i] = k + i < ends[CORRECTED] ? streamed(values + at(k + i)) : 0;
#pragma unroll
    for (int i = 0; i < BATCH; i++) factor[i] = k + i < ends[CORRECTED] ? x[column[i]] : 0;
#pragma unroll
    for (int i = 0; i < BATCH; i++) {
      if (Apart && k + i >= ends[UPPER]) {
        sums.corrected = __fma_rn(value[i], factor[i], sums.corrected);
      } else {
        sums.plain = __fma_rn(value[i], factor[i], sums.plain);
      }
    }
  }
  return sums;
}

#define MATRIX \
  const int *__restrict__ offsets, int slices, const int *columns, const double *values, const double *__restrict__ diagonal
#define PRODUCTS(lower, upper, corrected, apart) multiplyRow<lower, upper, corrected, apart>(offsets, slices, columns, values, row, x)

// Blocks take the colours in turn, so that those at work together need the same parts of x.
extern "C" __global__ void hpcg_multiply(MATRIX, const int* __restrict__ colourStarts, int colours, const double* __restrict__ x,
                                         double* __restrict__ y) {
  const int colour = blockIdx.x % colours;
  const int row = colourStarts[colour] + blockIdx.x / colours * blockDim.x + threadIdx.x;
  if (row >= colourStarts[colour + 1]) return;
  const double own = diagonal[row] * x[row];
  y[row] = own + PRODUCTS(true, true, true, false).plain;
}

// The passes of SolverKernels.Sweep, each over one colour's rows.
#define LEVEL MATRIX, int first, int end, int fromEnd, const double *r, double *x, double *kept, const double *borderSums

// Every other launch starts from the end, on the part of x that the last one left in the cache.
static __device__ __forceinline__ int rowAfter(int first, int fromEnd) {
  return first + (fromEnd ? gridDim.x - 1 - blockIdx.x : blockIdx.x) * blockDim.x + threadIdx.x;
}

extern "C" __global__ void hpcg_pre_forward(LEVEL) {
  const int row = rowAfter(first, fromEnd);
  if (row >= end) return;
  const double d = streamed(diagonal + row), own = streamed(r + row);
  x[row] = (own - PRODUCTS(true, false, false, false).plain) * (1 / d);
}

extern "C" __global__ void hpcg_pre_backward(LEVEL) {
  const int row = rowAfter(first, fromEnd);
  if (row >= end) return;
  const double d = streamed(diagonal + row), own = x[row];
  const Products upper = PRODUCTS(false, true, true, true);
  x[row] = own - (upper.plain + upper.corrected) * (1 / d);
  kept[row] = upper.plain;
}

extern "C" __global__ void hpcg_post_forward(LEVEL) {
  const int row = rowAfter(first, fromEnd);
  if (row >= end) return;
  const double d = streamed(diagonal + row), upper = streamed(kept + row), own = streamed(r + row);
  const Products others = PRODUCTS(true, false, true, true);
  x[row] = (own - others.plain - upper - others.corrected) * (1 / d);
  kept[row] = own - others.plain;
}

extern "C" __global__ void hpcg_add_corrected(LEVEL) {
  const int row = rowAfter(first, fromEnd);
  if (row >= end) return;
  const double upper = streamed(kept + row);
  kept[row] = upper + PRODUCTS(false, false, true, false).plain;
}

extern "C" __global__ void hpcg_bordered_forward(LEVEL) {
  const int row = rowAfter(first, fromEnd);
  if (row >= end) return;
  const double d = streamed(diagonal + row), upper = streamed(kept + row), own = streamed(r + row) - streamed(borderSums + row);
  const double rest = own - PRODUCTS(true, false, false, false).plain;
  x[row] = (rest - upper) * (1 / d);
  kept[row] = rest;
}

extern "C" __global__ void hpcg_post_backward(LEVEL) {
  const int row = rowAfter(first, fromEnd);
  if (row >= end) return;
  const double d = streamed(diagonal + row), rest = streamed(kept + row);
  x[row] = (rest - PRODUCTS(false, true, true, false).plain) * (1 / d);
}

extern "C" __global__ void hpcg_restrict(MATRIX, int first, int end, const int* coarseRows, const double* r,
                                         const double* __restrict__ x, double* coarse) {
  const int row = first + threadNumber();
  if (row >= end || !coarseRows[row]) return;
  const double own = r[row] - diagonal[row] * x[row];
  coarse[coarseRows[row] - 1] = own - PRODUCTS(true, true, true, false).plain;
}

extern "C" __global__ void hpcg_restrict_border(const int* rows, int count, const int* coarseRows, const double* borderSums, double* coarse) {
  if (threadNumber() >= count) return;
  const int row = rows[threadNumber()];
  if (coarseRows[row]) coarse[coarseRows[row] - 1] -= borderSums[row];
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
