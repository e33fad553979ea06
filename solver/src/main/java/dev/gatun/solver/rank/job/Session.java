package dev.gatun.solver.rank.job;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;
import static java.lang.System.Logger.Level.DEBUG;

import dev.gatun.mpi.Launch;
import dev.gatun.solver.base.host.Host;
import dev.gatun.solver.base.text.Console;
import dev.gatun.solver.base.text.ExitCode;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.faults.Diagnosis;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.gpu.GpuIsolated;
import dev.gatun.solver.diagnosis.faults.launch.SingletonRanks;
import dev.gatun.solver.diagnosis.faults.network.NetDeviceMissing;
import dev.gatun.solver.diagnosis.faults.network.ProviderMissing;
import dev.gatun.solver.diagnosis.report.Finding;
import dev.gatun.solver.diagnosis.report.FindingRows;
import dev.gatun.solver.diagnosis.report.PlainText;
import dev.gatun.solver.diagnosis.report.Report;
import dev.gatun.solver.rank.grid.DeviceSpace;
import dev.gatun.solver.rank.grid.GpuDevice;
import dev.gatun.solver.rank.grid.HostSpace;
import dev.gatun.solver.rank.grid.MemorySpace;
import dev.gatun.solver.rank.probe.Guard;
import dev.gatun.solver.rank.probe.MpiProbe;
import dev.gatun.solver.rank.probe.NodeProbe;
import dev.gatun.solver.rank.probe.ProcessProbe;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A rank that has joined its job, with what it knows of the others.
 *
 * @param gpu present only if every rank has one
 * @param everyone all ranks' facts, on the root only
 * @param announced the findings printed before MPI started
 */
