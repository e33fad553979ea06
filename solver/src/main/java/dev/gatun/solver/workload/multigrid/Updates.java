package dev.gatun.solver.workload.multigrid;

import dev.gatun.solver.rank.grid.Box;

/** Takes a tile of a level through the passes of CG and of full multigrid, between their cycles. */
record Updates(RowKernels kernels, Scratch scratch, Level level, Box tile) {
    /** Sets p to the level's solution + beta x p. */
    void turn(double beta, Patch p) {
        for (int row = tile.rows().first(); row < tile.rows().end(); row++) {
            addTimes(p, level.solution(), beta, p, row);
        }
    }

    /** Adds {@code step} x the direction to the field. Returns the field's largest magnitude. */
    double move(double step, Patch direction, Patch field) {
        double largest = 0;
        for (int row = tile.rows().first(); row < tile.rows().end(); row++) {
            addTimes(field, field, step, direction, row);
            largest = Math.max(largest, largestMagnitude(field, row));
        }
        return largest;
    }

    /** Moves by {@code owed}, turns, and moves by {@code step}. */
    double advance(double owed, double beta, double step, Patch p, Patch field) {
        double largest = 0;
        for (int row = tile.rows().first(); row < tile.rows().end(); row++) {
            addTimes(field, field, owed, p, row);
            addTimes(p, level.solution(), beta, p, row);
            addTimes(field, field, step, p, row);
            largest = Math.max(largest, largestMagnitude(field, row));
        }
        return largest;
    }

    private void addTimes(Patch out, Patch a, double factor, Patch b, int row) {
        int first = tile.columns().first();
        kernels.addTimes(
                out.at(row, first),
                a.at(row, first),
                factor,
                b.at(row, first),
                tile.columns().count());
    }

    private double largestMagnitude(Patch patch, int row) {
        return kernels.largestMagnitude(
                patch.at(row, tile.columns().first()), tile.columns().count());
    }

    /** Adds it to the level's solution. */
    void add(Patch correction) {
        for (int row = tile.rows().first(); row < tile.rows().end(); row++) {
            addTimes(level.solution(), level.solution(), 1, correction, row);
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
