/* Times batches of MPI calls between two ranks as the JMH benchmarks do: rank 0 says before each whether there is another. */
#include <mpi.h>
#include <stdlib.h>

enum { BATCH = 200, ITERATIONS = 5 };
static const double ITERATION_SECONDS = 0.1;

static double iteration(void (*batch)(void)) {
  const double start = MPI_Wtime();
  long calls = 0;
  for (int more = 1; more; calls += BATCH) {
    batch();
    more = MPI_Wtime() - start < ITERATION_SECONDS;
    MPI_Bcast(&more, 1, MPI_INT, 0, MPI_COMM_WORLD);
  }
  return 1e6 * (MPI_Wtime() - start) / calls;
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The microseconds for each of a batch's BATCH calls. */
static double median_microseconds(void (*batch)(void)) {
  double microseconds[ITERATIONS];
  iteration(batch);
  for (int i = 0; i < ITERATIONS; i++) microseconds[i] = iteration(batch);
  qsort(microseconds, ITERATIONS, sizeof *microseconds, ascending);
  return microseconds[ITERATIONS / 2];
}
