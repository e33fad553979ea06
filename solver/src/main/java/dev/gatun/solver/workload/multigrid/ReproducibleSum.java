package dev.gatun.solver.workload.multigrid;

import dev.gatun.mpi.Op;
import dev.gatun.solver.rank.job.Team;
import java.util.Arrays;

/**
 * A sum that does not depend on the order of its terms, after Demmel and Nguyen. Each term is cut at fixed powers of two
 * into slices, whose sums are exact. Only the highest three that any term reaches are kept: 52 bits or more of the largest.
 */
final class ReproducibleSum {
    /** In a SumOfAll of multigrid.h. */
    static final int DEVICE_LONGS = 80;

    private static final int SLICES = 3;

    /** This leaves a long room for 2^38 terms. */
    private static final int SLICE_BITS = 26;

    /** Slices beyond these would overflow or be subnormal. A term above them makes the sum NaN. */
    private static final int LOWEST = -36;

    private static final int HIGHEST = 36;

    /** The highest slice counts in units of 2^(26 x this). */
    private int highest = LOWEST;

    private final long[] units = new long[SLICES];

    /** Adding one of these and taking it away again rounds a term to a whole number of that slice's units. */
    private final double[] rounders = new double[SLICES];

    private final double[] sums = new double[SLICES];

    /** Up to 2^26 terms, whose slices' sums a double still holds. */
    @FunctionalInterface
    interface Slicer {
        /** Adds each term's slices to {@code sums}, as {@link ReproducibleSum#slice} does. Returns the largest term's magnitude. */
        double slice(double[] rounders, double[] sums);
    }

    ReproducibleSum() {
        raiseTo(LOWEST);
    }

    /** From a SumOfAll of multigrid.h, which begins at {@code at}. */
    static ReproducibleSum ofDevice(long[] words, int at) {
        ReproducibleSum sum = new ReproducibleSum();
        int raised = (int) words[at];
        sum.raiseTo(LOWEST + raised);
        for (int slice = 0; slice < SLICES; slice++) {
            sum.units[slice] = words[at + raised + SLICES - slice];
        }
        return sum;
    }

    void add(Slicer terms) {
        Arrays.fill(sums, 0);
        int needed = Math.ceilDiv(Math.getExponent(terms.slice(rounders, sums)) + 2, SLICE_BITS) - 1;
        if (needed > highest) {
            raiseTo(needed);
            add(terms);
            return;
        }
        for (int slice = 0; slice < SLICES; slice++) {
            units[slice] += (long) Math.scalb(sums[slice], -SLICE_BITS * (highest - slice));
        }
    }

    static double slice(double[] terms, int count, double[] rounders, double[] sums) {
        double largest = 0;
        double highs = 0;
        double middles = 0;
        double lows = 0;
        for (int i = 0; i < count; i++) {
            double ofHigh = (terms[i] + rounders[0]) - rounders[0];
            double rest = terms[i] - ofHigh;
            double ofMiddle = (rest + rounders[1]) - rounders[1];
            highs += ofHigh;
            middles += ofMiddle;
            lows += ((rest - ofMiddle) + rounders[2]) - rounders[2];
            if (!(Math.abs(terms[i]) <= largest)) {
                largest = Math.max(largest, Math.abs(terms[i]));
            }
        }
        sums[0] += highs;
        sums[1] += middles;
        sums[2] += lows;
        return largest;
    }

    /** Takes in another's terms. That one may lose its lowest slices. */
    void add(ReproducibleSum other) {
        raiseTo(Math.max(highest, other.highest));
        other.raiseTo(highest);
        for (int slice = 0; slice < SLICES; slice++) {
            units[slice] += other.units[slice];
        }
    }

    /** Takes in those of all other ranks. */
    double total(Team team) {
        raiseTo((int) team.max(highest));
        team.reduce(units, Op.SUM);
        return value();
    }

    double value() {
        double value = highest > HIGHEST ? Double.NaN : 0;
        for (int slice = SLICES - 1; slice >= 0; slice--) {
            value += Math.scalb((double) units[slice], SLICE_BITS * (highest - slice));
        }
        return value;
    }

    private void raiseTo(int needed) {
        int by = needed - highest;
        for (int slice = SLICES - 1; slice >= 0; slice--) {
            units[slice] = slice < by ? 0 : units[slice - by];
        }
        highest = needed;
        for (int slice = 0; slice < SLICES; slice++) {
            rounders[slice] = Math.scalb(1.5, 52 + SLICE_BITS * (highest - slice));
        }
    }
}
