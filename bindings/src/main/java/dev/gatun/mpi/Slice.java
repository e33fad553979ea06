package dev.gatun.mpi;

import dev.gatun.internal.Memory;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Items of one type within a buffer, which live as long as it does. Only a slice can be handed to a call that does not
 * block.
 */
public final class Slice implements Data {
    private final Buffer buffer;
    private final Memory memory;
    private final long byteOffset;
    private final long count;
    private final Datatype type;
    private final MemorySegment pointer;
    private final boolean onDevice;

    Slice(Buffer buffer, long byteOffset, long count, Datatype type) {
        this.buffer = buffer;
        this.byteOffset = byteOffset;
        this.count = count;
        this.type = type;
        memory = Memory.of(buffer);
        pointer = type.within(memory.pointer(), byteOffset, count);
        onDevice = buffer.isOnDevice();
    }

    /** The buffer that it lies in. */
    public Buffer buffer() {
        return buffer;
    }

    @Override
    public Datatype type() {
        return type;
    }

    @Override
    public long count() {
        return count;
    }

    @Override
    public Slice range(long first, long count) {
        Objects.checkFromIndexSize(first, count, this.count);
        return new Slice(buffer, byteOffset + Math.min(first * type.extent(), byteSize()), count, type);
    }

    /** The bytes from its start to its end, with any gaps that its type has. */
    public long byteSize() {
        return pointer.byteSize();
    }

    /**
     * The raw address of its start.
     *
     * @throws IllegalStateException if the buffer is closed
     */
    public long address() {
        return pointer().address();
    }

    boolean isOnDevice() {
        return onDevice;
    }

    MemorySegment pointer() {
        memory.requireOpen();
        return pointer;
    }
}
