// Runs healthily for two seconds, and then has the trouble that its argument names. Tests find lines by their comments.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <mpi.h>
#include <netinet/in.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/time.h>
#include <unistd.h>

static char message[1 << 22];
static int me, size;
static volatile sig_atomic_t alarms;

__attribute__((noinline)) static void save_restart(void) {
  for (;;) sleep(1); // SLEEPS
}

__attribute__((noinline)) static void swap_faces(void) {
  MPI_Ssend(message, sizeof message, MPI_CHAR, me ^ 1, 0, MPI_COMM_WORLD); // SENDS
  MPI_Recv(message, sizeof message, MPI_CHAR, me ^ 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

__attribute__((noinline)) static void set_edge(volatile int *cells) {
  cells[5] = 1; // FAULTS
}

static void leak(void) {
  for (;; usleep(100000)) {
    char *volatile block = malloc(1 << 27);
    if (!block) sleep(2); // A real leak is slow enough to be seen near its limit.
    memset(block, 1, 1 << 20);
  }
}

static void count_alarm(int signal) { alarms += signal == SIGALRM; }

// A stop would end epoll_wait early, though no signal has come.
static void live_on_signals(double seconds) {
  struct epoll_event event;
  int queue = epoll_create1(0), spurious = 0;
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = count_alarm}, NULL);
  for (int turn = 0; turn < 20 * seconds; turn++) {
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 50000}, NULL);
    while (alarms == turn) spurious += epoll_wait(queue, &event, 1, 200) < 0 && alarms == turn;
  }
  printf("%d alarms, %d interruptions\n", alarms, spurious);
}

// The ranks leave together, since they agree on the time.
static void reduce_for(double seconds, int pause) {
  for (double start = MPI_Wtime(), own = 0, most = 0; most < seconds; own = MPI_Wtime() - start) {
    if (pause) usleep(pause);
    MPI_Allreduce(&own, &most, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  }
}

static void compute_for(double seconds) {
  volatile double sum = 0;
  for (double start = MPI_Wtime(); MPI_Wtime() - start < seconds;)
    for (int i = 1; i < 1000000; i++) sum += 1.0 / i;
}

static void write_for(double seconds) {
  int file = open("/dev/null", O_WRONLY);
  for (double start = MPI_Wtime(); MPI_Wtime() - start < seconds && write(file, message, 64) > 0;) usleep(100000);
}

// For six seconds, so many bytes at a time go through a socket, and wait in it for a while.
static void *talk(void *bytes) {
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
  socklen_t length = sizeof address;
  int listener = socket(AF_INET, SOCK_STREAM, 0), out = socket(AF_INET, SOCK_STREAM, 0);
  if (bind(listener, (struct sockaddr *)&address, length) || listen(listener, 1) ||
      getsockname(listener, (struct sockaddr *)&address, &length) || connect(out, (struct sockaddr *)&address, length))
    abort();
  for (int in = accept(listener, NULL, NULL), turn = 1; turn <= 60; turn++, usleep(100000)) {
    send(out, message, (size_t)bytes, 0);
    if (turn % 11 == 0) recv(in, message, sizeof message, 0);
  }
  return NULL;
}

static void await_talk(size_t bytes) {
  pthread_t thread;
  pthread_create(&thread, NULL, talk, (void *)bytes);
  pthread_join(thread, NULL);
}

int main(int count, char **words) {
  MPI_Init(&count, &words);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  reduce_for(count > 2 ? atof(words[2]) : 2, 10000);
  fprintf(stderr, "rank %d is process %d\n", me, getpid());
#define IS(name) (strcmp(words[1], name) == 0)
  if (IS("deadlock")) swap_faces();
  if (IS("signals")) live_on_signals(4);
  if (IS("healthy")) reduce_for(4, 0);
  if (me == size - 1) {
    if (IS("healthy")) compute_for(4), write_for(4);
    if (IS("skip")) save_restart();
    if (IS("heartbeat")) await_talk(56);
    if (IS("transfer")) await_talk(4096);
    if (IS("segv")) set_edge(NULL);
    if (IS("fpe")) raise(SIGFPE);
    if (IS("leak")) leak();
    if (IS("exit")) exit(1);
    if (IS("misuse")) MPI_Send(message, 1, MPI_CHAR, size, 0, MPI_COMM_WORLD);
    if (IS("abort")) fputs("ERROR: no mesh\n", stderr), MPI_Abort(MPI_COMM_WORLD, 7);
  }
  MPI_Barrier(MPI_COMM_WORLD); // WAITS
  return MPI_Finalize();
}
