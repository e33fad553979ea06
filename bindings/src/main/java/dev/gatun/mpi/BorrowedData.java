package dev.gatun.mpi;

import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** The caller's own memory, which is safe to use only while the caller waits. */
final class BorrowedData implements Data {
    private final MemorySegment segment;
    private final long count;
    private final Datatype type;

    BorrowedData(MemorySegment segment, long count, Datatype type) {
        this.segment = type.within(segment, 0, count);
        this.count = count;
        this.type = type;
    }

    MemorySegment segment() {
        return segment;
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
    public Data range(long first, long items) {
        Objects.checkFromIndexSize(first, items, count);
        return new BorrowedData(segment.asSlice(Math.min(first * type.extent(), segment.byteSize())), items, type);
    }
}
