package dev.gatun.solver.workload.hpcg;

import java.util.Arrays;
import java.util.List;

/** One set's operations and bytes as HPCG counts them: those of the reference's kernels, whatever ours do. */
record SetCost(List<Long> equations, List<Long> nonzeros, int iterations) {
    private static final int ENTRY_BYTES = Double.BYTES + Integer.BYTES;

    double operations(ConjugateGradient.Phase phase) {
        return switch (phase) {
            case DOT, UPDATE -> 2 * vectorItems();
            case MULTIPLY -> 2.0 * (iterations + 1) * nonzeros.getFirst();
            case PRECONDITION -> 2 * iterations * cycleEntries();
        };
    }

    double operations() {
        return Arrays.stream(ConjugateGradient.Phase.values())
                .mapToDouble(this::operations)
                .sum();
    }

    /** What counts: iterations past the reference's earn nothing. */
    double credit() {
        return (double) Benchmark.REFERENCE_ITERATIONS / iterations;
    }

    /** Three dot products an iteration, or three updates, and one ahead of the first. */
    private double vectorItems() {
        return (3.0 * iterations + 1) * equations.getFirst();
    }

    /** Two symmetric sweeps and a residual on each level, but one sweep on the coarsest. */
    private double cycleEntries() {
        return 5 * aboveCoarsest(nonzeros) + 2.0 * nonzeros.getLast();
    }

    private static double aboveCoarsest(List<Long> byLevel) {
        return byLevel.stream()
                .limit(byLevel.size() - 1)
                .mapToDouble(Long::doubleValue)
                .sum();
    }

    double bytesRead() {
        double matrix = ENTRY_BYTES * ((iterations + 1.0) * nonzeros.getFirst() + iterations * cycleEntries());
        return matrix
                + Double.BYTES
                        * (4 * vectorItems()
                                + (iterations + 1.0) * equations.getFirst()
                                + iterations * (3 * aboveCoarsest(equations) + equations.getLast()));
    }

    /** HPCG's model has the residual and the second sweep write a double for each nonzero. */
    double bytesWritten() {
        return Double.BYTES
                * (3.0 * iterations
                        + 1
                        + vectorItems()
                        + (iterations + 1.0) * equations.getFirst()
                        + iterations * (aboveCoarsest(equations) + 2 * aboveCoarsest(nonzeros) + equations.getLast()));
    }
}
