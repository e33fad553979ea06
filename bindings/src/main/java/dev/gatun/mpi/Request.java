package dev.gatun.mpi;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;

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
     * Asks for a pending receive to be given up, if its message has not begun to arrive. It must still be awaited. Any
     * other request goes on.
     */
    void cancel();

    /**
     * The message that it last received, or the bytes that it moved to or from a file. There is none for other requests, or
     * one that was cancelled or failed.
     *
     * @throws IllegalStateException if it is pending
     */
    Optional<Status> status();

    /** Waits until all have completed. */
    static void awaitAll(List<? extends Request> requests) {
        // Not in turn: requests of MPI and of UCX each move only when asked, and a peer may be waiting for a later one.
        Queue<Request> waiting = new ArrayDeque<>(requests);
        while (!waiting.isEmpty()) {
            Request next = waiting.remove();
            if (next.isPending() && !next.test()) {
                waiting.add(next);
            }
        }
    }

    /** Waits until one of those that are pending has completed, and returns it; empty if none is pending. */
    static <R extends Request> Optional<R> awaitAny(List<R> requests) {
        Optional<R> completed = Optional.empty();
        while (completed.isEmpty() && anyIsPending(requests)) {
            completed = testAny(requests);
        }
        return completed;
    }

    /** Waits until at least one of those that are pending has completed, and returns all that have; none if none is pending. */
    static <R extends Request> List<R> awaitSome(List<R> requests) {
        List<R> completed = List.of();
        while (completed.isEmpty() && anyIsPending(requests)) {
            completed = testSome(requests);
        }
        return completed;
    }

    /** Moves them along, and tells whether all have completed. Unlike in C, some may have completed though not all have. */
    static boolean testAll(List<? extends Request> requests) {
        var _ = testSome(requests);
        return !anyIsPending(requests);
    }

    /** One that was pending and has now completed, if there is any. */
    static <R extends Request> Optional<R> testAny(List<R> requests) {
        for (R request : requests) {
            if (request.isPending() && request.test()) {
                return Optional.of(request);
            }
        }
        return Optional.empty();
    }

    /** All that were pending and have now completed, in their order. */
    static <R extends Request> List<R> testSome(List<R> requests) {
        return requests.stream()
                .filter(request -> request.isPending() && request.test())
                .toList();
    }

    private static boolean anyIsPending(List<? extends Request> requests) {
        return requests.stream().anyMatch(Request::isPending);
    }
}
