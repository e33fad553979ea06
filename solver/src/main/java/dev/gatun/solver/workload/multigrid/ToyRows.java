package dev.gatun.solver.workload.multigrid;

import dev.gatun.solver.rank.job.WarmUp;

/** Rows of zeros, on which to warm up the vector kernels. */
final class ToyRows {
    /** These reach every branch, so that the compiled code is not thrown away later. */
    private static final int[] COUNTS = {1, 8, 43, 240};

    private static final int ROUNDS = 25;

    /** Between what a pass takes when compiled and when interpreted, on any machine. */
    private static final double SLOW_NANOS = 4e5;

    private ToyRows() {}

    static WarmUp.Toy toy() {
        HostMemory memory = new HostMemory(Scratch.BYTES);
        Scratch scratch = new Scratch(memory);
        RowKernels kernels = new VectorKernels(memory.segment());
        Runnable pass = () -> {
            for (int round = 0; round < ROUNDS * COUNTS.length; round++) {
                callEach(kernels, scratch.row(0), scratch.zeros(), COUNTS[round % COUNTS.length]);
            }
        };
        return new WarmUp.Toy(pass, SLOW_NANOS, memory::close);
    }

    private static void callEach(RowKernels kernels, long out, long in, int count) {
        kernels.relax(out, in, in, in, new RowKernels.Links(in, in, 0, count % 2 == 0), 1, in, count);
        kernels.relaxFromZero(out, in, in, 1, in, count);
        kernels.weigh(out, in, in, in, in, count);
        kernels.addGathered(out, in, in, in, in, count);
        kernels.addInterleaved(out, in, in, count);
        kernels.addTimes(out, in, kernels.largestMagnitude(in, count), in, count);
        new ReproducibleSum().add((rounders, sums) -> kernels.sliceProducts(in, in, count, rounders, sums));
    }
}
