package dev.gatun.solver.sweep;

import dev.gatun.solver.problem.Block;
import dev.gatun.solver.problem.Grid;

/**
 * Gets the vector kernel compiled, on a toy grid, while the real one is being set up. Until the JIT is done the Vector
 * API is a hundred times slower, and threads that ran it would only keep the compiler from the cores.
 */
public final class CpuWarmUp implements Runnable {
    /** Odd sizes and several tiles reach every branch, so that the compiled code is not thrown away later. */
    private static final Block TOY = Block.of(new Grid(29, 701), 0, 1, 9);

    private static final CpuTiling TILING = new CpuTiling(true, TOY.depth(), 256);
    /** Between what interpreted and compiled code reach on any machine. */
    private static final double COMPILED_UPDATES_PER_NANO = 0.12;

    private static final int FAST_PASSES = 100;
    private static final long PATIENCE_NANOS = 5_000_000_000L;

    @Override
    public void run() {
        long deadline = System.nanoTime() + PATIENCE_NANOS;
        try (CpuSweep sweep = new CpuSweep(TOY, TILING, 1)) {
            for (int fast = 0; fast < FAST_PASSES && System.nanoTime() - deadline < 0; ) {
                long start = System.nanoTime();
                sweep.advanceInterior(TOY.depth(), () -> true);
                if (TOY.grid().cells() * TOY.depth() > COMPILED_UPDATES_PER_NANO * (System.nanoTime() - start)) {
                    fast++;
                } else {
                    // Uncompiled, every vector is garbage, and the heap would grow by hundreds of megabytes for good.
                    System.gc();
                }
            }
        }
    }
}
