package dev.gatun.solver.driver;

import dev.gatun.solver.storage.Schedule;

/** How far a run has come, in steps or by the clock. */
final class Progress implements AutoCloseable {
    private final ProgressLine line;
    private final Schedule schedule;
    private final long firstStep;
    private final Simulation.Work work;

    /** A resumed run's steps count on from {@code firstStep}. */
    Progress(ProgressLine line, Schedule schedule, long firstStep, Simulation.Work work) {
        this.line = line;
        this.schedule = schedule;
        this.firstStep = firstStep;
        this.work = work;
    }

    static Progress onErrorStream(Schedule schedule, long firstStep, Simulation.Work work) {
        return new Progress(ProgressLine.onErrorStream(), schedule, firstStep, work);
    }

    void update(long done, double seconds) {
        if (line.isDue(seconds) && fraction(done, seconds) < 1) {
            line.show(
                    seconds,
                    fraction(done, seconds),
                    "step " + (firstStep + done)
                            + (schedule.time().isPresent()
                                    ? ""
                                    : schedule.isOpenEnded() ? " of about " + end(done) : " of " + end(done)),
                    work.merit(done, seconds).toString());
        }
    }

    private double fraction(long done, double seconds) {
        return schedule.time()
                .map(time -> 1e3 * seconds / time.toMillis())
                .orElse((double) done / Math.max(1, end(done) - firstStep));
    }

    /** A run that outlasts its likely steps is given a tenth more. */
    private long end(long done) {
        long step = firstStep + done;
        long likely = step < schedule.likelySteps() ? schedule.likelySteps() : step + 1 + step / 10;
        return schedule.isOpenEnded() ? likely : schedule.lastStep();
    }

    @Override
    public void close() {
        line.close();
    }
}
