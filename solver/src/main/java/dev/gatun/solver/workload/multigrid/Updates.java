package dev.gatun.solver.workload.multigrid;

import dev.gatun.solver.grid.Box;
import java.util.Arrays;

/** One thread's means of taking a tile of the finest level through CG's own passes. */
final class Updates {
    private final Window values = new Window(3, Window.WITH_NEIGHBOURS);
    private final Window stencil = new Window(2, Stencil.VIEWS);
    private final double[] one = new double[Rows.LENGTH];
    private final double[] other = new double[Rows.LENGTH];
    private final double[] largest = new double[Rows.LENGTH];

    /** Sets p to z + beta x p, and adds {@code step} x p to the field. Returns the field's largest magnitude. */
    double advance(Patch z, double beta, Patch p, double step, Patch field, Box tile) {
        int first = tile.columns().first();
        int count = tile.columns().count();
        Arrays.fill(largest, 0);
        for (int row = tile.rows().first(); row < tile.rows().end(); row++) {
            z.read(0, row, first, one, count);
            p.read(0, row, first, other, count);
            Rows.addTimes(other, one, beta, other, count);
            p.write(0, row, first, other, 0, count);
            field.read(0, row, first, one, count);
            Rows.addTimes(one, one, step, other, count);
            field.write(0, row, first, one, 0, count);
            Rows.raiseToMagnitudes(largest, one, count);
        }
        return Arrays.stream(largest).max().orElseThrow();
    }

    /** Takes alpha x A p from the right-hand side. */
    void reduceResidual(Level level, double alpha, Patch p, Box tile) {
        int first = tile.columns().first();
        int count = tile.columns().count();
        values.open(p, tile.columns());
        stencil.open(level.stencil(), tile.columns());
        for (int row = tile.rows().first(); row < tile.rows().end(); row++) {
            Stencil.inflow(
                    one,
                    values.row(row - 1),
                    values.row(row),
                    values.row(row + 1),
                    stencil.row(row - 1),
                    stencil.row(row),
                    false,
                    count);
            level.rhs().read(0, row, first, other, count);
            Rows.addTimes(other, other, alpha, one, count);
            level.rhs().write(0, row, first, other, 0, count);
        }
    }
}
