/* The problem, as the baselines share it. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct plate {
  long rows, columns, steps;
};

static struct plate plate_from_arguments(int argc, char **argv) {
  if (argc < 4 || atol(argv[1]) < 1 || atol(argv[2]) < 1 || atol(argv[3]) < 1) {
    fprintf(stderr, "usage: %s ROWS COLUMNS STEPS\n", argv[0]);
    exit(2);
  }
  const struct plate plate = {atol(argv[1]), atol(argv[2]), atol(argv[3])};
  return plate;
}

static size_t plate_bytes(struct plate plate) { return sizeof(double) * (plate.rows + 2) * (plate.columns + 2); }

/* The starting field, each row first touched by the thread that will sweep it. */
static double *plate_allocate(struct plate plate) {
  const long n = plate.rows, m = plate.columns;
  double *u = (double *)malloc(plate_bytes(plate));
  if (!u) {
    perror("malloc");
    exit(1);
  }
#ifdef _OPENMP
#pragma omp parallel for schedule(static)
#endif
  for (long i = 0; i <= n + 1; i++)
    for (long j = 0; j <= m + 1; j++) {
      double value = 0.5;
      if (i == 0 || j == m + 1) value = 0;
      else if (i == n + 1) value = j == 0 ? 100.0 : (100.0 * (m - j + 1)) / m;
      else if (j == 0) value = (100.0 * i) / n;
      u[i * (m + 2) + j] = value;
    }
  return u;
}

static void plate_print(struct plate plate, const double *u, double seconds) {
  uint64_t sum = 0, k = 0;
  for (long i = 1; i <= plate.rows; i++)
    for (long j = 1; j <= plate.columns; j++) {
      uint64_t z;
      memcpy(&z, &u[i * (plate.columns + 2) + j], sizeof z);
      z += 0x9E3779B97F4A7C15u * ++k;
      z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
      z = (z ^ z >> 27) * 0x94D049BB133111EBu;
      sum += z ^ z >> 31;
    }
  printf("%g %016" PRIx64 "\n", 1e-9 * plate.rows * plate.columns * plate.steps / seconds, sum);
}
