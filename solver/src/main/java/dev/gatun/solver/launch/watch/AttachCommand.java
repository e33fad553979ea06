package dev.gatun.solver.launch.watch;

import dev.gatun.mpi.Launch;
import dev.gatun.solver.base.host.Host;
import dev.gatun.solver.base.text.ExitCode;
import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Linking;
import dev.gatun.solver.diagnosis.faults.Diagnosis;
import dev.gatun.solver.diagnosis.report.PlainText;
import dev.gatun.solver.diagnosis.report.Report;
import dev.gatun.solver.diagnosis.report.Section;
import dev.gatun.solver.launch.Channel;
import dev.gatun.solver.launch.agent.Orders;
import dev.gatun.solver.launch.agent.Proc;
import dev.gatun.solver.launch.scheduler.SlurmJob;
import dev.gatun.solver.rank.job.FindingOptions;
import dev.gatun.solver.rank.job.Help;
import dev.gatun.solver.rank.job.Job;
import dev.gatun.solver.rank.job.ReportOptions;
import dev.gatun.solver.rank.job.Subcommand;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Looks at a job that is already running, and leaves it running. */
public final class AttachCommand implements Subcommand {
    private static final Duration TICK = Duration.ofMillis(50);
    private static final Duration TIME_TO_FIND = Duration.ofSeconds(20);
    private static final Duration LAST_LOOK = Duration.ofSeconds(2);

    @Parameters(
            arity = "0..1",
            paramLabel = "JOBID",
            description = "A job of yours in Slurm, or one step, as in 1234.0.")
    private Optional<String> job = Optional.empty();

    @Option(names = "--pid", paramLabel = "PID", description = "A launcher or a program on this node.")
    private Optional<Long> pid = Optional.empty();

    @Option(names = "--for", paramLabel = "TIME", description = "How long to look. Default: 10s.")
    private Duration window = Duration.ofSeconds(10);

    @Option(names = "--program", paramLabel = "NAME", description = "Which of a rank's processes is the rank.")
    private Optional<String> program = Optional.empty();

    @Mixin
    private ReportOptions report = new ReportOptions();

    @Mixin
    private FindingOptions options = new FindingOptions();

    @Override
    public Help help() {
        return new Help(
                "Says where a running job's ranks are, where their time goes, and whether it has stalled. The job goes on.",
                "",
                """
                Examples:
                  gatun attach 1234
                  gatun attach --pid 5678 --for 1m

                Exit code 3 means that it found an error.
                """);
    }

    @Override
    public void validate() {
        if (job.isPresent() == pid.isPresent()) {
            throw Failure.badInput("give either a job's id or --pid");
        }
        if (!job.orElse("0").matches("\\d{1,10}([_+]\\d{1,10})?(\\.\\d{1,10})?")) {
            throw Failure.badInput(Text.quoted(job.orElseThrow())
                    + " is no job's id, such as 1234, 1234_7 or 1234.0; squeue --me lists yours");
        }
    }

    @Override
    public ExitCode run(Launch launch) {
        return Job.runOnce(launch, console -> {
            report.target().checkWritable();
            double seconds = window.toMillis() / 1e3;
            Lookout lookout = new Lookout(window);
            String name = job.map(id -> "job " + id).orElseGet(() -> "process " + pid.orElseThrow());
            Optional<String> named = program.or(
                    () -> pid.flatMap(own -> Proc.of(own).words().stream().findFirst()));
            Evidence looked;
            try (Agents agents = new Agents(
                    new Orders(
                            Channel.newKey(),
                            Orders.Scope.PROCESS,
                            "",
                            named,
                            program.isPresent(),
                            Math.min(0.5, seconds / 10)),
                    lookout,
                    _ -> {})) {
                pid.ifPresentOrElse(own -> here(own, agents, lookout), () -> inSlurm(job.orElseThrow(), agents));
                await(TIME_TO_FIND, () -> lookout.hasRanks() || lookout.foundNone() || agents.areAllGone());
                if (!lookout.hasRanks()) {
                    throw Failure.badInput("found no rank in " + name
                            + lookout.soFar(0).activity().orElseThrow().lost().stream()
                                    .map(why -> "; not seen: " + why)
                                    .collect(Collectors.joining()));
                }
                await(window, agents::areAllGone);
                agents.show();
                await(LAST_LOOK, () -> lookout.hasAllStacks() || agents.areAllGone());
                // The first look only gives something to compare with.
                looked = lookout.soFar(Math.max(0.6 * seconds, seconds - 3));
            }
            // The agents have sent their last usage as they left.
            Evidence seen = lookout.withUsage(looked);
            Report found = Report.of(seen, Report.Halo.NONE, new Diagnosis(seen).verdict(options.ignored()))
                    .with(new Report.Launched(
                            name,
                            seen.program()
                                    .map(Linking::name)
                                    .or(() -> seen.ranks().getFirst().program().map(Linking::name))
                                    .orElse(name),
                            seen.program().flatMap(Linking::mpi),
                            List.of(),
                            List.of(),
                            Optional.empty(),
                            Optional.of("looked at " + name + " for " + Text.duration(seconds)
                                    + (seen.isStalled()
                                            ? ""
                                            : "; "
                                                    + (seen.activity()
                                                                    .orElseThrow()
                                                                    .stacks()
                                                                    .isEmpty()
                                                            ? "it has ended"
                                                            : "no stall lasted that long")))));
            report.target().deliver(console, found, List.of(PlainText.ofSections(Section.of(found))));
            return options.exitCode(found.findings());
        });
    }

    private static void await(Duration limit, BooleanSupplier done) {
        for (long start = System.nanoTime(); !done.getAsBoolean() && System.nanoTime() - start < limit.toNanos(); ) {
            LockSupport.parkNanos(TICK.toNanos());
        }
    }

    private static void here(long pid, Agents agents, Lookout lookout) {
        if (ProcessHandle.of(pid).isEmpty()) {
            throw Failure.badInput("there is no process " + pid + " on " + Host.name());
        }
        if (!Proc.of(pid).status().name().equals("srun")) {
            agents.startHere(Orders.Scope.PROCESS, pid);
        }
        Follower.start(pid, agents, lookout);
    }

    private static void inSlurm(String id, Agents agents) {
        String[] parts = id.split("\\.", 2);
        List<SlurmJob> found = SlurmJob.of(parts[0]);
        if (found.size() != 1) {
            throw Failure.badInput(
                    found.isEmpty()
                            ? "Slurm knows no job " + parts[0]
                                    + " here; squeue --me lists yours, and --pid serves where there is no Slurm"
                            : "job " + parts[0] + " has " + found.size() + " parts: name one, as squeue does");
        }
        SlurmJob running = found.getFirst();
        if (!running.field("JobState").equals("RUNNING")) {
            throw Failure.badInput("job " + parts[0] + " is not running, but "
                    + running.field("JobState").toLowerCase(Locale.ROOT));
        }
        if (!running.hasRoom()) {
            throw Failure.badInput("job " + parts[0] + " has too little memory a node to spare any for an agent");
        }
        agents.startBy(
                running.beside(running.field("NodeList"), running.field("NumNodes")),
                Orders.Scope.STEP,
                running.id() + (parts.length > 1 ? "." + parts[1] : ""));
    }
}
