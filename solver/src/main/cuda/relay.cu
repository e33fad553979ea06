// The relay for any GPU: between turns, its own threads copy the rows.

#include "relay.h"

namespace relay {

// Small enough for the 48 KiB of shared memory that every GPU gives a block.
using Narrow = Shape<5, 2>;

struct ThreadCopies {
  static constexpr int PAIRS = Narrow::WIDTH / 2;
  alignas(16) Narrow::Batch in, out;

  __device__ __forceinline__ void begin(const Strip& strip) { move(strip, 0, -1); }
  __device__ __forceinline__ const Narrow::Batch& input(int) const { return in; }
  __device__ __forceinline__ Narrow::Batch& output(int) { return out; }
  __device__ __forceinline__ void outputWritten() const {}
  __device__ __forceinline__ void endTurn() const {}
  __device__ __forceinline__ void end(const Strip&, int) const {}

  // A warp for each row. Asking for the batch after the next leaves only the cache's latency to wait for.
  __device__ __forceinline__ void move(const Strip& strip, int needed, int finished) {
    static_assert(Narrow::THREADS == 32 * BATCH_ROWS);
    const int r = threadIdx.x / 32, stored = finished * BATCH_ROWS + r;
    const double2* source = reinterpret_cast<const double2*>(strip.source(needed * BATCH_ROWS + r));
    if (8 * laneNumber() < PAIRS) prefetch(strip.source((needed + 2) * BATCH_ROWS + r) + 16 * laneNumber());
#pragma unroll
    for (int first = 0; first < PAIRS; first += 32) {
      const int pair = min(first + laneNumber(), PAIRS - 1);
      const double2 cells = __ldg(source + pair);
      if (first + laneNumber() < PAIRS) reinterpret_cast<double2*>(in[r])[pair] = cells;
    }
    if (strip.stores(stored)) {
#pragma unroll
      for (int first = 0; first < PAIRS; first += 32) {
        const int pair = first + laneNumber();
        if (2 * pair >= strip.firstStored && 2 * pair < MARGIN + Narrow::KEPT) {
          reinterpret_cast<double2*>(strip.target(stored))[pair] = reinterpret_cast<const double2*>(out[r])[pair];
        }
      }
    }
    __syncthreads();
  }
};

}  // namespace relay

extern "C" __global__ void __launch_bounds__(relay::Narrow::THREADS, 2)
    relay_portable(const double* from, double* to, long long pitch, int rows, int columns) {
  __shared__ relay::ThreadCopies copies;
  __shared__ relay::Narrow::Batch handed[2 * (relay::Narrow::STAGES - 1)];
  relay::advance<relay::Narrow>(from, to, pitch, rows, columns, copies, handed);
}
