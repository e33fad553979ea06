// Two ranks swap arrays. It has a bug, which docs/first-lesson.md finds.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static void swap(double *mine, double *theirs, int count, int other) {
    MPI_Send(mine, count, MPI_DOUBLE, other, 0, MPI_COMM_WORLD);
    MPI_Recv(theirs, count, MPI_DOUBLE, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
    int rank, ranks, count = argc > 1 ? atoi(argv[1]) : 1000000;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (ranks != 2) {
        fprintf(stderr, "swap takes 2 ranks, and MPI sees %d\n", ranks);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    double *mine = calloc(count, sizeof *mine), *theirs = calloc(count, sizeof *theirs);
    swap(mine, theirs, count, 1 - rank);
    if (rank == 0) printf("swapped %d numbers\n", count);
    return MPI_Finalize();
}