public record Session(
        Team team,
        JobOptions options,
        Optional<GpuDevice> gpu,
        RankFacts me,
        List<RankFacts> everyone,
        Placement placement,
        List<Finding> announced) {
    /** By rank: a number for its node, and the cores that it has to itself. */
    public record Placement(List<Integer> nodes, List<Integer> cores, boolean gpusIsolated) {}

    public static ExitCode run(Launch launch, JobOptions options, Function<Session, ExitCode> work) {
        return run(launch, options, _ -> {}, _ -> {}, work);
    }

    /** All that a rank can see without MPI. */
    public static RankFacts observe(Launch launch, JobOptions options) {
        return observe(launch, GpuAccess.open(options.device(), launch));
    }

    private static RankFacts observe(Launch launch, GpuAccess gpu) {
        return new RankFacts(
                launch.rank(), ProcessProbe.observe(launch), NodeProbe.observe(!launch.isAlone()), gpu.facts());
    }

    /** {@code observed} is told what this rank sees before MPI starts, and {@code initialised} when it has, before any message is sent. */
    public static ExitCode run(
            Launch launch,
            JobOptions options,
            Consumer<RankFacts> observed,
            Consumer<Team> initialised,
            Function<Session, ExitCode> work) {
        options.common().startLogging(launch);
        GpuAccess gpu = GpuAccess.open(options.device(), launch);
        RankFacts early = observe(launch, gpu);
        observed.accept(early);
        List<Finding> announced = launch.isAlone() || !options.diagnoses()
                ? List.of()
                : Guard.or(List.of(), () -> announce(launch, options, early));

        return Job.run(launch, options.watchdog(), options.threadLevel(), team -> {
            initialised.accept(team);
            // A rank in another locale may have refused the command line, and waits to say so.
            team.agreeTo(() -> {});
            RankFacts me = team.mpi()
                    .map(mpi -> early.with(MpiProbe.observe(mpi, early), team.rank(), NodeProbe.rebound(early.node())))
                    .orElse(early);
            List<RankFacts> everyone = team.gather(me, RankFacts.class);
            Placement placement = team.fromRoot(Placement.class, () -> place(everyone, options));
            boolean allHaveGpus = team.all(gpu.device().isPresent());
            Session session = new Session(
                    team, options, gpu.device().filter(_ -> allHaveGpus), me, everyone, placement, announced);
            session.logChoices();
            return work.apply(session);
        });
    }

    /** Prints what is wrong before MPI can abort on it. Other nodes' faults may be their own, so each gets a line. */
    private static List<Finding> announce(Launch launch, JobOptions options, RankFacts early) {
        Diagnosis diagnosis = new Diagnosis(Evidence.of(options.asked(), 0, List.of(early)), Guard::run);
        // That note is of a value on which an older UCX dies.
        List<Found> urgent = diagnosis.found().stream()
                .filter(found -> (found.counts() || found.is(NetDeviceMissing.class))
                        && !options.ignored().contains(found.fault().id()))
                .toList();
        List<Finding> findings = urgent.stream().map(diagnosis::finding).toList();
        for (Finding finding : findings) {
            if (launch.rank() == 0) {
                new Console(true).log(new PlainText(FindingRows.of(finding)));
            } else if (launch.localRank().orElse(1) == 0 && finding.severity() == ERROR) {
                new Console(true)
                        .log(new PlainText(List.of(
                                FindingRows.headline(finding, " on " + early.host() + ": " + finding.evidence()))));
            }
        }
        // MPI_Init may well abort on these.
        if (launch.rank() > 0
                && urgent.stream()
                        .anyMatch(found -> found.severity() == ERROR
                                || found.is(SingletonRanks.class)
                                || found.is(ProviderMissing.class))) {
            Job.letAnotherExplain();
        }
        return findings;
    }

    private static Placement place(List<RankFacts> everyone, JobOptions options) {
        Map<String, Integer> numbers = new HashMap<>();
        everyone.forEach(rank -> numbers.putIfAbsent(rank.host(), numbers.size()));
        return new Placement(
                everyone.stream()
                        .map(rank -> numbers.getOrDefault(rank.host(), 0))
                        .toList(),
                CoreShare.divide(everyone.stream()
                        .map(RankFacts::node)
                        .map(CoreShare.Binding::of)
                        .toList()),
                numbers.size() < everyone.size()
                        && everyone.getFirst().cuda().chosen().isPresent()
                        && Guard.or(
                                false,
                                () -> !new Diagnosis(Evidence.of(options.asked(), everyone.size(), everyone))
                                        .found(GpuIsolated.class)
                                        .isEmpty()));
    }

    private void logChoices() {
        System.Logger log = System.getLogger(Session.class.getName());
        log.log(
                DEBUG,
                "launcher: {0}; {1} in the job",
                Text.name(me.start().launcher()),
                Text.count(team.size(), "rank"));
        log.log(
                DEBUG,
                "GPU: {0}",
                me.cuda()
                        .gpu()
                        .map(chosen -> chosen.name() + " at " + chosen.pci())
                        .orElseGet(() -> "none: " + me.cuda().obstacle().orElse("")));
        String cpu = Text.count(threads(), "thread") + " on cores " + me.node().cpus();
        log.log(DEBUG, "computing on {0}", gpu.isPresent() ? "the GPU" : cpu);
    }

    /** What computes, for the report. All ranks must call it. {@code depth} is the steps in a pass. */
    public Report.Device describeDevice(String sweep, int depth) {
        return gpu.map(device ->
                        new Report.Device("gpu", device.context().device().name(), sweep, 1, 1, depth))
                .orElseGet(() -> new Report.Device(
                        "cpu",
                        Host.processorName(),
                        sweep,
                        (int) team.min(threads()),
                        (int) team.max(threads()),
                        depth));
    }

    /** Its GPU's memory, or the host's with its threads. The caller closes it. */
    public MemorySpace newSpace() {
        return gpu.<MemorySpace>map(DeviceSpace::new).orElseGet(() -> new HostSpace(threads()));
    }

    public Session withoutGpu() {
        return new Session(team, options, Optional.empty(), me, everyone, placement, announced);
    }

    /** The CPU threads that this rank should use. */
    public int threads() {
        return options.common().threads().orElse(placement.cores().get(team.rank()));
    }

    /** Why nothing may be computed here, if there is a reason. All ranks get the same answer. */
    public Optional<String> obstacle() {
        int expected = options.asked().expectedRanks(team.size(), me.start());
        if (team.size() != expected) {
            return Optional.of("the tasks are not one MPI job of " + expected + " ranks (singleton-ranks)");
        }
        if (options.device() == DeviceChoice.GPU && gpu.isEmpty()) {
            return Optional.of("--device gpu, but not every rank has a GPU that it can use");
        }
        return Optional.empty();
    }
}
