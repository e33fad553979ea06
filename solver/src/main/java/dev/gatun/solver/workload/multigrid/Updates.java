package dev.gatun.solver.workload.multigrid;

import dev.gatun.solver.rank.grid.Box;

/** Takes a tile of a level through the passes of CG and of full multigrid, between their cycles. */
record Updates(RowKernels kernels, Scratch scratch, Level level, Box tile) {
    /** Sets p to the level's solution + beta x p, and adds {@code step} x p to the field. Returns the field's largest magnitude. */
    double advance(double beta, Patch p, double step, Patch field) {
        int first = tile.columns().first();
        int count = tile.columns().count();
        double largest = 0;
        for (int row = tile.rows().first(); row < tile.rows().end(); row++) {
            long inP = p.at(row, first);
            long inField = field.at(row, first);
            kernels.addTimes(inP, level.solution().at(row, first), beta, inP, count);
            kernels.addTimes(inField, inField, step, inP, count);
            largest = Math.max(largest, kernels.largestMagnitude(inField, count));
        }
        return largest;
    }

    /** Adds it to the level's solution. */
    void add(Patch correction) {
        int first = tile.columns().first();
        for (int row = tile.rows().first(); row < tile.rows().end(); row++) {
            long own = level.solution().at(row, first);
            kernels.addTimes(
                    own, own, 1, correction.at(row, first), tile.columns().count());
        }
    }

    /** Takes alpha x A p from the right-hand side. */
    void reduceResidual(double alpha, Patch p) {
        int first = tile.columns().first();
        int count = tile.columns().count();
        long inflow = scratch.row(0);
        for (int row = tile.rows().first(); row < tile.rows().end(); row++) {
            kernels.inflow(
                    inflow,
                    p.at(row - 1, first),
                    p.at(row, first),
                    p.at(row + 1, first),
                    RowKernels.Links.of(level.stencil(), row, first),
                    count);
            long r = level.rhs().at(row, first);
            kernels.addTimes(r, r, alpha, inflow, count);
        }
    }
}
