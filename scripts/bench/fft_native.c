/* The baselines for fft: a plain radix-2 transform with OpenMP and a table of twiddles, or with -DFFTW that library.
 * Usage: fft_native N. Prints the milliseconds of the best of several transforms, which leave out making the plan. */
#include <complex.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef FFTW
#include <fftw3.h>
#endif

enum { ROUNDS = 5 };

static void radix2(const double complex *in, double complex *out, const double complex *twiddles, long n) {
#pragma omp parallel for
  for (long i = 0; i < n; i++) {
    long reversed = 0;
    for (long bit = 1; bit < n; bit *= 2) reversed = 2 * reversed + ((i & bit) != 0);
    out[i] = in[reversed];
  }
  for (long half = 1; half < n; half *= 2) {
    const long stride = n / (2 * half);
#pragma omp parallel for
    for (long pair = 0; pair < n / 2; pair++) {
      const long k = pair & (half - 1), a = 2 * (pair - k) + k;
      const double complex turned = twiddles[k * stride] * out[a + half];
      out[a + half] = out[a] - turned;
      out[a] += turned;
    }
  }
}

int main(int argc, char **argv) {
  const long n = argc == 2 ? atol(argv[1]) : 0;
  if (n < 32 || (n & (n - 1))) return fputs("usage: fft_native N, a power of two from 32\n", stderr), 2;
  double complex *in = aligned_alloc(64, n * sizeof *in), *out = aligned_alloc(64, n * sizeof *out);
  double complex *twiddles = malloc(n / 2 * sizeof *twiddles);
#ifdef FFTW
  fftw_init_threads();
  fftw_plan_with_nthreads(omp_get_max_threads());
  fftw_set_timelimit(20);
  const fftw_plan plan = fftw_plan_dft_1d(n, in, out, FFTW_FORWARD, FFTW_MEASURE);
#endif
  for (long k = 0; k < n / 2; k++) twiddles[k] = cexp(-2 * M_PI * I * k / n);
  for (long k = 0; k < n; k++) in[k] = sin(2 * M_PI * 5 * k / n) + 0.5 * sin(2 * M_PI * 10 * k / n);

  double best = INFINITY;
  for (int round = 0; round < ROUNDS; round++) {
    const double start = omp_get_wtime();
#ifdef FFTW
    fftw_execute(plan);
#else
    radix2(in, out, twiddles, n);
#endif
    best = fmin(best, omp_get_wtime() - start);
  }
  if (cabs(out[5] + 0.5 * I * n) + cabs(out[10] + 0.25 * I * n) > 1e-9 * n) return fputs("wrong spectrum\n", stderr), 1;
  printf("%g\n", 1e3 * best);
  return 0;
}
