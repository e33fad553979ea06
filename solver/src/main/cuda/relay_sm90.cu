// The relay for Hopper and its like: one thread asks the copy engine for whole rows, and nobody waits for them.

#include "relay.h"

namespace relay {

// One such block takes nearly all of a multiprocessor's registers and shared memory.
using Wide = Shape<9, 4>;

// Batches being read, or on their way.
constexpr int INPUTS = 3;

struct Shared {
  alignas(16) Wide::Batch in[INPUTS], out[2], handed[2 * (Wide::STAGES - 1)];
  unsigned long long arrived[INPUTS];
};

__device__ __forceinline__ unsigned address(const void* shared) { return __cvta_generic_to_shared(shared); }

class BulkCopies {
 public:
  __device__ __forceinline__ explicit BulkCopies(Shared& shared) : shared(shared) {
    if (threadIdx.x < INPUTS) asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(address(shared.arrived + threadIdx.x)) : "memory");
    outputWritten();
    __syncthreads();
  }

  __device__ __forceinline__ void begin(const Strip& strip) {
    if (isMover() && elect()) {
      for (int batch = 0; batch < INPUTS; batch++) fetch(strip, batch);
    }
  }

  __device__ __forceinline__ const Wide::Batch& input(int batch) const {
    const unsigned number = earlier + batch;
    asm volatile("{ .reg .pred done; again: mbarrier.try_wait.parity.shared.b64 done, [%0], %1; @!done bra again; }" ::"r"(
                     address(shared.arrived + number % INPUTS)),
                 "r"(number / INPUTS % 2)
                 : "memory");
    return shared.in[number % INPUTS];
  }

  __device__ __forceinline__ Wide::Batch& output(int batch) { return shared.out[batch & 1]; }

  // The copy engine sees ordinary stores only after this fence.
  __device__ __forceinline__ void outputWritten() const { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

  // The next turn overwrites the batch that the last one stored.
  __device__ __forceinline__ void endTurn() const {
    if (isMover()) asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
  }

  __device__ __forceinline__ void move(const Strip& strip, int needed, int finished) {
    if (isMover() && elect()) fetch(strip, needed + INPUTS - 1);
    if (isMover() && elect()) store(strip, finished);
  }

  // A run that stops early has batches on their way.
  __device__ __forceinline__ void end(const Strip& strip, int needed) {
    const int fetched = min(needed + INPUTS, strip.batches());
    for (int batch = needed; batch < fetched; batch++) input(batch);
    earlier += fetched;
    if (isMover()) asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
    __syncthreads();
  }

 private:
  // A warp of a middle stage, which has least to do.
  __device__ __forceinline__ bool isMover() const { return warp == 1; }

  // Always the same lane. Unlike a test of its number, this tells the compiler that no other is active.
  __device__ __forceinline__ static bool elect() {
    unsigned elected;
    asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff; selp.u32 %0, 1, 0, p; }" : "=r"(elected));
    return elected;
  }

  __device__ __forceinline__ void fetch(const Strip& strip, int batch) {
    if (batch >= strip.batches()) return;
    const unsigned slot = (earlier + batch) % INPUTS, arrived = address(shared.arrived + slot);
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(arrived), "n"(sizeof(Wide::Batch)) : "memory");
#pragma unroll
    for (int r = 0; r < BATCH_ROWS; r++) {
      asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(address(shared.in[slot][r])),
                   "l"(strip.source(batch * BATCH_ROWS + r)), "n"(Wide::WIDTH * sizeof(double)), "r"(arrived)
                   : "memory");
    }
  }

  __device__ __forceinline__ void store(const Strip& strip, int batch) {
    const int first = batch * BATCH_ROWS;
    if (!strip.stores(first)) return;
    const unsigned bytes = (MARGIN + Wide::KEPT - strip.firstStored) * sizeof(double), from = address(output(batch)[0] + strip.firstStored);
    const double* to = strip.target(first) + strip.firstStored;
    static_assert(2 * STEPS % BATCH_ROWS == 0, "the stored rows begin a batch");
#pragma unroll
    for (int r = 0; r < BATCH_ROWS; r++) {
      if (first + r < strip.rowsRead) {
        asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(to + r * strip.pitch),
                     "r"(from + r * Wide::WIDTH * 8), "r"(bytes)
                     : "memory");
      }
    }
    asm volatile("cp.async.bulk.commit_group;" ::: "memory");
  }

  Shared& shared;
  const int warp = warpNumber();
  // Batches of earlier runs: each turns a barrier's phase.
  unsigned earlier = 0;
};

}  // namespace relay

static_assert(sizeof(relay::Shared) == 203488, "Relay.java asks for this much");
extern __shared__ relay::Shared relayMemory[];

extern "C" __global__ void __launch_bounds__(relay::Wide::THREADS, 1)
    relay_bulk(const double* from, double* to, long long pitch, int rows, int columns) {
  relay::BulkCopies copies(*relayMemory);
  relay::advance<relay::Wide>(from, to, pitch, rows, columns, copies, relayMemory->handed);
}
