package dev.gatun.solver.workload.jacobi;

import dev.gatun.solver.job.VectorSupport;

/** Gets the vector kernel compiled, on a toy grid, while the real one is being set up. */
final class CpuWarmUp implements Runnable {
    /** Odd sizes and several tiles reach every branch, so that the compiled code is not thrown away later. */
    private static final Block TOY = Block.whole(new Extent(29, 701), 9);

    private static final CpuTiling TILING = new CpuTiling(CpuTiling.Kind.TILES, TOY.depth(), 256);
    /** Between what interpreted and compiled code reach on any machine. */
    private static final double COMPILED_UPDATES_PER_NANO = 0.12;

    @Override
    public void run() {
        try (CpuSweep sweep = new CpuSweep(TOY, TILING, 1)) {
            VectorSupport.compile(
                    () -> sweep.advanceCore(TOY.depth(), () -> true),
                    TOY.grid().cells() * TOY.depth() / COMPILED_UPDATES_PER_NANO);
        }
    }
}
