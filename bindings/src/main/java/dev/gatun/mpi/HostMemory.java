package dev.gatun.mpi;

import dev.gatun.internal.Memory;
import java.lang.foreign.MemorySegment;

final class HostMemory extends Memory implements HostBuffer {
    private final Runnable free;

    HostMemory(MemorySegment segment, Runnable free) {
        super(segment);
        this.free = free;
    }

    @Override
    public MemorySegment segment() {
        return pointer();
    }

    @Override
    public boolean isOnDevice() {
        return false;
    }

    @Override
    protected void detach() {
        free.run();
    }
}
