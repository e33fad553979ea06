package dev.gatun.solver.launch.search;

import dev.gatun.solver.diagnosis.evidence.Activity;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.launch.Channel;
import dev.gatun.solver.launch.Inherited;
import dev.gatun.solver.launch.Roles;
import dev.gatun.solver.launch.line.LaunchLine;
import dev.gatun.solver.launch.line.OutputFiles;
import dev.gatun.solver.launch.line.ShownLine;
import dev.gatun.solver.launch.log.IndexedIssue;
import dev.gatun.solver.launch.log.KnownIssues;
import dev.gatun.solver.launch.log.LogReader;
import dev.gatun.solver.launch.standin.Message;
import dev.gatun.solver.launch.standin.Milestone;
import dev.gatun.solver.launch.watch.Observer;
import dev.gatun.solver.rank.job.JobOptions;
import dev.gatun.solver.rank.probe.Secrets;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Runs the user's own program once, and ends it early if it stalls. */
final class ProgramRuns {
    private static final Duration TICK = Duration.ofMillis(100);
    private static final Duration LEAST_STALL = Duration.ofSeconds(3);

    private final JobOptions options;
    private final Secrets secrets;
    private final Duration stall;
    private final Input input = Input.ours();
    private final List<IndexedIssue> issues = KnownIssues.load();

    ProgramRuns(LaunchLine line, JobOptions options, Duration limit) {
        this.options = options;
        secrets = ShownLine.secrets(line, System.getenv(), Roles::text);
        stall = Collections.max(
                List.of(LEAST_STALL, Collections.min(List.of(StandIns.watchdog(options), limit.dividedBy(8)))));
    }

    /** {@code toStart} is how long it may go with no rank seen. */
    Outcome watch(Plan plan, Duration limit, Duration toStart) {
        try (Observer observer = new Observer(plan.line(), stall)) {
            return run(plan, job -> {
                observer.follow(job.pid());
                await(
                        job,
                        () -> observer.isCertainlyStalled()
                                || job.time()
                                                .compareTo(
                                                        observer.hasSeenRanks()
                                                                ? limit
                                                                : Collections.min(List.of(limit, toStart)))
                                        > 0);
                return observer.conclude(job.exitCode(), job.log());
            });
        }
    }

    Outcome time(Plan plan, Duration limit) {
        return run(plan, job -> {
            await(job, () -> job.time().compareTo(limit) > 0);
            return Evidence.NONE.with(job.log());
        });
    }

    private void await(RunningLine job, BooleanSupplier enough) {
        while (job.exitCode().isEmpty() && !enough.getAsBoolean()) {
            var _ = job.next(TICK);
            input.check();
        }
        if (job.exitCode().isPresent()) {
            // Its last words may still be on their way.
            var _ = job.next(Duration.ofMinutes(1));
        }
    }

    private Outcome run(Plan plan, Function<RunningLine, Evidence> follow) {
        try (Engines engines = new Engines()) {
            List<String> words =
                    engines.labelled(OutputFiles.printing(plan.line())).words();
            ProcessBuilder builder =
                    new ProcessBuilder(Inherited.underLimits(plan.limits(), words)).redirectInput(input.redirect());
            plan.exportTo(builder.environment());
            try (RunningLine job = new RunningLine(
                    builder,
                    new Channel<>(Channel.newKey(), Message.class),
                    secrets,
                    new LogReader(secrets::hide, issues),
                    options.common().verbose())) {
                job.tell(input);
                Evidence seen = follow.apply(job);
                // It may have ended since it was judged.
                OptionalInt code =
                        seen.activity().filter(Activity::wasCancelled).isPresent()
                                ? OptionalInt.empty()
                                : job.exitCode();
                return new Outcome(
                        code.orElse(1) == 0 ? Milestone.FINISHED : Milestone.PROGRAM,
                        code,
                        seen.world(),
                        seen.world(),
                        seen.nodes().size(),
                        seen.log().orElseThrow(),
                        job.firstWords(),
                        Optional.empty(),
                        Optional.of(new Outcome.Watched(seen, job.time().toNanos() / 1e9)));
            }
        }
    }
}
