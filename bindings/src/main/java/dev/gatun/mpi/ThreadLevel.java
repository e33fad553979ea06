package dev.gatun.mpi;

/** Which threads may call MPI. Each level allows more than the one before. */
public enum ThreadLevel {
    /** As {@link #FUNNELED}, with MPI told that there are no other threads. A JVM always has some, so prefer that. */
    SINGLE,
    /** Only the thread that started MPI. */
    FUNNELED,
    /** Any thread, but one at a time: the program must see to that. */
    SERIALIZED,
    /** Any threads at once, though a request is for one at a time, and so are a communicator's collectives. Virtual
     * threads may wait in MPI: a platform thread makes that call for them. */
    MULTIPLE
}
