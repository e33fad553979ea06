package dev.gatun.solver.workload.multigrid;

import dev.gatun.solver.grid.Box;
import dev.gatun.solver.grid.Decomposition;

/**
 * One rank's part of a level's equations, A solution = rhs.
 *
 * @param rank as {@code parts} numbers it
 */
record Level(Decomposition parts, int rank, Patch stencil, Patch rhs, Patch solution) {
    Box interior() {
        return parts.interior(rank);
    }

    int rows() {
        return parts.field().interior().rows().count();
    }
}
