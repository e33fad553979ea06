#pragma once

// As Fingerprint.term.
static __device__ __forceinline__ unsigned long long fingerprintTerm(unsigned long long bits, long long index) {
  unsigned long long z = bits + 0x9E3779B97F4A7C15ull * index;
  z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9ull;
  z = (z ^ z >> 27) * 0x94D049BB133111EBull;
  return z ^ z >> 31;
}
