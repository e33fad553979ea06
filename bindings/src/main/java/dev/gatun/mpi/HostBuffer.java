package dev.gatun.mpi;

import dev.gatun.os.Pages;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A buffer in host memory, which Java reads and writes through its segment. */
public interface HostBuffer extends Buffer {
    /** Allocates zeroed, page-aligned memory that any thread may use. It needs no MPI library. */
    static HostBuffer allocate(long byteSize) {
        if (byteSize < 0) {
            throw new IllegalArgumentException("negative size: " + byteSize);
        }
        Arena arena = Arena.ofShared();
        return new HostMemory(Pages.map(byteSize, arena), arena::close);
    }

    /**
     * Treats native memory of the caller's as a buffer. A call refuses it once its arena is closed, but nothing keeps
     * that from happening while a request is pending, and that would be a crash.
     *
     * @throws IllegalArgumentException if the segment is on the heap or read-only
     */
    static HostBuffer wrapWithUncheckedLifetime(MemorySegment segment) {
        if (!segment.isNative() || segment.isReadOnly()) {
            throw new IllegalArgumentException(
                    "only native, writable memory can be a buffer; blocking calls take Data.of(segment, type)");
        }
        return new HostMemory(segment, () -> {});
    }

    /** The contents. Access throws once the memory is freed. */
    MemorySegment segment();
}
