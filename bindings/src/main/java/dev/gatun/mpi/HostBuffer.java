package dev.gatun.mpi;

import dev.gatun.os.Pages;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A buffer in host memory, which any thread may read and write through its segment. */
public class HostBuffer extends Buffer {
    private final MemorySegment segment;
    private final Arena arena;

    /** Takes over a segment, which closing {@code arena} frees. */
    protected HostBuffer(MemorySegment segment, Arena arena) {
        super(segment.address(), segment.byteSize());
        this.segment = segment;
        this.arena = arena;
    }

    /** Allocates zeroed, page-aligned memory. Needs no MPI library. */
    public static HostBuffer allocate(long byteSize) {
        if (byteSize < 0) {
            throw new IllegalArgumentException("negative size: " + byteSize);
        }
        Arena arena = Arena.ofShared();
        return new HostBuffer(Pages.map(byteSize, arena), arena);
    }

    /** The contents. Access after the buffer closes throws. */
    public final MemorySegment segment() {
        return segment;
    }

    @Override
    public final boolean isOnDevice() {
        return false;
    }

    @Override
    protected void free() {
        arena.close();
    }
}
