package dev.gatun.solver.launch.standin;

import dev.gatun.cuda.Cuda;
import dev.gatun.mpi.Launch;
import dev.gatun.mpi.ThreadLevel;
import dev.gatun.os.Libc;
import dev.gatun.solver.base.host.Host;
import dev.gatun.solver.base.text.Console;
import dev.gatun.solver.base.text.ExitCode;
import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.diagnosis.evidence.Collectives;
import dev.gatun.solver.diagnosis.evidence.Conditions;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Linking;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.Transports;
import dev.gatun.solver.diagnosis.report.Report;
import dev.gatun.solver.diagnosis.report.Verdict;
import dev.gatun.solver.launch.Channel;
import dev.gatun.solver.launch.line.OutputFiles;
import dev.gatun.solver.launch.line.WorkerCommand;
import dev.gatun.solver.rank.job.DeviceChoice;
import dev.gatun.solver.rank.job.Help;
import dev.gatun.solver.rank.job.JobOptions;
import dev.gatun.solver.rank.job.Session;
import dev.gatun.solver.rank.job.Subcommand;
import dev.gatun.solver.rank.job.Team;
import dev.gatun.solver.rank.probe.LinkerProbe;
import dev.gatun.solver.rank.probe.SettingsProbe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** One task in the place of the user's program. {@code doctor -- LINE} starts it; users do not. */
public final class StandInCommand implements Subcommand {
    private record First(String host) {}

    /** Set outside the launch line, to see whether variables get through it. */
    public static final String INHERITED = "GATUN_INHERITED";

    @Option(names = "--key", required = true)
    private String key = "";

    @Option(names = "--program", required = true)
    private String program = "";

    @Option(names = "--source", description = "Its script or module, if it is an interpreter.")
    private Optional<String> source = Optional.empty();

    @Option(names = "--on-path", description = "What starts it looks only on the PATH.")
    private boolean onPath;

    @Option(names = "--libmpi")
    private Optional<String> library = Optional.empty();

    /** What a wrapper adds to the program's arguments. */
    @CommandLine.Unmatched
    @SuppressWarnings("unused")
    private List<String> added = new ArrayList<>();

    @Option(names = "--workers", description = "The words that follow are one of PyTorch's launchers, and its script.")
    private boolean hasWorkers;

    @CommandLine.Parameters
    private List<String> words = new ArrayList<>();

    @Option(names = "--survey", description = "Observe and test the interfaces, without MPI.")
    private boolean survey;

    @Option(names = "--with-survey", description = "Do that too, before MPI starts.")
    private boolean withSurvey;

    @Option(names = "--device")
    private DeviceChoice device = DeviceChoice.AUTO;

    @Option(names = "--patience", description = "End after so many seconds with no progress; 0 is never.")
    private int patience;

    private final AtomicLong progressAt = new AtomicLong(System.nanoTime());
    private final String id = Channel.newKey();

    @Override
    public Help help() {
        return new Help("Stands in for the program of a launch line, for doctor.");
    }

    @Override
    public ExitCode run(Launch launch) {
        endIfAbandoned();

        leaveLogsAlone(System.getenv());
        Optional<WorkerCommand> workers = WorkerCommand.of(hasWorkers ? words : List.of());
        String script = workers.flatMap(own -> own.script().stream().findFirst())
                .or(() -> source)
                .orElse(program);
        LinkerProbe linker = new LinkerProbe(program, script, onPath, library);
        Optional<TorchTrial> torch = TorchTrial.of(linker, workers, launch, key);
        Linking linking = torch.map(own -> own.describe(linker.describe())).orElseGet(linker::describe);
        leaveLogsAlone(SettingsProbe.settings(linking.mpi()).stream()
                .collect(Collectors.toMap(Conditions.Setting::name, Conditions.Setting::value)));
        // Rules are applied outside, and here they would only print.
        JobOptions options = JobOptions.quiet(
                device == DeviceChoice.AUTO && !linking.cuda() ? DeviceChoice.CPU : device,
                linking.uses().contains(Linking.Use.THREAD_MULTIPLE) ? ThreadLevel.MULTIPLE : ThreadLevel.FUNNELED);
        // The user's program calls MPI_Init even where it is the only task.
        Launch joining =
                launch.isAlone() ? new Launch(launch.launcher(), 0, OptionalInt.empty(), launch.localRank()) : launch;
        // Before our own variables are set.
        Optional<Conditions> conditions = survey || withSurvey
                ? Optional.of(conditions(linking).with(torch.map(own -> own.rendezvous(launch))))
                : Optional.empty();
        if (torch.isPresent() && linking.mpi().isEmpty()) {
            return withoutMpi(launch, linking, conditions, torch.get());
        }
        if (conditions.isPresent()
                && (survey || !linking.canStart() || linking.mpi().isEmpty())) {
            survey(Session.observe(launch, options), linking, conditions.get()).ifPresent(EchoServer::awaitDismissal);
            return ExitCode.DONE;
        }

        if (!linking.canStart()) {
            return ExitCode.FAILED;
        }
        if (linking.mpi().isEmpty()) {
            send(Report.of(Evidence.NONE, Report.Halo.NONE, Verdict.NONE));
            reach(Milestone.FINISHED, 0);
            return ExitCode.DONE;
        }
        linker.adoptMpi();
        // Intel MPI and MPICH name their libfabric provider only by printing it.
        Stream.of("I_MPI_DEBUG", "MPIR_CVAR_DEBUG_SUMMARY")
                .filter(name -> System.getenv(name) == null)
                .forEach(name -> Libc.setEnvironment(name, "1"));
        reach(Milestone.STARTED, 0);
        // The others wait for the first in MPI_Init, and serve it meanwhile.
        Consumer<RankFacts> observed = facts -> conditions.ifPresent(own -> {
            var _ = survey(facts, linking, own);
        });

        ExitCode code =
                Session.run(joining, options, observed, team -> reach(Milestone.INITIALISED, team.size()), session -> {
                    Team team = session.team();
                    Consumer<Milestone> reached = milestone -> reach(milestone, team.size());
                    new Traffic(session, reached).run().ifPresent(this::send);
                    boolean mayWrite = Files.isWritable(Path.of("."));
                    List<Linking.Use> shared = Stream.of(Linking.Use.values())
                            .filter(use ->
                                    team.all(linking.uses().contains(use) && (mayWrite || use != Linking.Use.FILES)))
                            .toList();
                    new Imports(team.mpi().orElseThrow().world(), reached).exercise(shared, key);
                    if (team.all(linker.nccl().isPresent()) && session.gpu().isPresent()) {
                        reached.accept(Milestone.NCCL);
                        Collectives taken =
                                NcclTraffic.run(session, linker.nccl().orElseThrow());
                        send(new Message.Worker(Optional.empty(), Transports.of(team.rank(), taken)));
                    }
                    if (team.all(torch.isPresent())) {
                        reached.accept(Milestone.WORKERS);
                        String first = team.fromRoot(First.class, () -> new First(Host.name()))
                                .host();
                        torch.orElseThrow().run(session.me(), id, Optional.of(first), patience, this::send);
                    }
                    reached.accept(Milestone.MEASURED);
                    return ExitCode.DONE;
                });

        if (code == ExitCode.DONE) {
            reach(Milestone.FINISHED, 0);
        }
        return code;
    }

