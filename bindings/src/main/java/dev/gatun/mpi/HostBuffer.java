package dev.gatun.mpi;

import dev.gatun.os.Pages;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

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

    /** Allocates a copy, as of {@code MemorySegment.ofArray(values)}. */
    static HostBuffer copyOf(MemorySegment contents) {
        HostBuffer buffer = allocate(contents.byteSize());
        buffer.segment().copyFrom(contents);
        return buffer;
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

    /**
     * Treats a direct buffer, from its position to its limit, as a buffer. The collector cannot free it while a request uses it.
     *
     * @throws IllegalArgumentException if it is on the heap or read-only, or its byte order is not the machine's
     */
    static HostBuffer wrap(ByteBuffer direct) {
        return wrapWithUncheckedLifetime(NioBuffers.segment(direct, direct.order()));
    }

    /**
     * The contents, in the machine's byte order.
     *
     * @throws UnsupportedOperationException if there are more than a {@link ByteBuffer} can hold
     */
    default ByteBuffer asByteBuffer() {
        return segment().asByteBuffer().order(ByteOrder.nativeOrder());
    }

    /** The contents. Access throws once the memory is freed. */
    MemorySegment segment();
}
