package dev.gatun.solver.run;

/** Why a solve stopped before its end. */
enum Stop {
    TIME_LIMIT,
    SIGUSR1,
    SIGTERM
}
