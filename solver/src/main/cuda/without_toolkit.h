// What our kernels take from CUDA's headers, in clang's own terms: with it, clang needs no CUDA toolkit.
#include <__clang_cuda_builtin_vars.h>

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __forceinline__ inline __attribute__((always_inline))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define BUILT_IN static __device__ __forceinline__

struct alignas(16) double2 {
  double x, y;
};

BUILT_IN double2 make_double2(double x, double y) { return {x, y}; }

BUILT_IN double __ldg(const double* from) { return __nvvm_ldg_d(from); }

BUILT_IN double2 __ldg(const double2* from) {
  typedef double Pair __attribute__((ext_vector_type(2)));
  const Pair pair = __nvvm_ldg_d2(reinterpret_cast<const Pair*>(from));
  return {pair[0], pair[1]};
}

template <typename T> BUILT_IN T min(T a, T b) { return a < b ? a : b; }
template <typename T> BUILT_IN T max(T a, T b) { return a > b ? a : b; }

BUILT_IN double __dadd_rn(double a, double b) { return __nvvm_add_rn_d(a, b); }
BUILT_IN double __dmul_rn(double a, double b) { return __nvvm_mul_rn_d(a, b); }
BUILT_IN double __ddiv_rn(double a, double b) { return __nvvm_div_rn_d(a, b); }
BUILT_IN double __fma_rn(double a, double b, double c) { return __nvvm_fma_rn_d(a, b, c); }
BUILT_IN double __dsqrt_rn(double value) { return __nvvm_sqrt_rn_d(value); }
BUILT_IN double __hiloint2double(int high, int low) { return __nvvm_lohi_i2d(low, high); }
BUILT_IN int __popc(unsigned bits) { return __builtin_popcount(bits); }
BUILT_IN int __double2hiint(double value) { return __nvvm_d2i_hi(value); }
BUILT_IN int __double2loint(double value) { return __nvvm_d2i_lo(value); }
BUILT_IN long long __double_as_longlong(double value) { return __builtin_bit_cast(long long, value); }
BUILT_IN bool __all_sync(unsigned lanes, bool holds) { return __nvvm_vote_all_sync(lanes, holds); }
BUILT_IN bool __any_sync(unsigned lanes, bool holds) { return __nvvm_vote_any_sync(lanes, holds); }
BUILT_IN bool __syncthreads_or(bool holds) { return __nvvm_bar0_or(holds); }
BUILT_IN unsigned __ballot_sync(unsigned lanes, bool holds) { return __nvvm_vote_ballot_sync(lanes, holds); }

// A shuffle moves 32 bits, and its last operand is the lane at which it stops.
BUILT_IN int __shfl_sync(unsigned lanes, int value, int from) { return __nvvm_shfl_sync_idx_i32(lanes, value, from, 31); }
BUILT_IN unsigned __shfl_down_sync(unsigned lanes, unsigned value, int by) { return __nvvm_shfl_sync_down_i32(lanes, value, by, 31); }

template <typename T> BUILT_IN T __shfl_up_sync(unsigned lanes, T value, int by) {
  const double bits = __builtin_bit_cast(double, value);
  return __builtin_bit_cast(T, __nvvm_lohi_i2d(__nvvm_shfl_sync_up_i32(lanes, __double2loint(bits), by, 0),
                                               __nvvm_shfl_sync_up_i32(lanes, __double2hiint(bits), by, 0)));
}

template <typename T> BUILT_IN T __shfl_down_sync(unsigned lanes, T value, int by) {
  const double bits = __builtin_bit_cast(double, value);
  return __builtin_bit_cast(T, __nvvm_lohi_i2d(__nvvm_shfl_sync_down_i32(lanes, __double2loint(bits), by, 31),
                                               __nvvm_shfl_sync_down_i32(lanes, __double2hiint(bits), by, 31)));
}

BUILT_IN unsigned long long atomicAdd(unsigned long long* to, unsigned long long value) {
  return __nvvm_atom_add_gen_ll(reinterpret_cast<long long*>(to), value);
}

BUILT_IN void atomicMax(unsigned long long* to, unsigned long long value) { __nvvm_atom_max_gen_ull(to, value); }
BUILT_IN void atomicMin(unsigned long long* to, unsigned long long value) { __nvvm_atom_min_gen_ull(to, value); }
BUILT_IN int atomicAdd(int* to, int value) { return __nvvm_atom_add_gen_i(to, value); }
BUILT_IN void atomicMin(int* to, int value) { __nvvm_atom_min_gen_i(to, value); }
BUILT_IN void atomicMax(int* to, int value) { __nvvm_atom_max_gen_i(to, value); }
BUILT_IN void __threadfence() { __nvvm_membar_gl(); }
