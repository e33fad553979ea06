package dev.gatun.solver.workload.multigrid;

import dev.gatun.solver.rank.grid.Box;
import dev.gatun.solver.rank.grid.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A cautious estimate of how far any cell is from the exact solution, in the {@link Equation}'s units, over one run of CG from an exact
 * residual. No cell's error passes sqrt(R) x the error's energy norm, where R is the largest resistance from a cell to the
 * fixed sides. That norm is at most sqrt(r z / m), where m is the V-cycle's least eigenvalue. Only m is an estimate.
 */
final class ErrorEstimate {
    private static final double ROUNDOFF = 0x1p-53;

    /** With one material m is 0.9 on a square, and at least 0.75 on every shape tried. An island that the coarse levels miss divides it by up to the contrast. */
    private static final double UNIFORM_EIGENVALUE = 0.7;

    /** And m is kept this far below the least that CG has come across. */
    private static final double RITZ_MARGIN = 0.9;

    /** Roundings in a face's conductivity and heat flow, and in the square of the spacing. */
    private static final int FLOW_ROUNDINGS = 6;

    /** An energy norm below this can be lost from a {@link ReproducibleSum}. */
    private static final double UNDERFLOW = 0x1p-450;

    private record Step(double alpha, double beta) {}

    private final double rootOfResistance;
    private final double rootOfCondition;
    private final List<Step> steps = new ArrayList<>();
    private double eigenvalue;
    private double startingNorm;
    private double travelled;
    private double storing;
    private double remaining = Double.POSITIVE_INFINITY;

    ErrorEstimate(Box interior, Set<Side> insulated, Range conductivities) {
        int rows = interior.rows().count();
        int columns = interior.columns().count();
        double down = distance(rows, insulated.contains(Side.TOP), insulated.contains(Side.BOTTOM));
        double across = distance(columns, insulated.contains(Side.LEFT), insulated.contains(Side.RIGHT));
        double contrast = conductivities.high() / conductivities.low();
        rootOfResistance =
                Math.sqrt(Math.min(resistance(down, columns), resistance(across, rows)) / conductivities.low());
        // A's eigenvalues are at most 8, and at least (pi / 2d)^2.
        rootOfCondition = Math.sqrt(8 * contrast) * 2 / Math.PI * (Math.min(down, across) + 1);
        eigenvalue = UNIFORM_EIGENVALUE / contrast;
    }

    /** The furthest that a cell is from a fixed end of an axis. */
    private static double distance(int cells, boolean firstInsulated, boolean lastInsulated) {
        return firstInsulated && lastInsulated
                ? Double.POSITIVE_INFINITY
                : firstInsulated || lastInsulated ? cells : (cells + 1) / 2.0;
    }

    /** Of unit links: a current spreads out from the cell to the plate's width, and then runs along it. */
    static double resistance(double distance, int width) {
        return 1 + StrictMath.log1p(Math.min(distance, width)) + distance / width;
    }

    void restart(double fieldEnergy) {
        steps.clear();
        startingNorm = Math.sqrt(fieldEnergy);
        travelled = 0;
        storing = 0;
        remaining = Double.POSITIVE_INFINITY;
    }

    /** After a step from a residual r whose cycle gave z. {@code ulp} is that of the field's largest value. */
    void stepped(double alpha, double beta, double rz, double ulp) {
        steps.add(new Step(alpha, beta));
        for (int tries = 0; tries < Long.SIZE && !ritzValuesExceed(eigenvalue / RITZ_MARGIN); tries++) {
            eigenvalue /= 2;
        }
        double norm = Math.sqrt(alpha * rz);
        travelled += norm;
        storing += Math.min(2 * ulp, rootOfResistance * norm);
        // By Kantorovich's inequality, the step itself gained at least this.
        remaining = (1 - eigenvalue) / (1 + eigenvalue) * Math.sqrt(rz / eigenvalue);
    }

    /** Since the restart. */
    int steps() {
        return steps.size();
    }

    void residualIsZero() {
        remaining = 0;
    }

    /** Whether the Lanczos matrix of CG's coefficients, less this on its diagonal, has only positive pivots. */
    private boolean ritzValuesExceed(double value) {
        double pivot = 1;
        double lastAlpha = 1;
        for (Step step : steps) {
            double coupling = step.beta() / lastAlpha;
            pivot = 1 / step.alpha() + coupling - value - coupling / lastAlpha / pivot;
            if (!(pivot > 0)) {
                return false;
            }
            lastAlpha = step.alpha();
        }
        return true;
    }

    /** The part that more cycles would remove. */
    double fromIteration() {
        return rootOfResistance * remaining;
    }

    /** The rest: the drift of CG's residual from the true one, rounded heat flows, and rounded sums in the field. */
    double fromRounding() {
        return ROUNDOFF * rootOfResistance * (rootOfCondition * travelled + FLOW_ROUNDINGS * (startingNorm + travelled))
                + rootOfResistance * UNDERFLOW
                + storing;
    }
}
