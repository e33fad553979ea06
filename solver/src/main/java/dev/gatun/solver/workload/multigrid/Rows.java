package dev.gatun.solver.workload.multigrid;

/**
 * The solver's arithmetic on rows, each operation rounded on its own: every device must do just this, to give the same bits.
 *
 * <p>The rows are copies on the heap, where code is quick before it is optimised too. Each loop is short and has one index,
 * so that the JIT vectorises it: a longer one, or an offset into an array, takes four times as long.
 */
final class Rows {
    /** With its header, such an array is whole cache lines long, so that those made together are aligned alike. */
    static final int LENGTH = 518;

    private Rows() {}

    static double[][] allocate(int rows) {
        return new double[rows][LENGTH];
    }

    /** The heat that flows in from two opposite neighbours, a and b, over their links. */
    static void flows(double[] out, double[] own, double[] a, double[] toA, double[] b, double[] toB, int count) {
        for (int i = 0; i < count; i++) {
            out[i] = toA[i] * (a[i] - own[i]) + toB[i] * (b[i] - own[i]);
        }
    }

    static void addFlows(double[] out, double[] own, double[] a, double[] toA, double[] b, double[] toB, int count) {
        for (int i = 0; i < count; i++) {
            out[i] += toA[i] * (a[i] - own[i]) + toB[i] * (b[i] - own[i]);
        }
    }

    static void subtractProducts(double[] out, double[] a, double[] b, int count) {
        for (int i = 0; i < count; i++) {
            out[i] -= a[i] * b[i];
        }
    }

    /** A damped Jacobi step from zero. */
    static void relax(double[] out, double damping, double[] scale, double[] rhs, int count) {
        for (int i = 0; i < count; i++) {
            out[i] = damping * scale[i] * rhs[i];
        }
    }

    static void relax(
            double[] out, double[] u, double damping, double[] scale, double[] rhs, double[] inflow, int count) {
        for (int i = 0; i < count; i++) {
            out[i] = u[i] + damping * scale[i] * (rhs[i] + inflow[i]);
        }
    }

    static void addTimes(double[] out, double[] a, double factor, double[] b, int count) {
        for (int i = 0; i < count; i++) {
            out[i] = a[i] + factor * b[i];
        }
    }

    static void times(double[] out, double factor, double[] a, int count) {
        for (int i = 0; i < count; i++) {
            out[i] = factor * a[i];
        }
    }

    static void raiseToMagnitudes(double[] largest, double[] a, int count) {
        for (int i = 0; i < count; i++) {
            largest[i] = Math.max(largest[i], Math.abs(a[i]));
        }
    }
}
