package dev.gatun.mpi;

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
}
