package dev.gatun.solver.launch.watch;

import dev.gatun.os.Child;
import dev.gatun.os.Libc;
import dev.gatun.solver.base.text.Console;
import dev.gatun.solver.base.text.ExitCode;
import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.base.text.Shell;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Linking;
import dev.gatun.solver.diagnosis.evidence.Log;
import dev.gatun.solver.diagnosis.evidence.Signal;
import dev.gatun.solver.diagnosis.faults.Diagnosis;
import dev.gatun.solver.diagnosis.faults.program.JobStalled;
import dev.gatun.solver.diagnosis.faults.program.ProgramError;
import dev.gatun.solver.diagnosis.report.FindingRows;
import dev.gatun.solver.diagnosis.report.PlainText;
import dev.gatun.solver.diagnosis.report.Report;
import dev.gatun.solver.diagnosis.report.Row;
import dev.gatun.solver.diagnosis.report.StackRows;
import dev.gatun.solver.launch.Inherited;
import dev.gatun.solver.launch.Roles;
import dev.gatun.solver.launch.line.LaunchLine;
import dev.gatun.solver.launch.line.Requests;
import dev.gatun.solver.launch.line.ShownLine;
import dev.gatun.solver.launch.log.IndexedIssue;
import dev.gatun.solver.launch.log.KnownIssues;
import dev.gatun.solver.launch.log.LogReader;
import dev.gatun.solver.rank.probe.Secrets;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One run of the user's line, with agents beside it. */
final class WatchedJob {
    private static final Duration TICK = Duration.ofMillis(100);
    private static final Duration LAST_LOOK = Duration.ofMillis(800);
    private static final Duration TIME_TO_END = Duration.ofSeconds(10);

    /** A job that outlives a signal by so long has handled it, and goes on. */
    private static final Duration HANDLED = Duration.ofSeconds(45);

    private static final Duration FIRST_KEPT = Duration.ofMinutes(1);
    private static final Duration SELDOM_KEPT = Duration.ofMinutes(20);

    private final Console console;
    private final Optional<LaunchLine> line;
    private final Agents agents;
    private final Lookout lookout;
    private final Set<String> ignored;
    private final LogReader output;
    private volatile OptionalLong cancelledAt = OptionalLong.empty();
    private volatile boolean endedByUs;
    private volatile boolean ended;
    private volatile List<ProcessHandle> stalled = List.of();
    private long endedAt;

    /** {@code line} is the {@code words} taken apart, if they could be. */
    WatchedJob(
            Console console,
            List<String> words,
            Optional<LaunchLine> line,
            Agents agents,
            Lookout lookout,
            Set<String> ignored) {
        this.console = console;
        this.line = line;
        this.agents = agents;
        this.lookout = lookout;
        this.ignored = ignored;
        output = new LogReader(
                line.map(own -> ShownLine.secrets(own, System.getenv(), Roles::text))
                        .orElseGet(() -> new Secrets(
                                words.subList(1, words.size()), System.getenv().entrySet()))::hide,
                knownIssues(console));
    }

    /** A site's faulty file must not keep the job from running. */
    private static List<IndexedIssue> knownIssues(Console console) {
        try {
            return KnownIssues.load();
        } catch (Failure failure) {
            console.warn(failure.getMessage() + "; no known issue is looked for");
            return List.of();
        }
    }

    /** Gives its exit code. {@code keep} gets a report now and then, in case we are killed with the job. */
    int run(PassThrough streams, List<String> words, boolean endOnStall, Optional<Consumer<Report>> keep) {
        SignalRelay signals = SignalRelay.open(this::beforeEnding);
        Child launcher = streams.start(words, Optional.of(output), agents::awaitFirst);
        signals.relayTo(launcher);
        // From here on the job runs, whatever befalls us.
        try {
            Follower.start(launcher.pid(), agents, lookout);
            Thread.ofPlatform()
                    .daemon()
                    .uncaughtExceptionHandler((_, e) -> lookout.lose("stalls: " + e))
                    .start(() -> awaitStalls(launcher, endOnStall));
            keep.ifPresent(own -> Thread.ofPlatform()
                    .daemon()
                    .uncaughtExceptionHandler((_, _) -> {})
                    .start(() -> keepReports(words, own)));
        } catch (OutOfMemoryError _) {
            lookout.lose("stalls, and the other nodes: Gatun could start no thread");
        }
        int code = launcher.await();
        endedAt = System.nanoTime();
        signals.dismissWitnesses();
        synchronized (this) {
            ended = true;
        }
        endTheRest();
        streams.drain();
        return endedByUs ? ExitCode.DEPLOYMENT_FAULT.number() : code;
    }

