package dev.gatun.solver.run;

import dev.gatun.os.Nvtx;
import dev.gatun.solver.problem.Convergence;
import dev.gatun.solver.problem.Start;
import dev.gatun.solver.report.Report;
import dev.gatun.solver.sweep.Sweep;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Takes a solve to its end, in legs that stop at each snapshot, check of convergence and checkpoint. It keeps the
 * clock.
 */
final class Course {
    /** What a run with {@code --checkpoint} has. */
    record Safety(Checkpoints checkpoints, Lookout lookout, Start start) {}

    private static final Nvtx OUTPUT = new Nvtx("output");

    private final Team team;
    private final Sweep sweep;
    private final Stepper stepper;
    private final Convergence convergence;
    private final Outputs outputs;
    private final Optional<Safety> safety;
    private final long firstStep;
    private final List<Team.AgreedFailure> failures = new ArrayList<>();
    private Position position;
    private Optional<Stop> stop = Optional.empty();
    private long solveNanos;
    private long outputNanos;

    Course(
            Team team,
            Sweep sweep,
            Stepper stepper,
            Convergence convergence,
            Outputs outputs,
            Optional<Safety> safety,
            Position from) {
        this.team = team;
        this.sweep = sweep;
        this.stepper = stepper;
        this.convergence = convergence;
        this.outputs = outputs;
        this.safety = safety;
        firstStep = from.step();
        position = new Position(firstStep, from.change().filter(_ -> convergence.checksAt(firstStep)));
    }

    void run() {
        if (!isOver()) {
            record(false);
        }
        try (Progress progress = Progress.onErrorStream(convergence.lastStep() - firstStep, (double)
                        convergence.grid().cells())
                .from(firstStep)) {
            team.barrier();
            while (!isOver() && stop.isEmpty() && failures.isEmpty()) {
                leg(progress);
            }
        }
        if (failures.isEmpty()) {
            finish();
        }
    }

    boolean isOver() {
        return position.step() == convergence.lastStep() || convergence.isReached(position.change());
    }

    private void leg(Progress progress) {
        long from = position.step();
        long checkpoint =
                safety.map(kept -> kept.checkpoints().nextDue(position)).orElse(Long.MAX_VALUE);
        long to = Math.min(
                Math.min(convergence.lastStep(), convergence.nextCheck(from)),
                Math.min(outputs.nextSnapshot(position), checkpoint));
        long start = System.nanoTime();
        advance(
                Math.min(
                        to - from, safety.map(kept -> kept.lookout().legSteps()).orElse(Long.MAX_VALUE)),
                progress);
        long computeNanos = System.nanoTime() - start;
        solveNanos += computeNanos;
        if (isOver()) {
            return;
        }
        stop = safety.flatMap(
                kept -> kept.lookout().afterLeg(position.step() - from, computeNanos, outputs.isDue(position.step())));
        if (stop.isEmpty()) {
            record(position.step() == checkpoint);
        }
    }

    /** A snapshot that fails ends the run, but not before the work so far is safe. */
    private void record(boolean withCheckpoint) {
        try {
            if (outputs.isDue(position.step())) {
                long nanos = writing(() -> outputs.snapshot(sweep, position.step()));
                safety.ifPresent(kept -> kept.lookout().tookSnapshot(nanos / 1e9));
            }
            if (withCheckpoint) {
                writing(outputs::publish);
            }
        } catch (Team.AgreedFailure failure) {
            failures.add(failure);
        }
        if (withCheckpoint || !failures.isEmpty()) {
            save();
        }
    }

    private void save() {
        safety.ifPresent(kept -> {
            long start = System.nanoTime();
            attempt(() -> kept.checkpoints().save(sweep, kept.start(), position));
            kept.lookout().saved((System.nanoTime() - start) / 1e9);
        });
    }

    private void advance(long steps, Progress progress) {
        long before = position.step() - firstStep;
        long start = System.nanoTime();
        boolean checks = convergence.checksAt(position.step() + steps);
        stepper.advance(checks ? steps - 1 : steps, done -> {
            if (team.isRoot()) {
                progress.update(before + done, (solveNanos + outputNanos + System.nanoTime() - start) / 1e9);
            }
        });
        Optional<Double> change = Optional.empty();
        if (checks) {
            // After a pass of one step, the other copy holds the step before.
            stepper.advance(1, _ -> {});
            change =
                    Arrays.stream(team.allValues(sweep.largestChange())).boxed().max(Double::compare);
        }
        position = new Position(position.step() + steps, change);
    }

    /** The checkpoint comes first: with it, anything that fails later costs only a --resume. Every file is tried. */
    private void finish() {
        save();
        (stop.isPresent() ? List.<Runnable>of(outputs::publish) : outputs.finishers(sweep, position.step()))
                .forEach(this::attempt);
    }

    private void attempt(Runnable file) {
        try {
            writing(file);
        } catch (Team.AgreedFailure failure) {
            failures.add(failure);
        }
    }

    /** The writes that failed. */
    List<Team.AgreedFailure> failures() {
        return failures;
    }

    private long writing(Runnable work) {
        long start = System.nanoTime();
        OUTPUT.enter();
        try {
            work.run();
        } finally {
            OUTPUT.leave();
        }
        long nanos = System.nanoTime() - start;
        outputNanos += nanos;
        return nanos;
    }

    Position position() {
        return position;
    }

    Optional<Stop> stop() {
        return stop;
    }

    Report.Timing timing() {
        double seconds = team.max(solveNanos) / 1e9;
        double haloSeconds = team.size() == 1 ? 0 : team.sum(stepper.haloNanos()) / 1e9 / team.size();
        double glups =
                seconds > 0 ? (double) convergence.grid().cells() * (position.step() - firstStep) / seconds / 1e9 : 0;
        return new Report.Timing(
                seconds,
                seconds - haloSeconds,
                haloSeconds,
                glups,
                team.size() == 1 ? 0 : stepper.passes(),
                Optional.of(team.max(outputNanos) / 1e9));
    }
}
