/* The kind of code that Gatun replaces: one step a launch, by OpenACC directives.
 * Usage: sweep_openacc ROWS COLUMNS STEPS. Prints GLUP/s and the fingerprint. */
#include "plate.h"

#include <openacc.h>
#include <time.h>

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

static void step(const double *restrict u, double *restrict v, long rows, long columns) {
  const long width = columns + 2;
#pragma acc parallel loop gang worker deviceptr(u, v) vector_length(128) async(1)
  for (long i = 1; i <= rows; i++)
#pragma acc loop vector
    for (long j = 1; j <= columns; j++) {
      const long k = i * width + j;
      v[k] = (((u[k - width] + u[k - 1]) + u[k + 1]) + u[k + width]) * 0.25;
    }
}

int main(int argc, char **argv) {
  const struct plate plate = plate_from_arguments(argc, argv);
  const size_t bytes = plate_bytes(plate);
  acc_init(acc_device_nvidia); /* Fails rather than run on the host. */
  double *host = plate_allocate(plate), *from = acc_malloc(bytes), *to = acc_malloc(bytes);
  acc_memcpy_to_device(from, host, bytes);
  acc_memcpy_to_device(to, host, bytes);
  step(from, to, plate.rows, plate.columns); /* Loads the kernel before the clock starts. */
  acc_wait_all();

  const double start = now();
  for (long s = 0; s < plate.steps; s++) {
    step(from, to, plate.rows, plate.columns);
    double *swap = from;
    from = to;
    to = swap;
  }
  acc_wait_all();
  const double seconds = now() - start;
  acc_memcpy_from_device(host, from, bytes);
  plate_print(plate, host, seconds);
  return 0;
}
