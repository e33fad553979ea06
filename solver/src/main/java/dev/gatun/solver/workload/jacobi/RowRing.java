package dev.gatun.solver.workload.jacobi;

import dev.gatun.mpi.HostBuffer;
import java.lang.foreign.MemorySegment;

/** Room for so many {@link StripedRows}. With each step a row moves one slot back, round and round. */
final class RowRing implements AutoCloseable {
    private final int slots;
    private final long slotBytes;
    private final HostBuffer buffer;
    private final MemorySegment segment;

    RowRing(int slots, int maxCells) {
        this.slots = slots;
        // An odd number of cache lines, so that the slots do not fight over the same cache sets.
        slotBytes = (Math.ceilDiv((maxCells + 3L * StripedRows.LANES) * Double.BYTES, 64) | 1) * 64;
        buffer = HostBuffer.allocate(slots * slotBytes);
        segment = buffer.segment();
    }

    MemorySegment segment() {
        return segment;
    }

    /** Where a row lies after so many steps. */
    long slot(int level, int row) {
        return Math.floorMod(row - level, slots) * slotBytes + StripedRows.VECTOR_BYTES;
    }

    long next(long slot) {
        long next = slot + slotBytes;
        return next < slots * slotBytes ? next : StripedRows.VECTOR_BYTES;
    }

    @Override
    public void close() {
        buffer.close();
    }
}
