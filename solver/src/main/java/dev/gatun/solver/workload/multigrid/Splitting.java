package dev.gatun.solver.workload.multigrid;

import dev.gatun.solver.rank.grid.Fingerprint;

/**
 * Chooses a level's coarse points, as De Sterck, Yang and Heys's PMIS does. A point depends on its strong links. It is fine if it depends on a coarse point of
 * a higher priority, and else coarse. That rule has one outcome, in whatever order the points are tried.
 *
 * @param thresholds the least that each point's strong links have
 * @param numbers a coarse point's place on the next level, or {@link #FINE}
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Splitting(SparseRows links, double[] thresholds, double[] priorities, double[] numbers) {
    /** A link is strong if it has this share of its point's strongest. */
    static final double STRENGTH = 0.25;

    static final int FINE = -1;
    private static final int UNDECIDED = -2;

    /** Above any count of links. */
    private static final double GROUND_PRIORITY = 0x1p32;

    /** Finds a point's threshold, and returns its {@link Stencil#SCALE}. */
    double weigh(int point) {
        double strongest = Double.MIN_NORMAL;
        double sum = 0;
        for (int at = links.start(point); at < links.end(point); at++) {
            double link = links.values()[at];
            strongest = link > strongest ? link : strongest;
            sum += link > 0 ? link : 0;
        }
        thresholds[point] = STRENGTH * strongest;
        return sum > 0 ? 1 / sum : 0;
    }

    /** A priority is the count of the points that depend on this one, and a fraction that the seed's hash gives. */
    void prioritise(int point, double seed) {
        int dependents = 0;
        for (int at = links.start(point); at < links.end(point); at++) {
            int other = links.columns()[at];
            dependents += other != Points.GROUND && links.values()[at] >= thresholds[other] ? 1 : 0;
        }
        double fraction = (double) (Fingerprint.term(Double.doubleToRawLongBits(seed), 1) >>> 11) * 0x1p-53;
        priorities[point] = point == Points.GROUND ? GROUND_PRIORITY : dependents + fraction;
        numbers[point] = point == Points.GROUND ? Points.GROUND : UNDECIDED;
    }

    /** False while it must wait for another point. A coarse one has the number 0 for now. */
    boolean decide(int point) {
        if (numbers[point] != UNDECIDED) {
            return true;
        }
        boolean waits = false;
        for (int at = links.start(point); at < links.end(point); at++) {
            int other = links.columns()[at];
            if (isStrong(point, at) && priorities[other] > priorities[point]) {
                // Read once, since another thread may be deciding it.
                double number = numbers[other];
                if (number >= 0) {
                    numbers[point] = FINE;
                    return true;
                }
                waits |= number == UNDECIDED;
            }
        }
        if (!waits) {
            numbers[point] = 0;
        }
        return !waits;
    }

    boolean isStrong(int point, int link) {
        return links.values()[link] >= thresholds[point];
    }

    boolean isCoarse(int point) {
        return numbers[point] >= 0;
    }

    int number(int point) {
        return (int) numbers[point];
    }
}
