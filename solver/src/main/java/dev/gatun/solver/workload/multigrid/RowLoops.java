package dev.gatun.solver.workload.multigrid;

/**
 * A cycle's arithmetic on arrays. Each operation is rounded on its own, in this order: every device must do just that, to give the same bits.
 *
 * <p>The JIT compiles these soon since they hold nothing else, and vectorises those that are short and read no lower index than they write. So cell i of a
 * result goes with cell i + 1 of {@code up}, {@code mid} and {@code down}.
 */
final class RowLoops {
    private RowLoops() {}

    /** The heat that flows in from the west and east. {@code links} begins with the first cell's to the west. */
    static void flowsAcross(double[] out, double[] mid, double[] links, int count) {
        for (int i = 0; i < count; i++) {
            out[i] = links[i] * (mid[i] - mid[i + 1]) + links[i + 1] * (mid[i + 2] - mid[i + 1]);
        }
    }

    static void addUpright(
            double[] out, double[] up, double[] mid, double[] down, double[] toUp, double[] toDown, int count) {
        for (int i = 0; i < count; i++) {
            out[i] += toUp[i] * (up[i + 1] - mid[i + 1]) + toDown[i] * (down[i + 1] - mid[i + 1]);
        }
    }

    /** From a diagonal's two neighbours: one in the column before, and one in that after. */
    static void addDiagonal(
            double[] out,
            double[] before,
            double[] mid,
            double[] after,
            double[] toBefore,
            double[] toAfter,
            int count) {
        for (int i = 0; i < count; i++) {
            out[i] += toBefore[i] * (before[i] - mid[i + 1]) + toAfter[i] * (after[i + 2] - mid[i + 1]);
        }
    }

    static void subtractGround(double[] out, double[] mid, double[] ground, int count) {
        for (int i = 0; i < count; i++) {
            out[i] -= ground[i] * mid[i + 1];
        }
    }

    /** Turns the inflow into the cells after a damped Jacobi step. */
    static void relax(double[] inflow, double[] mid, double damping, double[] scales, double[] rhs, int count) {
        for (int i = 0; i < count; i++) {
            inflow[i] = mid[i + 1] + damping * scales[i] * (rhs[i] + inflow[i]);
        }
    }

    static void weigh(double[] a, double[] ofA, double[] b, double[] ofB, int count) {
        for (int i = 0; i < count; i++) {
            a[i] = a[i] * ofA[i] + b[i] * ofB[i];
        }
    }

    static void addGathered(double[] out, double[] fine, double[] before, double[] own, double[] after, int count) {
        for (int i = 0; i < count; i++) {
            out[i] += fine[2 * i] * before[i] + fine[2 * i + 1] * own[i] + fine[2 * i + 2] * after[i];
        }
    }

    static void addInterleaved(double[] fine, double[] evens, double[] odds, int count) {
        for (int i = 0; i < count; i++) {
            fine[2 * i] += evens[i];
            fine[2 * i + 1] += odds[i];
        }
    }

    static void addTimes(double[] out, double factor, double[] other, int count) {
        for (int i = 0; i < count; i++) {
            out[i] += factor * other[i];
        }
    }

    static void multiply(double[] out, double[] other, int count) {
        for (int i = 0; i < count; i++) {
            out[i] *= other[i];
        }
    }

    /** NaN if any is. */
    static double largestMagnitude(double[] values, int count) {
        double largest = 0;
        for (int i = 0; i < count; i++) {
            // Until it is optimised, Math.max is a call.
            if (!(values[i] <= largest && -values[i] <= largest)) {
                largest = Math.max(largest, Math.abs(values[i]));
            }
        }
        return largest;
    }
}
