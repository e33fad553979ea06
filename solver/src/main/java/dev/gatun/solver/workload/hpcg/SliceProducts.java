package dev.gatun.solver.workload.hpcg;

import static dev.gatun.solver.grid.HostSpace.segment;
import static dev.gatun.solver.workload.hpcg.HostArrays.real;
import static dev.gatun.solver.workload.hpcg.HostArrays.whole;
import static dev.gatun.solver.workload.hpcg.HostRows.SLICE_ROWS;

import dev.gatun.solver.grid.Span;
import java.lang.foreign.MemorySegment;

/** The host's inner loop, in plain Java. Each thread has its own. */
class SliceProducts {
    /** Adds one part of some rows times x to {@code sums}, whose first is for the first row. That row must begin a slice. */
    final void add(SlicedMatrix a, int part, Span rows, MemorySegment x, double[] sums) {
        MemorySegment offsets = segment(a.offsets());
        MemorySegment columns = segment(a.columns());
        MemorySegment values = segment(a.values());
        long slice = (long) part * a.slices() + rows.first() / SLICE_ROWS;
        for (int at = 0; at < rows.count(); at += SLICE_ROWS, slice++) {
            int first = whole(offsets, slice);
            int width = whole(offsets, slice + 1) - first;
            if (width > 0) {
                addSlice(columns, values, (long) first * SLICE_ROWS, width, x, sums, at);
            }
        }
    }

    void addSlice(
            MemorySegment columns,
            MemorySegment values,
            long first,
            int width,
            MemorySegment x,
            double[] sums,
            int at) {
        for (int lane = 0; lane < SLICE_ROWS; lane++) {
            double sum = sums[at + lane];
            for (int k = 0; k < width; k++) {
                long entry = first + (long) k * SLICE_ROWS + lane;
                sum += real(values, entry) * real(x, whole(columns, entry));
            }
            sums[at + lane] = sum;
        }
    }
}
