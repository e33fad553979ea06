package dev.gatun.solver.run;

import java.time.Instant;
import java.util.Optional;

/** Cuts a run into legs short enough to heed a signal or a deadline, and has all ranks stop after the same one. */
final class Lookout {
    /** Open MPI's mpirun follows SIGTERM with SIGKILL after a second. */
    private static final double LEG_SECONDS = 0.1;

    private static final int MAX_GROWTH = 8;

    private final Team team;
    private final Optional<Deadline> deadline;
    private final long checkpointBytes;
    private final int depth;
    private long legSteps;
    private double snapshotSeconds;
    private Optional<Double> saveSeconds = Optional.empty();

    Lookout(Team team, Optional<Deadline> deadline, long checkpointBytes, int depth) {
        this.team = team;
        this.deadline = deadline;
        this.checkpointBytes = checkpointBytes;
        this.depth = depth;
        legSteps = depth;
    }

    /** A whole number of passes. */
    long legSteps() {
        return legSteps;
    }

    void saved(double seconds) {
        saveSeconds = Optional.of(seconds);
    }

    void tookSnapshot(double seconds) {
        snapshotSeconds = Math.max(snapshotSeconds, seconds);
    }

    /** Whether to stop, now that a leg has taken so long. A snapshot that is due is then left to the resumed run. */
    Optional<Stop> afterLeg(long steps, long computeNanos, boolean snapshotIsDue) {
        double stepSeconds = Math.max(1, team.max(computeNanos)) / 1e9 / steps;
        legSteps = Math.clamp((long) (LEG_SECONDS / stepSeconds) / depth, 1, MAX_GROWTH * legSteps / depth) * depth;
        double nextSeconds = legSteps * stepSeconds + (snapshotIsDue ? snapshotSeconds : 0);
        // One clock decides.
        boolean late = team.isRoot()
                && deadline.filter(end -> end.isNear(Instant.now(), nextSeconds, saveSeconds, checkpointBytes))
                        .isPresent();
        return team.firstOf(
                StopSignals.received().or(() -> Optional.of(Stop.TIME_LIMIT).filter(_ -> late)), Stop.class);
    }
}
