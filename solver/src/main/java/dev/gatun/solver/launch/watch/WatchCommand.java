package dev.gatun.solver.launch.watch;

import dev.gatun.mpi.Launch;
import dev.gatun.os.Child;
import dev.gatun.solver.base.files.AtomicFile;
import dev.gatun.solver.base.host.Host;
import dev.gatun.solver.base.text.Console;
import dev.gatun.solver.base.text.ExitCode;
import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.base.text.Json;
import dev.gatun.solver.diagnosis.evidence.Stack;
import dev.gatun.solver.diagnosis.report.PlainText;
import dev.gatun.solver.diagnosis.report.Report;
import dev.gatun.solver.diagnosis.report.Section;
import dev.gatun.solver.launch.Channel;
import dev.gatun.solver.launch.LineOptions;
import dev.gatun.solver.launch.agent.NodeView;
import dev.gatun.solver.launch.agent.Orders;
import dev.gatun.solver.launch.line.LaunchLine;
import dev.gatun.solver.rank.job.FindingOptions;
import dev.gatun.solver.rank.job.Help;
import dev.gatun.solver.rank.job.Job;
import dev.gatun.solver.rank.job.ReportOptions;
import dev.gatun.solver.rank.job.Subcommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs the user's line as it was typed, and looks from beside it. */
public final class WatchCommand implements Subcommand {

    @Option(
            names = "--stall",
            paramLabel = "TIME",
            description = "Say so when no rank has made progress for this long. Default: 5m.")
    private Duration stall = Duration.ofMinutes(5);

    @Option(names = "--end-on-stall", description = "End a job that has certainly stalled, with exit code 3.")
    private boolean endOnStall;

    @Option(
            names = "--logs",
            paramLabel = "FOLDER",
            description = "Keep there what the agents gathered, as JSON lines.")
    private Optional<Path> logs = Optional.empty();

    @Mixin
    private ReportOptions report = new ReportOptions();

    @Mixin
    private FindingOptions options = new FindingOptions();

    @Mixin
    private LineOptions line = new LineOptions();

    @Override
    public Help help() {
        return new Help(
                "Runs your own program, and says where its time went, which transports it got, and the rank, function and line of a hang or a crash.",
                "Its input, output, signals and exit code pass through. The report goes to standard error.",
                """
                Example:
                  gatun watch --report watch.json -- srun -N2 ./solver in.dat
                """);
    }

    @Override
    public ExitCode run(Launch launch) {
        // Inside a launcher, every task must still run its line.
        return Job.runOnce(Launch.of(Map.of()), console -> {
            // Its exit code is the job's, which is none of ours.
            Runtime.getRuntime().halt(launch.rank() == 0 ? watch(console) : runUnwatched());
            return ExitCode.DONE;
        });
    }

    /** Only the first task has an agent and writes the report. */
    private int runUnwatched() {
        PassThrough streams = new PassThrough();
        SignalRelay signals = SignalRelay.open(_ -> {});
        Child child = streams.start(line.asTyped(), Optional.empty(), () -> {});
        signals.relayTo(child);
        int code = child.await();
        signals.dismissWitnesses();
        return code;
    }

    private int watch(Console console) {
        PassThrough streams = new PassThrough();
        List<String> words = line.asTyped();
        line.requireDistinctFrom(report.target().files());
        report.target().checkWritable();
        Optional<LaunchLine> parsed = line.guess();
        Lookout lookout = new Lookout(stall);
        Orders orders = new Orders(
                Channel.newKey(),
                Orders.Scope.CHILDREN,
                "",
                line.program().or(() -> parsed.map(own -> own.program().name())),
                line.namesProgram(),
                stall.toMillis() / 5e3);
        Agents agents = new Agents(orders, lookout, keeper(lookout));
        try {
            agents.startBefore(parsed);

            WatchedJob job = new WatchedJob(console, words, parsed, agents, lookout, options.ignored());
            return conclude(
                    console,
                    agents,
                    job,
                    words,
                    job.run(
                            streams,
                            words,
                            endOnStall,
                            report.target().files().isEmpty() ? Optional.empty() : Optional.of(report.target()::keep)));
        } finally {
            agents.close();
            streams.handOver();
        }
    }

    private Consumer<NodeView> keeper(Lookout lookout) {
        if (logs.isEmpty()) {
            return _ -> {};
        }
        Path file = logs.get()
                .resolve("gatun-agents-" + Host.name() + "-"
                        + ProcessHandle.current().pid() + ".jsonl");
        var _ = logs.get().toFile().mkdirs();
        new AtomicFile(file).checkWritable();
        Map<String, List<Stack>> stacks = new ConcurrentHashMap<>();
        return view -> {
            try {
                // A look that found nothing new would only fill the disk.
                if (view.isLast()
                        || !view.ranks().isEmpty()
                        || !view.lives().isEmpty()
                        || (!view.stacks().isEmpty()
                                && !view.stacks().equals(stacks.put(view.agent(), view.stacks())))) {
                    Files.writeString(
                            file, Json.write(view) + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
                }
            } catch (IOException e) {
                lookout.lose("the rest of " + file + ", which could not be written: " + Failure.reason(e));
            }
        };
    }

    private int conclude(Console console, Agents agents, WatchedJob job, List<String> words, int code) {
        try {
            agents.close();
            Report found = job.report(words, code);
            console.log(PlainText.ofSections(Section.of(found)));
            report.target().deliver(console, found, List.of());
            return code == 0 && options.strict()
                    ? options.exitCode(found.findings()).number()
                    : code;
        } catch (RuntimeException | Error e) {
            console.error("no report could be made: " + (e instanceof Failure ? e.getMessage() : e));
            return code;
        }
    }
}
