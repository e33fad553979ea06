// Times its own phases: timed MODE SECONDS. Each rank prints its shares of compute, communication, file I/O and idleness.
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { COMPUTE, COMMUNICATION, IO, IDLE };

static char out[1 << 22], in[1 << 22];
static double spent[4], since;

static void count_as(int kind) {
  double now = MPI_Wtime();
  spent[kind] += now - since;
  since = now;
}

__attribute__((noinline)) static double relax(int cells) {
  volatile double sum = 0;
  for (int i = 1; i < cells; i++) sum += 1.0 / (i + sum);
  return sum;
}

// Of a step that takes a sixtieth of a second by the clock.
static int is_first_half(void) { return (long)(MPI_Wtime() * 120) % 2 == 0; }

int main(int count, char **words) {
  int me, size, level, steps = 0;
  char name[32];
  MPI_Init_thread(&count, &words, MPI_THREAD_FUNNELED, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
#define IS(mode) (strcmp(words[1], mode) == 0)
  int mixes = IS("mix") || IS("no-files");
  sprintf(name, "out.%d", me);
  int file = open(name, O_WRONLY | O_CREAT | (IS("sync") ? O_SYNC : 0), 0644);
  double start = since = MPI_Wtime();
  for (double own, most = 0; most < atof(words[2]); steps++) {
    if (mixes) relax(me ? 900000 : 400000);
    if (IS("even")) relax(1000000);
    if (IS("uneven")) relax(me == size - 1 ? 2000000 : 200000);
    for (int turn = 0; IS("threads") && turn < 10; turn++) {
#pragma omp parallel for
      for (int part = 0; part < 16; part++) relax(3000);
    }
    while (IS("steady") && is_first_half()) relax(2000);
    count_as(COMPUTE);
    while (IS("steady") && !is_first_half())
      for (int turn = 0; turn < 20; turn++) MPI_Sendrecv(out, 4096, MPI_CHAR, me, 0, in, 4096, MPI_CHAR, me, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (int turn = 0; mixes && turn < 2; turn++)
      MPI_Sendrecv(out, sizeof out, MPI_CHAR, me ^ 1, 0, in, sizeof in, MPI_CHAR, me ^ 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    count_as(COMMUNICATION);
    if (IS("mix") && (ftruncate(file, 0) < 0 || pwrite(file, out, sizeof out, 0) < 0)) return 1;
    if (IS("sync") && write(file, out, 64) < 0) return 1; // WRITES
    count_as(IO);
    if (mixes) usleep(3000);
    count_as(IDLE);
    own = MPI_Wtime() - start;
    MPI_Allreduce(&own, &most, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD); // REDUCES
    count_as(COMMUNICATION);
  }
  double all = since - start;
  printf("%d %f %f %f %f %d\n", me, spent[COMPUTE] / all, spent[COMMUNICATION] / all, spent[IO] / all, spent[IDLE] / all, steps);
  fflush(stdout);
  // MPICH before 4.2 may hang in MPI_Finalize over TCP.
  if (getenv("TIMED_SKIPS_FINALIZE")) _exit(0);
  return MPI_Finalize();
}
