package dev.gatun.solver.problem;

import java.util.Optional;

/**
 * What to solve.
 *
 * @param plate empty if the user gives the field
 * @param printInterval steps between snapshots, or 0 if none was given
 */
public record Problem(Optional<Plate> plate, long steps, long printInterval) {
    private static final int USUAL_SNAPSHOTS = 50;

    /** The steps between snapshots: as given, or else 1, 2 or 5 times a power of ten. */
    public long snapshotInterval(long likelySteps) {
        if (printInterval > 0) {
            return printInterval;
        }
        long interval = 1;
        for (int i = 0; interval * USUAL_SNAPSHOTS < likelySteps; i++) {
            interval = i % 3 == 1 ? interval / 2 * 5 : interval * 2;
        }
        return interval;
    }
}
