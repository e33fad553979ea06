package dev.gatun.solver.workload.multigrid;

/**
 * A cycle's arithmetic, on stretches of rows that are named by their byte offsets in the {@link Patches}' memory. Each
 * operation is rounded on its own, in the order of {@link HeapKernels}: every device must do just that, to give the same bits.
 * Each thread has its own.
 *
 * <p>Those that say so go on to the end of a whole line of cells.
 */
sealed interface RowKernels permits HeapKernels {
    long CELL = Double.BYTES;

    /** The heat that flows into each cell from its four neighbours, over these links. By whole lines. */
    void inflow(long out, long up, long mid, long down, long east, long north, long south, int count);

    /** Adds that from two more, a and b. By whole lines. */
    void addFlows(long out, long own, long a, long toA, long b, long toB, int count);

    /** Takes a x b from each cell. By whole lines. */
    void subtractProducts(long out, long a, long b, int count);

    /** A damped Jacobi step: u + damping x scale x (rhs + inflow). By whole lines. */
    void relax(long out, long u, double damping, long scale, long rhs, long inflow, int count);

    /** a x ofA + b x ofB. By whole lines. */
    void weigh(long out, long a, long ofA, long b, long ofB, int count);

    /** Adds to cell i the weighted sum of fine cells 2i - 1, 2i and 2i + 1. By whole lines. */
    void addGathered(long out, long fine, long before, long own, long after, int count);

    /** Adds cell i of {@code even} to fine cell 2i, and that of {@code odd} to the next. By whole lines. */
    void addInterleaved(long fine, long even, long odd, int count);

    void copy(long out, long from, int count);

    /** a + factor x b. */
    void addTimes(long out, long a, double factor, long b, int count);

    double largestMagnitude(long cells, int count);

    /** Does a {@link ReproducibleSum.Slicer}'s work on the products of a and b. */
    double sliceProducts(long a, long b, int count, double[] rounders, double[] sums);
}
