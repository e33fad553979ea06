package dev.gatun.solver.workload.multigrid;

import dev.gatun.mpi.Op;
import dev.gatun.solver.job.Team;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;

/**
 * A sum that does not depend on the order of its terms, after Demmel and Nguyen. Each term is cut at fixed powers of two
 * into slices, whose sums are exact. Only the highest three that any term reaches are kept: 52 bits or more of the largest.
 */
final class ReproducibleSum {
    private static final int SLICES = 3;

    /** This leaves a long room for 2^38 terms. */
    private static final int SLICE_BITS = 26;

    /** A double holds the sum of so many slices exactly. */
    private static final int MAX_PENDING_ROWS = 1 << SLICE_BITS;

    /** Slices beyond these would overflow or be subnormal. A term above them makes the sum NaN. */
    private static final int LOWEST = -36;

    private static final int HIGHEST = 36;

    /** The highest slice counts in units of 2^(26 x this). */
    private int highest = LOWEST;

    private final long[] units = new long[SLICES];

    /** Each slice's sums that are not yet in {@link #units}, column by column. */
    private final double[][] pending = Rows.allocate(SLICES);

    private int pendingRows;

    /** Adds the products of two rows' cells, from {@code first} to before {@code end}. */
    void add(double[] a, double[] b, int first, int end) {
        int needed = Math.ceilDiv(Math.getExponent(largestProduct(a, b, first, end)) + 2, SLICE_BITS) - 1;
        if (needed > highest || pendingRows == MAX_PENDING_ROWS) {
            raiseTo(Math.max(needed, highest));
        }
        pendingRows++;
        slice(a, b, first, end, pending[0], pending[1], pending[2]);
    }

    private static double largestProduct(double[] a, double[] b, int first, int end) {
        double largest = 0;
        for (int i = first; i < end; i++) {
            double product = Math.abs(a[i] * b[i]);
            if (!(product <= largest)) {
                largest = Math.max(largest, product);
            }
        }
        return largest;
    }

    private void slice(double[] a, double[] b, int first, int end, double[] highs, double[] middles, double[] lows) {
        // Adding one of these and taking it away again rounds a term to a whole number of that slice's units.
        double high = Math.scalb(1.5, 52 + SLICE_BITS * highest);
        double middle = Math.scalb(high, -SLICE_BITS);
        double low = Math.scalb(middle, -SLICE_BITS);
        for (int i = first; i < end; i++) {
            double term = a[i] * b[i];
            double ofHigh = (term + high) - high;
            double rest = term - ofHigh;
            double ofMiddle = (rest + middle) - middle;
            double newHigh = highs[i] + ofHigh;
            double newMiddle = middles[i] + ofMiddle;
            double newLow = lows[i] + (((rest - ofMiddle) + low) - low);
            highs[i] = newHigh;
            middles[i] = newMiddle;
            lows[i] = newLow;
        }
    }

    /** The sum of these, over all ranks. */
    static double total(Team team, List<ReproducibleSum> parts) {
        return total(parts, team::max, units -> team.reduce(units, Op.SUM));
    }

    static double total(List<ReproducibleSum> parts, LongUnaryOperator largestOfAll, Consumer<long[]> sumOverAll) {
        int highest = (int) largestOfAll.applyAsLong(
                parts.stream().mapToInt(part -> part.highest).max().orElse(LOWEST));
        long[] units = new long[SLICES];
        for (ReproducibleSum part : parts) {
            part.raiseTo(highest);
            Arrays.setAll(units, slice -> units[slice] + part.units[slice]);
        }
        sumOverAll.accept(units);
        double value = highest > HIGHEST ? Double.NaN : 0;
        for (int slice = SLICES - 1; slice >= 0; slice--) {
            value += Math.scalb((double) units[slice], SLICE_BITS * (highest - slice));
        }
        return value;
    }

    private void raiseTo(int needed) {
        for (int slice = 0; slice < SLICES && pendingRows > 0; slice++) {
            double unit = Math.scalb(1.0, -SLICE_BITS * (highest - slice));
            for (double sum : pending[slice]) {
                units[slice] += (long) (sum * unit);
            }
            Arrays.fill(pending[slice], 0);
        }
        pendingRows = 0;
        int by = needed - highest;
        for (int slice = SLICES - 1; slice >= 0; slice--) {
            units[slice] = slice < by ? 0 : units[slice - by];
        }
        highest = needed;
    }
}
