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

/** Takes a solve to its end, in legs that stop at each snapshot, check of convergence and checkpoint. It keeps the clock. */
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
        if (firstStep == 0 && !isOver()) {
            writing(() -> outputs.snapshotIfDue(sweep, 0));
        }
        try (Progress progress = Progress.onErrorStream(convergence.lastStep() - firstStep, (double)
                        convergence.grid().cells())
                .from(firstStep)) {
            team.barrier();
            while (!isOver() && stop.isEmpty()) {
                leg(progress);
            }
        }
    }

    private boolean isOver() {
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
        writing(() -> outputs.snapshotIfDue(sweep, position.step()));
        safety.ifPresent(kept -> {
            stop = kept.lookout().afterLeg(position.step() - from, computeNanos, System.nanoTime() - start);
            if (stop.isPresent() || position.step() == checkpoint) {
                kept.lookout()
                        .saved(writing(() -> {
                                    outputs.publish();
                                    kept.checkpoints().save(sweep, kept.start(), position);
                                })
                                / 1e9);
            }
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

    /** Writes what a finished solve leaves. It tries every file, and returns the failures. */
    List<Team.AgreedFailure> finish() {
        List<Runnable> work = new ArrayList<>();
        if (stop.isEmpty()) {
            // The checkpoint first: with it, anything that fails later costs only a --resume.
            safety.ifPresent(kept -> work.add(() -> kept.checkpoints().save(sweep, kept.start(), position)));
            work.addAll(outputs.finishers(sweep, position.step()));
        }
        List<Team.AgreedFailure> failures = new ArrayList<>();
        for (Runnable file : work) {
            try {
                writing(file);
            } catch (Team.AgreedFailure failure) {
                failures.add(failure);
            }
        }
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
