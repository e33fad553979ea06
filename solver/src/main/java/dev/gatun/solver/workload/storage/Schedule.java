package dev.gatun.solver.workload.storage;

import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.base.text.Values;
import java.time.Duration;
import java.util.Optional;

/**
 * When a run ends, and when it takes snapshots.
 *
 * @param lastStep it goes no further
 * @param likelySteps where it will probably end, or 0 if that cannot be told
 * @param printInterval steps between snapshots, or 0 if none was given
 * @param time it also ends once it has computed for this long
 * @param isOpenEnded whether the simulation is expected to end it, well before the last step
 */
public record Schedule(
        long lastStep, long likelySteps, long printInterval, Optional<Duration> time, boolean isOpenEnded) {
    private static final int USUAL_SNAPSHOTS = 50;

    /** More than any device takes in a job's time, and short enough for a file's name. */
    private static final long UNBOUNDED_STEPS = 999_999_999_999L;

    public Schedule(long lastStep, long likelySteps, long printInterval, Optional<Duration> time) {
        this(lastStep, likelySteps, printInterval, time, false);
    }

    public static Schedule ofSteps(long steps, long printInterval) {
        return new Schedule(steps, steps, printInterval, Optional.empty());
    }

    public static Schedule ofTime(Duration time, long printInterval) {
        return new Schedule(UNBOUNDED_STEPS, 0, printInterval, Optional.of(time));
    }

    /** A run that ends by the clock counts as a long one. */
    public long expectedSteps() {
        return time.isPresent() ? lastStep : likelySteps;
    }

    /** What is left of it after so much computing. */
    public Schedule after(double seconds) {
        Optional<Duration> left = time.map(span -> span.minusNanos((long) (1e9 * seconds)));
        return new Schedule(lastStep, likelySteps, printInterval, left, isOpenEnded);
    }

    /** The steps between snapshots: as given, or else 1, 2 or 5 times a power of ten. */
    public long snapshotInterval() {
        if (printInterval > 0) {
            return printInterval;
        }
        if (time.isPresent()) {
            throw Failure.badInput("snapshots of a run that ends by the clock need --print-interval");
        }
        long interval = 1;
        for (int i = 0; interval * USUAL_SNAPSHOTS < likelySteps; i++) {
            interval = i % 3 == 1 ? interval / 2 * 5 : interval * 2;
        }
        return interval;
    }

    /** Its keys in the report's {@code problem}. */
    public Values values() {
        return time.map(span -> Values.NONE.with("seconds", span.toMillis() / 1e3))
                .orElseGet(() -> Values.NONE.with("steps", lastStep))
                .with("print_interval", printInterval);
    }
}
