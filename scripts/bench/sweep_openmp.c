/* The baseline for the CPU: one step a pass, as a C programmer would first write it.
 * Usage: sweep_openmp ROWS COLUMNS STEPS. Prints GLUP/s and the fingerprint, for corner 100 and fill 0.5. */
#include "plate.h"

#include <omp.h>

int main(int argc, char **argv) {
  const struct plate plate = plate_from_arguments(argc, argv);
  const long rows = plate.rows, columns = plate.columns, width = columns + 2;
  double *from = plate_allocate(plate), *to = plate_allocate(plate);

  const double start = omp_get_wtime();
  for (long step = 0; step < plate.steps; step++) {
    const double *restrict u = from;
    double *restrict v = to;
#pragma omp parallel for schedule(static)
    for (long i = 1; i <= rows; i++)
      for (long j = 1; j <= columns; j++) {
        const long k = i * width + j;
        v[k] = (((u[k - width] + u[k - 1]) + u[k + 1]) + u[k + width]) * 0.25;
      }
    double *swap = from;
    from = to;
    to = swap;
  }
  plate_print(plate, from, omp_get_wtime() - start);
  return 0;
}
