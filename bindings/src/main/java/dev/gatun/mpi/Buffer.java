package dev.gatun.mpi;

/** Native memory, on the host or on a GPU, that cannot be freed while a call or a request uses it. */
public interface Buffer extends AutoCloseable {
    /** Whether this is GPU memory, which the host cannot read. */
    boolean isOnDevice();

    /** The size in bytes. */
    long byteSize();

    /**
     * The raw address, for another native library. It is valid until the buffer closes.
     *
     * @throws IllegalStateException if it is closed
     */
    long address();

    /** All of this buffer, as bytes. */
    default Slice whole() {
        return as(Datatype.BYTE);
    }

    /**
     * This buffer as items of a type: as many as fit, as for
     * {@link Data#of(java.lang.foreign.MemorySegment, Datatype)}.
     */
    default Slice as(Datatype type) {
        return slice(0, type.itemsIn(byteSize()), type);
    }

    /** Some of its bytes. */
    default Slice slice(long byteOffset, long byteSize) {
        return slice(byteOffset, byteSize, Datatype.BYTE);
    }

    /**
     * {@code count} items of a type, from a byte offset on.
     *
     * @throws IndexOutOfBoundsException if the buffer is too small for them
     * @throws IllegalArgumentException if the offset would split a number
     */
    default Slice slice(long byteOffset, long count, Datatype type) {
        return new Slice(this, byteOffset, count, type);
    }

    /**
     * Frees the memory, unless it is only wrapped. Closing twice does nothing.
     *
     * @throws IllegalStateException if a call or a request still uses it; it then stays open
     */
    @Override
    void close();
}
