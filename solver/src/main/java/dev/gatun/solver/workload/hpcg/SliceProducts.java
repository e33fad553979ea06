package dev.gatun.solver.workload.hpcg;

import static dev.gatun.solver.grid.HostSpace.segment;
import static dev.gatun.solver.workload.hpcg.HostRows.SLICE_ROWS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.gatun.solver.grid.Span;
import java.lang.foreign.MemorySegment;

/**
 * The host's inner loops, in plain Java. Each thread has its own. They multiply a few slices' entries and then add them up: in one
 * loop, a slice is too short for the JIT to move the bounds checks out.
 */
class SliceProducts {
    private static final int RUN_SLICES = 16;
    private static final int RUN_ENTRIES = RUN_SLICES * SLICE_ROWS * RowMatrix.WIDTH;

    final double[] products = new double[RUN_ENTRIES];

    private final int[] offsets = new int[RUN_SLICES + 1];

    /** Adds one part of some rows times x to {@code sums}, whose first is for the first row. That row must begin a slice. */
    final void add(SlicedMatrix a, int part, Span rows, MemorySegment x, double[] sums) {
        long firstSlice = (long) part * a.slices() + rows.first() / SLICE_ROWS;
        int slices = Math.ceilDiv(rows.count(), SLICE_ROWS);
        for (int done = 0; done < slices; done += RUN_SLICES) {
            int count = Math.min(RUN_SLICES, slices - done);
            MemorySegment.copy(
                    segment(a.offsets()), JAVA_INT, (firstSlice + done) * Integer.BYTES, offsets, 0, count + 1);
            long first = (long) offsets[0] * SLICE_ROWS;
            int entries = (offsets[count] - offsets[0]) * SLICE_ROWS;
            multiply(
                    segment(a.columns()).asSlice(first * Integer.BYTES),
                    segment(a.values()).asSlice(first * Double.BYTES),
                    x,
                    entries);
            for (int slice = 0; slice < count; slice++) {
                sum(
                        (offsets[slice] - offsets[0]) * SLICE_ROWS,
                        (offsets[slice + 1] - offsets[0]) * SLICE_ROWS,
                        sums,
                        (done + slice) * SLICE_ROWS);
            }
        }
    }

    /** Not by vectors: their API cannot gather from native memory, and this loop already waits for that memory. */
    private void multiply(MemorySegment columns, MemorySegment values, MemorySegment x, int entries) {
        for (int i = 0; i < entries; i++) {
            products[i] = values.getAtIndex(JAVA_DOUBLE_UNALIGNED, i)
                    * x.getAtIndex(JAVA_DOUBLE_UNALIGNED, columns.getAtIndex(JAVA_INT_UNALIGNED, i));
        }
    }

    void sum(int first, int end, double[] sums, int at) {
        for (int i = first; i < end; i++) {
            sums[at + i % SLICE_ROWS] += products[i];
        }
    }
}
