package dev.gatun.solver.workload.multigrid;

/**
 * The planes of an interpolation, over the coarser level. Coarse point (I, J) is fine point (2I - 1, 2J - 1), and has the
 * weights of the three fine points to its east and south.
 */
final class Weights {
    /** Fine point (2I - 1, 2J), from the coarse points to its left and right. */
    static final int LEFT = 0;

    static final int RIGHT = 1;

    /** Fine point (2I, 2J - 1), from those above and below. */
    static final int ABOVE = 2;

    static final int BELOW = 3;

    /** Fine point (2I, 2J), from the four around it: this plane and the next three, row by row. */
    static final int CORNERS = 4;

    static final int PLANES = 8;

    private Weights() {}
}
