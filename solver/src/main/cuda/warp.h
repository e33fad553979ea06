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

// The greatest over a warp's lanes, in its first.
template <typename T>
static __device__ __forceinline__ T warpMax(T value) {
  for (int lanes = 16; lanes > 0; lanes /= 2) value = max(value, __shfl_down_sync(WHOLE_WARP, value, lanes));
  return value;
}

// These order as magnitudes do, and a NaN's are the greatest.
static __device__ __forceinline__ unsigned long long magnitudeBits(double value) {
  return __double_as_longlong(value) & 0x7fffffffffffffffll;
}

static __device__ __forceinline__ void prefetch(const void* global) { asm volatile("prefetch.global.L2 [%0];" ::"l"(global)); }

// By way of a shuffle, so that the compiler knows it to be the same in all lanes.
static __device__ __forceinline__ int warpNumber() { return __shfl_sync(WHOLE_WARP, static_cast<int>(threadIdx.x / 32), 0); }
