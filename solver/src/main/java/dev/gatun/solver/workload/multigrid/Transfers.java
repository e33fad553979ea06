package dev.gatun.solver.workload.multigrid;

import java.util.Arrays;

/** Interpolation and its transpose, on rows. Coarse cell i is fine cell {@code first} + 2i, and weights are by {@link Weights}' planes. */
final class Transfers {
    private Transfers() {}

    /** Sets coarse cells 1 to {@code end - 1}, from the fine row that they are on and those above and below it. */
    static void restrict(
            double[] out,
            double[] up,
            double[] mid,
            double[] down,
            int first,
            double[][] above,
            double[][] here,
            int end) {
        Arrays.fill(out, 1, end, 0);
        gather(out, up, first, above[Weights.CORNERS + 3], above[Weights.BELOW], above[Weights.CORNERS + 2], end);
        double[] toRight = here[Weights.RIGHT];
        double[] toLeft = here[Weights.LEFT];
        for (int i = 1; i < end; i++) {
            int at = first + 2 * i;
            out[i] += toRight[i - 1] * mid[at - 1] + mid[at] + toLeft[i] * mid[at + 1];
        }
        gather(out, down, first, here[Weights.CORNERS + 1], here[Weights.ABOVE], here[Weights.CORNERS], end);
    }

    private static void gather(
            double[] out, double[] fine, int first, double[] before, double[] own, double[] after, int end) {
        for (int i = 1; i < end; i++) {
            int at = first + 2 * i;
            out[i] += before[i - 1] * fine[at - 1] + own[i] * fine[at] + after[i] * fine[at + 1];
        }
    }

    /** Adds a correction from {@code count} coarse cells to twice as many fine ones, on their own row. */
    static void interpolateAlong(double[] u, int first, double[] z, double[][] weights, int count) {
        double[] left = weights[Weights.LEFT];
        double[] right = weights[Weights.RIGHT];
        for (int i = 0; i < count; i++) {
            u[first + 2 * i] += z[i];
            u[first + 2 * i + 1] += left[i] * z[i] + right[i] * z[i + 1];
        }
    }

    /** The same, for the fine row between two coarse ones. */
    static void interpolateBetween(double[] u, int first, double[] up, double[] down, double[][] weights, int count) {
        double[] above = weights[Weights.ABOVE];
        double[] below = weights[Weights.BELOW];
        double[] northWest = weights[Weights.CORNERS];
        double[] northEast = weights[Weights.CORNERS + 1];
        double[] southWest = weights[Weights.CORNERS + 2];
        double[] southEast = weights[Weights.CORNERS + 3];
        for (int i = 0; i < count; i++) {
            u[first + 2 * i] += above[i] * up[i] + below[i] * down[i];
            u[first + 2 * i + 1] += (northWest[i] * up[i] + northEast[i] * up[i + 1])
                    + (southWest[i] * down[i] + southEast[i] * down[i + 1]);
        }
    }
}