    /** It leaves the GPUs to the workers: a card may allow only one process. */
    private ExitCode withoutMpi(Launch launch, Linking linking, Optional<Conditions> conditions, TorchTrial torch) {
        RankFacts facts = Session.observe(launch, JobOptions.quiet(DeviceChoice.CPU, ThreadLevel.FUNNELED))
                .ofWorker(launch.rank(), RankFacts.Cuda.unopened(linking.cuda() && Cuda.isDriverPresent()));
        Optional<EchoServer> server = conditions.flatMap(own -> survey(facts, linking, own));
        if (survey || (withSurvey && !linking.canStart())) {
            server.ifPresent(EchoServer::awaitDismissal);
            return ExitCode.DONE;
        }
        if (!linking.canStart()) {
            return ExitCode.FAILED;
        }
        reach(Milestone.WORKERS, 0);
        try {
            torch.run(facts, id, Optional.empty(), patience, this::send);
        } catch (Failure failure) {
            new Console(true).log("gatun: " + failure.getMessage());
            return ExitCode.FAILED;
        }
        torch.finish(this::send);
        return ExitCode.DONE;
    }

    private void reach(Milestone milestone, int world) {
        send(new Message.Progress(id, Host.name(), milestone, world));
    }

    private void send(Record part) {
        progressAt.set(System.nanoTime());
        new Channel<>(key, Message.class).send(Message.of(part));
    }

    /** A wrapper, an image or a configuration file may have named them, out of the doctor's reach. */
    private static void leaveLogsAlone(Map<String, String> settings) {
        settings.forEach((name, value) -> {
            if (OutputFiles.isNamedBy(name, value)) {
                Libc.setEnvironment(name, "");
            }
        });
    }

    private static Conditions conditions(Linking linking) {
        return SettingsProbe.observe(linking.mpi(), SettingsProbe.limits("self"), System.getenv(INHERITED) != null);
    }

    /** Gives the server that the first task has yet to test. */
    private Optional<EchoServer> survey(RankFacts facts, Linking linking, Conditions conditions) {
        Launch launch = Launch.current();
        boolean listens = !launch.isAlone() && launch.localRank().orElse(0) == 0;
        Optional<EchoServer> server = listens ? EchoServer.start(key) : Optional.empty();
        send(new Message.Survey(
                facts.with(Optional.of(linking), Optional.of(conditions)), server.map(EchoServer::port)));
        if (listens && facts.rank() == 0) {
            send(new Message.Reaches(new InterfaceTest(key, conditions.interfaces()).runOnOrders()));
            return Optional.empty();
        }
        return server;
    }

    /** No rank outlives a doctor that was killed, or a launcher that cannot reach it. */
    private void endIfAbandoned() {
        if (patience > 0) {
            Thread.ofPlatform().daemon().start(() -> {
                while (System.nanoTime() - progressAt.get() < TimeUnit.SECONDS.toNanos(patience)) {
                    LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
                }
                TorchTrial.endWorkers();
                Runtime.getRuntime().halt(ExitCode.DEPLOYMENT_FAULT.number());
            });
        }
    }
}
