package dev.gatun.mpi;

/** A prepared transfer. It keeps its buffer open until it is closed itself, and using it allocates nothing. */
public abstract class Request implements AutoCloseable {
    private final Buffer buffer;
    private boolean pending;
    private boolean closed;

    /** Keeps {@code buffer} open. */
    protected Request(Buffer buffer) {
        buffer.hold();
        this.buffer = buffer;
    }

    /** Starts the transfer. */
    protected abstract void begin();

    /** Moves a started transfer along, to its end if {@code block}, and tells whether it has completed. */
    protected abstract boolean complete(boolean block);

    /** Frees what the transfer was prepared with. */
    protected abstract void free();

    /** Starts the transfer. The buffer is not to be touched until it has completed. */
    public final void start() {
        if (pending || closed) {
            throw new IllegalStateException(closed ? "the request is closed" : "the request is already pending");
        }
        begin();
        pending = true;
    }

    /** Moves the transfer along, and tells whether it has completed. */
    public final boolean test() {
        return advance(false);
    }

    /** Waits until the transfer has completed. */
    public final void await() {
        var _ = advance(true);
    }

    private boolean advance(boolean block) {
        try {
            pending = pending && !complete(block);
        } catch (WrongThreadException | IllegalStateException misuse) {
            throw misuse;
        } catch (RuntimeException failed) {
            pending = false;
            throw failed;
        }
        return !pending;
    }

    /**
     * Frees the request and lets go of its buffer.
     *
     * @throws IllegalStateException if it is pending: the buffer may still be in use
     */
    @Override
    public final void close() {
        if (pending) {
            throw new IllegalStateException("the request is still pending");
        }
        if (!closed) {
            free();
            closed = true;
            buffer.release();
        }
    }
}
