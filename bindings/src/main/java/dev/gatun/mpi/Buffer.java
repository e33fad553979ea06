package dev.gatun.mpi;

/** Native memory that the library owns, on the host or on a GPU. It cannot be closed while a request uses it. */
public abstract class Buffer implements AutoCloseable {
    private final long address;
    private final long byteSize;
    private int requests;
    private volatile boolean closed;

    /** Takes over {@code byteSize} bytes at {@code address}; {@link #free} gives them back. */
    protected Buffer(long address, long byteSize) {
        this.address = address;
        this.byteSize = byteSize;
    }

    /** Gives the memory back. Called at most once with success. */
    protected abstract void free();

    /** Whether this is GPU memory, which the host cannot read. */
    public abstract boolean isOnDevice();

    /** The size in bytes. */
    public final long byteSize() {
        return byteSize;
    }

    /**
     * The raw address, valid until the buffer closes.
     *
     * @throws IllegalStateException if it is closed
     */
    public final long address() {
        requireOpen();
        return address;
    }

    /** A part of this buffer. */
    public final Slice slice(long offset, long byteSize) {
        return new Slice(this, offset, byteSize);
    }

    /** All of this buffer. */
    public final Slice whole() {
        return slice(0, byteSize);
    }

    final synchronized void hold() {
        requireOpen();
        requests++;
    }

    final synchronized void release() {
        requests--;
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("the buffer is closed");
        }
    }

    /**
     * Frees the memory. Closing twice does nothing.
     *
     * @throws IllegalStateException if a request still uses it; it then stays open
     */
    @Override
    public final synchronized void close() {
        if (requests > 0) {
            throw new IllegalStateException("the buffer is still used by " + requests + " request(s)");
        }
        if (!closed) {
            free();
            closed = true;
        }
    }
}
