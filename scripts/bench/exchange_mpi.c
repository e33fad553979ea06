/* The baseline for the halo: the solver's exchange in C, call for call, between two ranks.
 * Usage: exchange_mpi BYTES... Prints each size and its microseconds an exchange.
 * Built as a shared library, it gives benchmarks.jar the three exchange_ functions. */
#include "batches.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

static char *buffer;
static size_t buffer_bytes;
static MPI_Request receive, send;

static int rank(void) {
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

void exchange_open(long bytes) {
  buffer_bytes = 2 * bytes;
  /* Huge pages where they can be had, as the solver's buffers get. */
  buffer = mmap(NULL, buffer_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (buffer == MAP_FAILED) MPI_Abort(MPI_COMM_WORLD, 1);
  madvise(buffer, buffer_bytes, MADV_HUGEPAGE);
  memset(buffer, 1 + rank(), buffer_bytes);
  MPI_Recv_init(buffer + bytes, bytes, MPI_BYTE, 1 - rank(), 1, MPI_COMM_WORLD, &receive);
  MPI_Send_init(buffer, bytes, MPI_BYTE, 1 - rank(), 1, MPI_COMM_WORLD, &send);
}

void exchange_batch(void) {
  for (int i = 0; i < BATCH; i++) {
    MPI_Start(&receive);
    MPI_Start(&send);
    MPI_Wait(&send, MPI_STATUS_IGNORE);
    MPI_Wait(&receive, MPI_STATUS_IGNORE);
  }
}

void exchange_close(void) {
  if (buffer[buffer_bytes - 1] != 2 - rank()) {
    fputs("exchange_mpi: the other rank's message did not arrive\n", stderr);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Request_free(&receive);
  MPI_Request_free(&send);
  munmap(buffer, buffer_bytes);
}

int main(int argc, char **argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  for (int arg = 1; arg < argc; arg++) {
    exchange_open(atol(argv[arg]));
    const double microseconds = median_microseconds(exchange_batch);
    if (rank() == 0) printf("%s %g\n", argv[arg], microseconds);
    exchange_close();
  }
  return MPI_Finalize();
}
