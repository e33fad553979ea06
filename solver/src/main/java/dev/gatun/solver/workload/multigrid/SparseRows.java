package dev.gatun.solver.workload.multigrid;

import java.util.Arrays;

/** A sparse matrix on the host. Row i has the entries from {@code starts[i]} to before {@code starts[i + 1]}. The arrays may have room for more. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record SparseRows(int rows, int[] starts, int[] columns, double[] values) {
    /** So that an array is seldom copied, also when ghosts are added. */
    private static final double SPARE = 1.1;

    static SparseRows empty() {
        return new SparseRows(0, new int[1], new int[0], new double[0]);
    }

    /** With more rows below, in the same arrays if they fit. If not, it makes room for {@code expectedRows} in all, as long as these. */
    SparseRows append(SparseRows more, int expectedRows) {
        int allRows = rows + more.rows;
        int first = entries();
        int needed = Math.addExact(first, more.entries());
        int room = (int) (SPARE * needed * Math.max(1, (double) expectedRows / allRows));
        var all = new SparseRows(
                allRows,
                allRows < starts.length ? starts : Arrays.copyOf(starts, Math.max(allRows, expectedRows) + 1),
                needed <= columns.length ? columns : Arrays.copyOf(columns, room),
                needed <= values.length ? values : Arrays.copyOf(values, room));
        System.arraycopy(more.columns, 0, all.columns, first, more.entries());
        System.arraycopy(more.values, 0, all.values, first, more.entries());
        for (int row = 1; row <= more.rows; row++) {
            all.starts[rows + row] = first + more.starts[row];
        }
        return all;
    }

    int entries() {
        return starts[rows];
    }

    int start(int row) {
        return starts[row];
    }

    int end(int row) {
        return starts[row + 1];
    }

    /** Where the entry is, or -1. */
    int find(int row, int column) {
        for (int at = starts[row]; at < starts[row + 1]; at++) {
            if (columns[at] == column) {
                return at;
            }
        }
        return -1;
    }
}
