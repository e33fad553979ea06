#pragma once

constexpr unsigned WHOLE_WARP = 0xffffffffu;

// The sum over a warp's lanes, in its first.
template <typename T>
static __device__ __forceinline__ T warpSum(T value) {
  for (int lanes = 16; lanes > 0; lanes /= 2) value += __shfl_down_sync(WHOLE_WARP, value, lanes);
  return value;
}

static __device__ __forceinline__ long long threadNumber() { return static_cast<long long>(blockIdx.x) * blockDim.x + threadIdx.x; }

static __device__ __forceinline__ int laneNumber() { return threadIdx.x % 32; }
