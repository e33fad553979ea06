package dev.gatun.mpi;

import java.util.List;
import java.util.Optional;

/**
 * A transfer that goes on while the program does. Until it has completed, its memory must not be touched, and cannot be
 * freed.
 */
public interface Request {
    /** Waits until it has completed. If it is not pending, this does nothing. */
    void await();

    /** Moves it along, and tells whether it has completed. */
    boolean test();

    /** Whether it has been started, and not yet seen to complete by {@link #await} or {@link #test}. */
    boolean isPending();

    /**
     * Asks for a pending receive to be given up, if its message has not begun to arrive. It must still be awaited. A
     * send goes on.
     */
    void cancel();

    /**
     * The message that it last received. There is none for a send, or a receive that was cancelled or failed.
     *
     * @throws IllegalStateException if it is pending
     */
    Optional<Status> status();

    /** Waits until all have completed. */
    static void awaitAll(List<? extends Request> requests) {
        // Not in turn: requests of MPI and of UCX each move only when asked, and a peer may be waiting for a later one.
        while (awaitAny(requests).isPresent()) {}
    }

    /** Waits until one of those that are pending has completed, and returns it; empty if none is pending. */
    static <R extends Request> Optional<R> awaitAny(List<R> requests) {
        for (boolean waiting = true; waiting; ) {
            waiting = false;
            for (R request : requests) {
                if (request.isPending() && request.test()) {
                    return Optional.of(request);
                }
                waiting |= request.isPending();
            }
        }
        return Optional.empty();
    }
}
