package dev.gatun.solver.sweep;

import dev.gatun.solver.sweep.GpuKernels.SweepKernel;

/** Chooses the steps a pass and the height of a warp's tile, from the GPU's size and the block's. */
public final class GpuTiling {
    /** Taller tiles repeat fewer rows, but neighbouring strips drift apart and stop sharing their margins in L2. */
    private static final int MAX_BAND_ROWS = 160;
    /** CUDA's limit on a grid's second dimension. */
    static final int MAX_BANDS = 65_535;

    private GpuTiling() {}

    /** The steps a pass should take. */
    public static int depth(GpuKernels kernels, int rows, int columns) {
        SweepKernel deepest = kernels.sweep(Integer.MAX_VALUE);
        // Where tiles are short, most of a deep pass is spent on the rows around them.
        return bandRows(deepest, rows, columns) >= 4 * deepest.steps() ? deepest.steps() : 8;
    }

    /** The height that just fills the GPU a whole number of times. */
    static int bandRows(SweepKernel sweep, int rows, int columns) {
        long strips = Math.ceilDiv(columns, sweep.stripColumns());
        long waves = Math.ceilDiv(strips * Math.ceilDiv(rows, MAX_BAND_ROWS), sweep.residentWarps());
        int bands = Math.clamp(waves * sweep.residentWarps() / strips, 1, MAX_BANDS);
        return Math.max(2, Math.ceilDiv(rows, bands));
    }
}
