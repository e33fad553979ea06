package dev.gatun.solver.workload.multigrid;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** One thread's rows for work in progress, each with room on either side for what the kernels overrun. */
final class Scratch {
    /** An odd number of lines, so that rows do not fight over the same cache sets. */
    private static final long ROW_BYTES =
            (Tiles.MAX_COLUMNS / Patch.LINE_CELLS + 6 | 1) * Patch.LINE_CELLS * RowKernels.CELL;

    private static final int ROWS = 18;
    static final long BYTES = ROWS * ROW_BYTES;

    private final long start;

    Scratch(HostMemory memory) {
        start = memory.reserve(BYTES) + Patch.LINE_CELLS * RowKernels.CELL;
        double[] ones = new double[Tiles.MAX_COLUMNS];
        Arrays.fill(ones, 1);
        MemorySegment.copy(ones, 0, memory.segment(), JAVA_DOUBLE, ones(), ones.length);
    }

    long zeros() {
        return start;
    }

    long ones() {
        return start + ROW_BYTES;
    }

    /** From 0 to 15. */
    long row(int number) {
        return start + (2 + number) * ROW_BYTES;
    }
}