    private void keepReports(List<String> words, Consumer<Report> keep) {
        for (long pause = FIRST_KEPT.toNanos(); !ended; pause = Math.min(2 * pause, SELDOM_KEPT.toNanos())) {
            LockSupport.parkNanos(pause);
            synchronized (this) {
                if (!ended) {
                    keep.accept(report(words, lookout.soFar(lookout.stallSeconds), Optional.empty()));
                }
            }
        }
    }

    /** A script that has been ended leaves its launcher running. */
    private void endTheRest() {
        stalled.forEach(ProcessHandle::destroy);
        for (long start = System.nanoTime();
                System.nanoTime() - start < TIME_TO_END.toNanos()
                        && stalled.stream()
                                .anyMatch(process -> process.info().command().isPresent() && process.isAlive()); ) {
            LockSupport.parkNanos(TICK.toNanos());
        }
        stalled.forEach(ProcessHandle::destroyForcibly);
    }

    private void beforeEnding(boolean mayWait) {
        if (cancelledAt.isEmpty()) {
            agents.show();
            for (long start = System.nanoTime();
                    mayWait
                            && lookout.hasRanks()
                            && !lookout.hasAllStacks()
                            && System.nanoTime() - start < LAST_LOOK.toNanos(); ) {
                LockSupport.parkNanos(TICK.toNanos() / 5);
            }
            var _ = lookout.newStall();
            cancelledAt = OptionalLong.of(System.nanoTime());
        }
    }

    private void awaitStalls(Child launcher, boolean endOnStall) {
        while (!ended && !endedByUs) {
            if (System.nanoTime() - cancelledAt.orElseGet(System::nanoTime) > HANDLED.toNanos()) {
                cancelledAt = OptionalLong.empty();
            }
            if (cancelledAt.isEmpty() && lookout.newStall().isPresent()) {
                announce();
            }
            if (cancelledAt.isEmpty() && endOnStall && lookout.isCertainlyStalled() && !ended) {
                stalled = ProcessHandle.of(launcher.pid()).stream()
                        .flatMap(ProcessHandle::descendants)
                        .toList();
                cancelledAt = OptionalLong.of(System.nanoTime());
                endedByUs = true;
                output.ignoreFurtherDeaths();
                console.warn("ending the job, as --end-on-stall asks");
                var _ = Libc.signal(launcher.pid(), Signal.TERM.number);
                LockSupport.parkNanos(TIME_TO_END.toNanos());
                var _ = !ended && Libc.signal(launcher.pid(), Signal.KILL.number);
            }
            LockSupport.parkNanos(5 * TICK.toNanos());
        }
    }

    private void announce() {
        Evidence job = lookout.soFar(0).with(output.log());
        Diagnosis diagnosis = new Diagnosis(job);
        List<Row> rows = Stream.of(JobStalled.class, ProgramError.class)
                .flatMap(kind -> diagnosis.found(kind).stream())
                .filter(found -> !ignored.contains(found.fault().id()))
                .flatMap(found -> FindingRows.of(diagnosis.finding(found)).stream())
                .toList();
        if (!rows.isEmpty()) {
            console.log(new PlainText(Stream.of(
                            List.of(Row.sentence("gatun: at " + Instant.now().truncatedTo(ChronoUnit.SECONDS) + ":")),
                            rows,
                            StackRows.of(job.activity().orElseThrow().stacks()))
                    .flatMap(List::stream)
                    .toList()));
        }
    }

    Report report(List<String> words, int exitCode) {
        Log log = output.log();
        Evidence job = lookout.atEnd(
                exitCode, cancelledAt.isPresent() || log.lastWords().wasCancelled(), cancelledAt.orElse(endedAt));
        boolean contained = line.flatMap(own -> own.runtime(System.getenv())).isPresent();
        return report(words, lookout.withLog(job, log, contained), Optional.of(exitCode));
    }

    private Report report(List<String> words, Evidence seen, Optional<Integer> exitCode) {
        Evidence job = line.isEmpty()
                ? seen
                : seen.with(Requests.of(line.get(), System.getenv(), Inherited.family(line.get())));
        String first = Secrets.masked(words.getFirst());
        return Report.of(job, Report.Halo.NONE, new Diagnosis(job).verdict(ignored))
                .with(new Report.Launched(
                        line.map(ShownLine::of)
                                .orElse(Shell.word(first) + (words.size() > 1 ? " " + Secrets.HIDDEN : "")),
                        line.map(own -> own.program().name()).orElse(first),
                        job.program().flatMap(Linking::mpi),
                        List.of(),
                        List.of(),
                        exitCode,
                        exitCode.isPresent()
                                ? Optional.empty()
                                : Optional.of("the job was still running when this was written")));
    }
}
