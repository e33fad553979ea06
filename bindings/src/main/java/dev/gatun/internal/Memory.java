package dev.gatun.internal;

import java.lang.foreign.MemorySegment;

/**
 * What every buffer is. Its segment's scope keeps it alive during a call, and a count of holds between calls. The
 * segment of device memory must only ever be passed as a pointer.
 */
public abstract class Memory implements Held {
    private final MemorySegment extent;
    private int holds;
    private volatile boolean closed;

    protected Memory(MemorySegment extent) {
        this.extent = extent;
    }

    public static Memory of(Object buffer) {
        if (buffer instanceof Memory memory) {
            return memory;
        }
        throw new IllegalArgumentException("not one of the library's buffers: " + buffer.getClass());
    }

    /** Ends Java's access. It may refuse by an exception, and then the buffer stays open. */
    protected abstract void detach();

    /** Gives the memory back, if that is a step of its own. The buffer is closed even if this fails. */
    protected void free() {}

    public final long byteSize() {
        return extent.byteSize();
    }

    public final long address() {
        return pointer().address();
    }

    public final MemorySegment pointer() {
        requireOpen();
        return extent;
    }

    @Override
    public final void requireOpen() {
        if (closed) {
            throw new IllegalStateException("the buffer is closed");
        }
        if (!extent.scope().isAlive()) {
            throw new IllegalStateException("the arena of the wrapped memory is closed");
        }
    }

    public final synchronized Held hold() {
        requireOpen();
        holds++;
        return this;
    }

    @Override
    public final synchronized void release() {
        holds--;
    }

    public final synchronized void requireUnused() {
        if (holds > 0) {
            throw new IllegalStateException("the buffer is still used by " + holds + " request(s)");
        }
    }

    public final synchronized void close() {
        requireUnused();
        if (!closed) {
            detach();
            closed = true;
            free();
        }
    }
}
