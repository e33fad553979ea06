package dev.gatun.solver.output;

import dev.gatun.solver.problem.Block;
import dev.gatun.solver.problem.Rows;
import dev.gatun.solver.sweep.Sweep;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;

/** Writes a rank's rows as raw doubles, each in its place in a file that all ranks share. */
public final class RowWriter {
    /** Large enough for a parallel file system, and small enough for the cache. */
    private static final long BAND_BYTES = 1 << 20;

    public enum Order {
        TOP_FIRST,
        BOTTOM_FIRST
    }

    private RowWriter() {}

    /** The field begins at {@code offset}. {@code observer} sees each row as it goes. */
    public static void write(FileChannel channel, long offset, Order order, Sweep sweep, Sweep.RowVisitor observer) {
        Block block = sweep.block();
        Rows mine = block.rowsWithRing();
        long rowBytes = block.rowBytes();
        int bandRows = Math.clamp(BAND_BYTES / rowBytes, 1, mine.count());
        try (Arena arena = Arena.ofConfined();
                WriteBehind file = new WriteBehind(channel)) {
            MemorySegment band = arena.allocate(bandRows == 1 ? 0 : bandRows * rowBytes);
            sweep.read(mine, (row, cells) -> {
                observer.visit(row, cells);
                int index = (row - mine.first()) % bandRows;
                int count = Math.min(bandRows, mine.end() - (row - index));
                if (count > 1) {
                    band.asSlice((order == Order.TOP_FIRST ? index : count - 1 - index) * rowBytes)
                            .copyFrom(cells);
                }
                if (index == count - 1) {
                    long place = order == Order.TOP_FIRST
                            ? block.fieldRow(row - index)
                            : block.grid().rows() + 1 - block.fieldRow(row);
                    file.write(count > 1 ? band.asSlice(0, count * rowBytes) : cells, offset + place * rowBytes);
                }
            });
        }
    }
}
