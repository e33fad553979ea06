package dev.gatun.solver.workload.multigrid;

/** An algebraic cycle's arithmetic, on a span of rows. As in {@link RowLoops}, every device must round just so. */
final class SparseLoops {
    private SparseLoops() {}

    /** The heat that flows into each point, which is -A u. Row {@code first} goes to {@code out[at]}. */
    static void inflow(SparseRows links, double[] u, int first, int end, double[] out, int at) {
        int[] starts = links.starts();
        int[] columns = links.columns();
        double[] values = links.values();
        for (int row = first; row < end; row++) {
            double own = u[row];
            double sum = 0;
            for (int k = starts[row]; k < starts[row + 1]; k++) {
                sum += values[k] * (u[columns[k]] - own);
            }
            out[row - first + at] = sum;
        }
    }

    /** Turns the inflow into the points after a damped Jacobi step. */
    static void relax(double[] inflow, double[] u, double damping, double[] scales, double[] rhs, int first, int end) {
        for (int i = first; i < end; i++) {
            inflow[i] = u[i] + damping * scales[i] * (rhs[i] + inflow[i]);
        }
    }

    static void relaxFromZero(double[] out, double damping, double[] scales, double[] rhs, int first, int end) {
        for (int i = first; i < end; i++) {
            out[i] = damping * scales[i] * rhs[i];
        }
    }

    static void add(double[] out, double[] other, int first, int end) {
        for (int i = first; i < end; i++) {
            out[i] += other[i];
        }
    }

    static void multiply(SparseRows matrix, double[] in, double[] out, boolean adds, int first, int end) {
        int[] starts = matrix.starts();
        int[] columns = matrix.columns();
        double[] values = matrix.values();
        for (int row = first; row < end; row++) {
            double sum = adds ? out[row] : 0;
            for (int k = starts[row]; k < starts[row + 1]; k++) {
                sum += values[k] * in[columns[k]];
            }
            out[row] = sum;
        }
    }
}
