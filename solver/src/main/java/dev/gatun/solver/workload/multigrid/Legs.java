package dev.gatun.solver.workload.multigrid;

import static dev.gatun.solver.workload.multigrid.RowKernels.CELL;

import dev.gatun.solver.rank.grid.Box;
import org.jspecify.annotations.Nullable;

/**
 * Takes a tile down or up a level of the V-cycle. Each leg crosses memory once: its steps follow one another a row
 * apart, through a few rows that stay in the cache. The way up repeats the first smoothing, which costs less than storing
 * it. Every step computes a line more on either side of the tile, which goes stale, one cell a step.
 */
final class Legs {
    /** How far the way up reads into a neighbour's right-hand side, and into its coarse solution. */
    static final int RHS_DEPTH = 4;

    static final int CORRECTION_DEPTH = 2;

    /** One over the roots of the Chebyshev polynomial for the eigenvalues from 1/2 to 2, which a coarser level cannot see. */
    static final double FIRST_DAMPING = 1 / (1.25 + 0.75 * Math.sqrt(0.5));

    static final double SECOND_DAMPING = 1 / (1.25 - 0.75 * Math.sqrt(0.5));

    /** Each of four steps keeps its last three rows. */
    private static final int STEP_ROWS = 3;

    private final RowKernels kernels;
    private final Scratch scratch;
    private final Level fine;
    private final Patch weights;
    private final Level coarse;
    private final Box tile;
    private final int levelRows;
    private final int firstColumn;
    private final int columns;
    private final long inflow;

    Legs(RowKernels kernels, Scratch scratch, Level fine, Patch weights, Level coarse, Box tile) {
        this.kernels = kernels;
        this.scratch = scratch;
        this.fine = fine;
        this.weights = weights;
        this.coarse = coarse;
        this.tile = tile;
        levelRows = fine.rhs().rows().cells();
        firstColumn = tile.columns().first() - Patch.LINE_CELLS;
        columns = Patch.wholeLines(tile.columns().count()) + 2 * Patch.LINE_CELLS;
        inflow = scratch.row(Transfers.FIRST_ROW - 1);
    }

    /** Smooths from zero, and restricts the residual to the coarse right-hand side. */
    void down() {
        var transfers = new Transfers(kernels, scratch, weights, tile.columns().coarser());
        long first = firstPoint(transfers);
        int top = tile.rows().first();
        for (int front = top - 3; front < tile.rows().end() + 3; front++) {
            smooth(0, front, top - 3);
            smooth(1, front - 1, top - 2);
            if (isNeeded(front - 2, top - 1)) {
                findInflow(1, front - 2);
                kernels.addTimes(slot(2, front - 2), fine.rhs().at(front - 2, firstColumn), 1, inflow, columns);
            }
            int row = front - 3;
            if (row >= top && row % 2 == 1) {
                transfers.restrict(
                        slot(2, row - 1) + first,
                        slot(2, row) + first,
                        slot(2, row + 1) + first,
                        coarse.rhs(),
                        row / 2 + 1);
            }
        }
    }

    /** Smooths from zero, adds the coarse solution, and smooths again. With {@code products}, it also adds to them. */
    void up(@Nullable Products products) {
        var transfers = new Transfers(
                kernels, scratch, weights, tile.columns().coarser().grown(CORRECTION_DEPTH));
        int beyond = products == null ? 0 : 1;
        int top = tile.rows().first() - beyond;
        for (int front = top - 3; front < tile.rows().end() + beyond + 3; front++) {
            smooth(0, front, top - 3);
            smooth(1, front - 1, top - 2);
            if (isNeeded(front - 1, top - 2)) {
                transfers.interpolate(coarse.solution(), slot(1, front - 1) + firstPoint(transfers), front - 1);
            }
            smooth(2, front - 2, top - 1);
            smooth(3, front - 3, top);
            if (tile.rows().contains(front - 3 - beyond)) {
                finish(front - 3 - beyond, products);
            }
        }
    }

    /** Where the first coarse point is in a step's row. */
    private long firstPoint(Transfers transfers) {
        return (2 * transfers.points().first() - 1 - firstColumn) * CELL;
    }

    private boolean isNeeded(int row, int firstNeeded) {
        return row >= Math.max(1, firstNeeded) && row <= levelRows;
    }

    private long slot(int step, int row) {
        return row < 1 || row > levelRows ? scratch.zeros() : scratch.row(step * STEP_ROWS + row % STEP_ROWS);
    }

    private void smooth(int step, int row, int firstNeeded) {
        if (!isNeeded(row, firstNeeded)) {
            return;
        }
        long out = slot(step, row);
        long rhs = fine.rhs().at(row, firstColumn);
        double damping = step % 2 == 0 ? FIRST_DAMPING : SECOND_DAMPING;
        if (step == 0) {
            kernels.relaxFromZero(
                    out, scratch.zeros(), fine.stencil().at(Stencil.SCALE, row, firstColumn), damping, rhs, columns);
        } else {
            kernels.relax(
                    out,
                    slot(step - 1, row - 1),
                    slot(step - 1, row),
                    slot(step - 1, row + 1),
                    links(row),
                    damping,
                    rhs,
                    columns);
        }
    }

    private RowKernels.Links links(int row) {
        return RowKernels.Links.of(fine.stencil(), row, firstColumn);
    }

    private void findInflow(int step, int row) {
        kernels.inflow(inflow, slot(step, row - 1), slot(step, row), slot(step, row + 1), links(row), columns);
    }

    private void finish(int row, @Nullable Products products) {
        int count = tile.columns().count();
        long margin = Patch.LINE_CELLS * CELL;
        long z = slot(3, row) + margin;
        kernels.copy(fine.solution().at(row, tile.columns().first()), z, count);
        if (products != null) {
            findInflow(3, row);
            long rhs = fine.rhs().at(row, tile.columns().first());
            products.withRhs().add((rounders, sums) -> kernels.sliceProducts(z, rhs, count, rounders, sums));
            products.withInflow()
                    .add((rounders, sums) -> kernels.sliceProducts(z, inflow + margin, count, rounders, sums));
        }
    }
}
