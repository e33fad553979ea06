package dev.gatun.solver.workload.multigrid;

/** The rows of the matrices that lead from an algebraic level to the next. The ground is a coarse point like any other, so every row of weights adds up to 1. */
final class Interpolation {
    /** A weight under this share of its row's largest is dropped, which keeps coarse levels sparse. */
    static final double LEAST_WEIGHT = 0.2;

    private Interpolation() {}

    /** A fine point's links to the coarse points that it depends on. */
    static void direct(Splitting split, int point, RowBuilder row) {
        SparseRows links = split.links();
        for (int at = links.start(point); at < links.end(point) && !split.isCoarse(point); at++) {
            int other = links.columns()[at];
            if (split.isStrong(point, at) && split.isCoarse(other)) {
                row.add(split.number(other), links.values()[at]);
            }
        }
    }

    /** A fine point takes from coarse ones by its conductance to them: along a strong link, or that and a direct one in series. This is the "extended+i" rule. */
    static void weights(Splitting split, SparseRows direct, int point, RowBuilder row) {
        if (split.isCoarse(point)) {
            row.add(split.number(point), 1);
            return;
        }
        SparseRows links = split.links();
        for (int at = links.start(point); at < links.end(point); at++) {
            if (!split.isStrong(point, at)) {
                continue;
            }
            int other = links.columns()[at];
            double link = links.values()[at];
            if (split.isCoarse(other)) {
                row.add(split.number(other), link);
            } else {
                double all = link;
                for (int next = direct.start(other); next < direct.end(other); next++) {
                    all += direct.values()[next];
                }
                addTimes(direct, other, link / all, -1, row);
            }
        }
        row.normalise(LEAST_WEIGHT);
    }

    /** A coarse point's column of weights. They are all within two links of its {@code origin}, by way of a point that takes from it directly. */
    static void transposed(
            SparseRows links, SparseRows direct, SparseRows weights, int origin, int coarse, RowBuilder row) {
        row.set(origin, 1);
        for (int at = links.start(origin); at < links.end(origin); at++) {
            int near = links.columns()[at];
            if (direct.find(near, coarse) >= 0) {
                take(weights, near, coarse, row);
                for (int next = links.start(near); next < links.end(near); next++) {
                    take(weights, links.columns()[next], coarse, row);
                }
            }
        }
    }

    private static void take(SparseRows weights, int point, int coarse, RowBuilder row) {
        int at = weights.find(point, coarse);
        if (at >= 0) {
            row.set(point, weights.values()[at]);
        }
    }

    /** The heat that a coarse point gathers from a degree at each other one. */
    static void coarseLinks(SparseRows links, SparseRows weights, SparseRows restriction, int coarse, RowBuilder row) {
        for (int at = restriction.start(coarse); at < restriction.end(coarse); at++) {
            addInflow(links, weights, restriction.columns()[at], restriction.values()[at], coarse, row);
        }
    }

    private static void addInflow(
            SparseRows links, SparseRows weights, int point, double share, int coarse, RowBuilder row) {
        double all = 0;
        for (int at = links.start(point); at < links.end(point); at++) {
            double link = share * links.values()[at];
            all += link;
            addTimes(weights, links.columns()[at], link, coarse, row);
        }
        addTimes(weights, point, -all, coarse, row);
    }

    private static void addTimes(SparseRows from, int point, double factor, int skipped, RowBuilder row) {
        for (int at = from.start(point); at < from.end(point); at++) {
            if (from.columns()[at] != skipped) {
                row.add(from.columns()[at], factor * from.values()[at]);
            }
        }
    }
}
