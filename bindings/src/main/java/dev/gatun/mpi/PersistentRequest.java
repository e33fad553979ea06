package dev.gatun.mpi;

import java.util.List;

/**
 * A transfer that is prepared once and started any number of times, with no allocation. It keeps its buffer open until
 * it is closed.
 */
public interface PersistentRequest extends Request, AutoCloseable {
    /**
     * Starts the transfer.
     *
     * @throws IllegalStateException if it is pending or closed
     */
    void start();

    /**
     * Frees the request and lets go of its buffer. Closing twice does nothing.
     *
     * @throws IllegalStateException if it is pending; it then stays open
     */
    @Override
    void close();

    /** Starts each, in their order. If one is refused, those before it have started. */
    static void startAll(List<? extends PersistentRequest> requests) {
        requests.forEach(PersistentRequest::start);
    }
}
