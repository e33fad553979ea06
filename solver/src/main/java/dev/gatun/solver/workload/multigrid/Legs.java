package dev.gatun.solver.workload.multigrid;

import dev.gatun.solver.grid.Box;
import dev.gatun.solver.grid.Span;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One thread's means of taking a tile down or up a level of the V-cycle. Each leg crosses memory once: its steps follow
 * one another a row apart, through a few rows that stay in the cache. The way up repeats the first smoothing, which
 * costs less than storing it. Every step computes a margin beside the tile, which goes stale, one cell a step.
 */
final class Legs {
    /** How far the way up reads into a neighbour's right-hand side, and into its coarse solution. */
    static final int RHS_DEPTH = 4;

    static final int CORRECTION_DEPTH = 2;

    /** One over the roots of the Chebyshev polynomial for the eigenvalues from 1/2 to 2, which a coarser level cannot see. */
    private static final double FIRST_DAMPING = 1 / (1.25 + 0.75 * Math.sqrt(0.5));

    private static final double SECOND_DAMPING = 1 / (1.25 - 0.75 * Math.sqrt(0.5));

    private static final int STEPS = 4;
    private static final int STEP_ROWS = 3;

    /** Each step's last rows, {@link Window#WITH_NEIGHBOURS}. */
    private final double[][][] steps =
            Stream.generate(() -> Rows.allocate(3)).limit(STEPS * STEP_ROWS).toArray(double[][][]::new);

    private final double[][] zeros = Rows.allocate(3);
    private final double[] spare = new double[Rows.LENGTH];
    private final Window rhs = new Window(STEPS + 4, Window.PLAIN);
    private final Window stencil = new Window(STEPS + 5, Stencil.VIEWS);
    private final Window weights = new Window(2, Weights.VIEWS);
    private final Window correction = new Window(2, Window.PLAIN);
    private int levelRows;
    private boolean ninePoints;
    private Span columns = new Span(0, 0);
    private Span points = columns;

    /** {@code coarsePoints} are those whose weights it needs. */
    private void open(Level fine, Patch interpolation, Box tile, Span coarsePoints) {
        levelRows = fine.rows();
        ninePoints = fine.stencil().planes() == Stencil.NINE_POINT_PLANES;
        columns = tile.columns().grown(Tiles.MARGIN);
        points = coarsePoints;
        rhs.open(fine.rhs(), columns);
        stencil.open(fine.stencil(), columns);
        weights.open(interpolation, points);
    }

    /** Smooths from zero, and restricts the residual to the coarse right-hand side. */
    void down(Level fine, Patch interpolation, Level coarse, Box tile) {
        Span mine = tile.columns().coarser();
        open(fine, interpolation, tile, new Span(mine.first() - 1, mine.end()));
        int top = tile.rows().first();
        for (int front = top - 3; front < tile.rows().end() + 3; front++) {
            smooth(0, front, top - 3, false);
            smooth(1, front - 1, top - 2, false);
            if (isNeeded(front - 2, top - 1)) {
                inflow(1, front - 2);
                Rows.addTimes(own(2, front - 2), rhs.row(front - 2)[0], 1, spare, columns.count());
            }
            if (front - 3 >= top && (front - 3) % 2 == 1) {
                restrict(front - 3, coarse.rhs());
            }
        }
    }

    /** Smooths from zero, adds the coarse solution, and smooths again. With {@code products}, it also adds to them. */
    void up(Level fine, Patch interpolation, Level coarse, Box tile, @Nullable Products products) {
        open(fine, interpolation, tile, tile.columns().coarser().grown(CORRECTION_DEPTH));
        correction.open(coarse.solution(), new Span(points.first(), points.end() + 1));
        int beyond = products == null ? 0 : 1;
        int top = tile.rows().first() - beyond;
        for (int front = top - 3; front < tile.rows().end() + beyond + 3; front++) {
            smooth(0, front, top - 3, false);
            smooth(1, front - 1, top - 2, true);
            smooth(2, front - 2, top - 1, false);
            smooth(3, front - 3, top, false);
            if (tile.rows().contains(front - 3 - beyond)) {
                finish(front - 3 - beyond, fine.solution(), products);
            }
        }
    }

    private boolean isNeeded(int row, int firstNeeded) {
        return row >= Math.max(1, firstNeeded) && row <= levelRows;
    }

    private double[][] row(int step, int row) {
        return row < 1 || row > levelRows ? zeros : steps[step * STEP_ROWS + row % STEP_ROWS];
    }

    private double[] own(int step, int row) {
        return row(step, row)[Window.OWN];
    }

    private void smooth(int step, int row, int firstNeeded, boolean thenCorrect) {
        if (!isNeeded(row, firstNeeded)) {
            return;
        }
        int count = columns.count();
        double[][] out = row(step, row);
        double damping = step % 2 == 0 ? FIRST_DAMPING : SECOND_DAMPING;
        if (step == 0) {
            Rows.relax(out[Window.OWN], damping, stencil.row(row)[Stencil.SCALE], rhs.row(row)[0], count);
        } else {
            inflow(step - 1, row);
            Rows.relax(
                    out[Window.OWN],
                    own(step - 1, row),
                    damping,
                    stencil.row(row)[Stencil.SCALE],
                    rhs.row(row)[0],
                    spare,
                    count);
        }
        if (thenCorrect) {
            interpolate(row, out[Window.OWN]);
        }
        System.arraycopy(out[Window.OWN], 0, out[Window.WEST], 1, count - 1);
        System.arraycopy(out[Window.OWN], 1, out[Window.EAST], 0, count - 1);
    }

    /** Leaves it in the spare row. */
    private void inflow(int step, int row) {
        Stencil.inflow(
                spare,
                row(step, row - 1),
                row(step, row),
                row(step, row + 1),
                stencil.row(row - 1),
                stencil.row(row),
                ninePoints,
                columns.count());
    }

    /** Where the first coarse point is in a fine row. */
    private int firstPoint() {
        return 2 * points.first() - 1 - columns.first();
    }

    private void restrict(int row, Patch to) {
        int coarseRow = row / 2 + 1;
        Transfers.restrict(
                spare,
                own(2, row - 1),
                own(2, row),
                own(2, row + 1),
                firstPoint(),
                weights.row(coarseRow - 1),
                weights.row(coarseRow),
                points.count());
        to.write(0, coarseRow, points.first() + 1, spare, 1, points.count() - 1);
    }

    private void interpolate(int row, double[] u) {
        int coarseRow = (row + 1) / 2;
        double[] z = correction.row(coarseRow)[0];
        if (row % 2 == 1) {
            Transfers.interpolateAlong(u, firstPoint(), z, weights.row(coarseRow), points.count());
        } else {
            Transfers.interpolateBetween(
                    u, firstPoint(), z, correction.row(coarseRow + 1)[0], weights.row(coarseRow), points.count());
        }
    }

    private void finish(int row, Patch to, @Nullable Products products) {
        int end = columns.count() - Tiles.MARGIN;
        double[] z = own(3, row);
        to.write(0, row, columns.first() + Tiles.MARGIN, z, Tiles.MARGIN, end - Tiles.MARGIN);
        if (products != null) {
            inflow(3, row);
            products.withRhs().add(z, rhs.row(row)[0], Tiles.MARGIN, end);
            products.withInflow().add(z, spare, Tiles.MARGIN, end);
        }
    }
}
