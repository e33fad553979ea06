package dev.gatun.solver.workload.multigrid;

import java.util.Arrays;

/**
 * Makes {@link SparseRows}, a row at a time. Entries keep the order in which their columns first came. So that order, and with it every sum's, does
 * not depend on how a rank numbers its points.
 */
final class RowBuilder {
    @FunctionalInterface
    interface Rule {
        void fill(int row, RowBuilder entries);
    }

    private static final int HINTS = 1024;

    /** Where the last column with these low bits went. */
    private final int[] hints = new int[HINTS];

    private int[] columns = new int[HINTS];
    private double[] values = new double[HINTS];
    private int first;
    private int end;

    /** The result lasts until the next call. */
    SparseRows build(int firstRow, int endRow, Rule rule) {
        int[] starts = new int[endRow - firstRow + 1];
        Arrays.fill(hints, -1);
        end = 0;
        for (int row = firstRow; row < endRow; row++) {
            first = end;
            rule.fill(row, this);
            starts[row - firstRow + 1] = end;
        }
        return new SparseRows(endRow - firstRow, starts, columns, values);
    }

    void add(int column, double value) {
        int at = place(column);
        values[at] += value;
    }

    void set(int column, double value) {
        int at = place(column);
        values[at] = value;
    }

    private int place(int column) {
        int at = hints[column & (HINTS - 1)];
        if (at >= first) {
            if (at < end && columns[at] == column) {
                return at;
            }
            for (at = first; at < end; at++) {
                if (columns[at] == column) {
                    return at;
                }
            }
        }
        if (end == columns.length) {
            columns = Arrays.copyOf(columns, 2 * end);
            values = Arrays.copyOf(values, 2 * end);
        }
        hints[column & (HINTS - 1)] = end;
        columns[end] = column;
        values[end] = 0;
        return end++;
    }

    /** Drops the row's entries that are under this share of its largest, and scales the rest so that they add up to 1. */
    void normalise(double leastShare) {
        double largest = 0;
        for (int at = first; at < end; at++) {
            largest = values[at] > largest ? values[at] : largest;
        }
        int kept = first;
        double sum = 0;
        for (int at = first; at < end; at++) {
            if (values[at] >= leastShare * largest) {
                sum += values[at];
                columns[kept] = columns[at];
                values[kept++] = values[at];
            }
        }
        end = kept;
        for (int at = first; at < end; at++) {
            values[at] /= sum;
        }
    }
}
