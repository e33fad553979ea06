/* The baseline for the halo: the solver's exchange in C, call for call, between two ranks.
 * Usage: exchange_mpi BYTES... Prints each size and its microseconds an exchange. */
#include "batches.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

static void exchange(void *state) {
  MPI_Request *requests = state;
  for (int i = 0; i < BATCH; i++) {
    MPI_Start(&requests[0]);
    MPI_Start(&requests[1]);
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
  }
}

int main(int argc, char **argv) {
  int provided, rank;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int arg = 1; arg < argc; arg++) {
    const size_t bytes = atol(argv[arg]);
    /* Huge pages where they can be had, as the solver's buffers get. */
    char *buffer = mmap(NULL, 2 * bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (buffer == MAP_FAILED) MPI_Abort(MPI_COMM_WORLD, 1);
    madvise(buffer, 2 * bytes, MADV_HUGEPAGE);
    memset(buffer, 1, 2 * bytes);
    MPI_Request requests[2];
    MPI_Recv_init(buffer + bytes, bytes, MPI_BYTE, 1 - rank, 1, MPI_COMM_WORLD, &requests[0]);
    MPI_Send_init(buffer, bytes, MPI_BYTE, 1 - rank, 1, MPI_COMM_WORLD, &requests[1]);
    const double microseconds = median_microseconds(exchange, requests);
    if (rank == 0) printf("%zu %g\n", bytes, microseconds);
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
    munmap(buffer, 2 * bytes);
  }
  return MPI_Finalize();
}
