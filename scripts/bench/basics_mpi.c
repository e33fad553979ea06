/* The baseline for the library: an 8-byte ping-pong (half a round trip) and allreduce between two ranks, in microseconds. */
#include "batches.h"

#include <stdio.h>

static double from, to;
static int rank;

static void ping_pong(void) {
  const int peer = 1 - rank;
  MPI_Status status;
  for (int i = 0; i < BATCH; i++) {
    if (peer == 1) MPI_Send(&from, 1, MPI_DOUBLE, peer, 3, MPI_COMM_WORLD);
    MPI_Recv(&to, 1, MPI_DOUBLE, peer, 3, MPI_COMM_WORLD, &status);
    if (peer == 0) MPI_Send(&from, 1, MPI_DOUBLE, peer, 3, MPI_COMM_WORLD);
  }
}

static void all_reduce(void) {
  for (int i = 0; i < BATCH; i++) MPI_Allreduce(&from, &to, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

int main(int argc, char **argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const double latency = median_microseconds(ping_pong) / 2;
  const double reduction = median_microseconds(all_reduce);
  if (rank == 0) printf("pingPong %g\nallReduce %g\n", latency, reduction);
  return MPI_Finalize();
}
