package dev.gatun.solver.problem;

import java.lang.foreign.MemorySegment;
import java.util.zip.CRC32C;

/**
 * A checksum of a whole field, ring included, at the speed of memory. Ranks' shares add up, however the rows are
 * divided.
 */
public final class RowChecksum {
    private final CRC32C crc = new CRC32C();
    private long sum;

    /** Adds a row of the field, counted from the ring. */
    public void add(int row, MemorySegment cells) {
        crc.reset();
        crc.update(cells.asByteBuffer());
        sum += Fingerprint.mix(crc.getValue(), row + 1L);
    }

    public long sum() {
        return sum;
    }
}
