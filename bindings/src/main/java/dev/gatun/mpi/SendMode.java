package dev.gatun.mpi;

/** When a send counts as complete. */
public enum SendMode {
    /** Once its data may be changed, which may or may not be before it is received: {@code MPI_Send}. */
    STANDARD,
    /** Only once a receive has matched it: {@code MPI_Ssend}. */
    SYNCHRONOUS,
    /** At once, having been copied to the {@link SendBuffer}: {@code MPI_Bsend}. */
    BUFFERED,
    /** As {@link #STANDARD}, with the promise that its receive is waiting already: {@code MPI_Rsend}. */
    READY
}
