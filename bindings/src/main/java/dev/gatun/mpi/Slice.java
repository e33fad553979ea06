package dev.gatun.mpi;

import java.util.Objects;

/**
 * A range of bytes within a buffer, which lives as long as the buffer does.
 *
 * @param buffer the memory
 * @param offset where the range starts, in bytes
 * @param byteSize its length
 */
public record Slice(Buffer buffer, long offset, long byteSize) {
    /** Checks that the range lies within the buffer. */
    public Slice {
        Objects.checkFromIndexSize(offset, byteSize, buffer.byteSize());
    }

    /** The raw address of the first byte. */
    public long address() {
        return buffer.address() + offset;
    }
}
