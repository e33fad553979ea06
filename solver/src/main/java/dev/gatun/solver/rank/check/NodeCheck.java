package dev.gatun.solver.rank.check;

import dev.gatun.solver.base.host.Host;
import dev.gatun.solver.base.text.ExitCode;
import dev.gatun.solver.base.text.Invocation;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.CheckedNode;
import dev.gatun.solver.diagnosis.evidence.Curve;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Measurement;
import dev.gatun.solver.diagnosis.faults.Diagnosis;
import dev.gatun.solver.diagnosis.faults.Soundness;
import dev.gatun.solver.diagnosis.report.PlainText;
import dev.gatun.solver.diagnosis.report.Report;
import dev.gatun.solver.diagnosis.report.Verdict;
import dev.gatun.solver.rank.halo.HaloAvailability;
import dev.gatun.solver.rank.job.JobDiagnosis;
import dev.gatun.solver.rank.job.Session;
import dev.gatun.solver.rank.job.Team;
import dev.gatun.solver.rank.measure.Doctor;
import dev.gatun.solver.rank.measure.DoctorOutputs;
import dev.gatun.solver.rank.measure.LinkOptions;
import dev.gatun.solver.rank.measure.PairCheck;
import dev.gatun.solver.rank.measure.QuietWaits;
import dev.gatun.solver.rank.probe.Guard;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The check command's course, which all ranks take together. */
public final class NodeCheck {
    private static final Duration BRIEF = Duration.ofMillis(600);
    private static final Duration LEAST_LOAD = Duration.ofSeconds(1);

    /** For the last readings and the report. */
    private static final Duration CLOSING = Duration.ofSeconds(3);

    private final Session session;
    private final Team team;
    private final KnownAnswer.Source answers;
    private final List<Curve> curves = new ArrayList<>();
    private final List<String> gaps = new ArrayList<>();

    public NodeCheck(Session session, KnownAnswer.Source answers) {
        this.session = session;
        this.answers = answers;
        team = session.team();
    }

    /** What is left of {@code time} after the brief checks goes to the load. */
    public ExitCode run(Duration time, DoctorOutputs outputs) {
        Doctor doctor = new Doctor(session.options(), LinkOptions.allPairs(), outputs);
        team.onRoot(doctor::checkWritable);
        Optional<Report> report;
        try (QuietWaits waits = new QuietWaits(team);
                Cards cards = new Cards(session)) {
            report = examine(time, waits, cards);
        }
        return doctor.concludeTogether(team, report);
    }

    private Optional<Report> examine(Duration time, QuietWaits waits, Cards cards) {
        List<Integer> nodes = session.placement().nodes();
        boolean leadsNode = nodes.indexOf(nodes.get(team.rank())) == team.rank();
        Function<Check, Check> onceANode = check -> leadsNode ? check : _ -> List.of();
        Check ports = onceANode.apply(
                new PortCounters(Path.of("/sys/class"), session.me().node().ports()));
        Readings readings = new Readings(session, waits);
        Cores cores = Cores.of(session);

        say("each node's memory and files");
        List<Inventory> inventories = team.gather(Inventory.of(session.me(), cards.inventory()), Inventory.class);
        if (nodes.contains(1)) {
            readings.add(Inventory.memory());
            readings.add(List.of(Inventory.clock(team)));
        }
        long ranksOnNode = Collections.frequency(nodes, nodes.get(team.rank()));
        readings.run(MemoryBandwidth.of(cores, ranksOnNode * cores.threads()), BRIEF);
        readings.run(onceANode.apply(new WorkingFolder(Path.of("."))), BRIEF);
        readings.add(cards.leaveBusyOnes());
        Optional<Report> report = network(waits, team.all(cards.areAllInTest()));
        if (team.any(cards.isAnyInTest())) {
            say("each GPU's memory and copies");
            readings.run(cards.onEach(GpuMemory::bandwidth), BRIEF);
            IntStream.range(0, cards.turns)
                    .forEach(turn -> readings.run(cards.inTurn(turn, GpuCopies::measure), BRIEF));
            readings.add(cards.onEach((card, _) -> GpuMemory.pattern(card)).measure(BRIEF));
        }
        load(time, readings, cores, cards);
        readings.add(ports.measure(BRIEF));
        Map<String, Map<String, String>> byHost = new HashMap<>();
        for (int rank = 0; rank < inventories.size(); rank++) {
            byHost.computeIfAbsent(session.everyone().get(rank).host(), _ -> new TreeMap<>())
                    .putAll(inventories.get(rank).items());
        }
        return report.map(found -> judged(found, readings.nodes(byHost)));
    }

    private void say(String what) {
        team.console().log(PlainText.line("checking", what));
    }

    private Optional<Report> network(QuietWaits waits, boolean withGpus) {
        Session own = withGpus ? session : session.withoutGpu();
        if (!withGpus) {
            gaps.add("the speed of a GPU that was in use or failed, and the paths between all GPUs");
        }
        Optional<Report> first;
        try (HaloAvailability available = new HaloAvailability(own, team.adjacentRanks())) {
            first = JobDiagnosis.run(
                    own,
                    available,
                    Report.Halo.NONE,
                    Doctor.withLinks(own, available, Measurement.of(team.rank(), own.threads()), () -> {}));
        }
        return new PairCheck(own, team.console(), () -> {})
                .extend(first, LinkOptions.allPairs(), routes -> curves.addAll(Curves.measure(own, waits, routes)));
    }

    /** The cores and the GPUs take turns, since a thread that waits for a GPU takes a core. */
    private void load(Duration time, Readings readings, Cores cores, Cards cards) {
        Duration left = Duration.ofMillis(team.min(time.minus(CLOSING)
                .minus(Duration.between(Host.STARTED, Instant.now()))
                .toMillis()));
        boolean withGpus = team.any(cards.isAnyInTest());
        Duration onCpus = Collections.max(List.of(withGpus ? left.dividedBy(4) : left, LEAST_LOAD));
        say("the cores under load, for " + Text.duration(onCpus.toMillis() / 1e3));
        readings.run(new CpuLoad(cores, answers, team.rank()), onCpus);
        if (withGpus) {
            Duration onGpus = Collections.max(List.of(left.minus(onCpus), LEAST_LOAD));
            say("the GPUs under load, for " + Text.duration(onGpus.toMillis() / 1e3));
            readings.run(cards.onEach(new GpuLoad(answers)::measure), onGpus);
            // Another process may have come since.
            readings.add(cards.leaveBusyOnes());
        }
    }

    private Report judged(Report report, List<CheckedNode> nodes) {
        Set<String> ignored = session.options().ignored();
        Evidence job = Soundness.judged(report.evidence().withChecked(nodes), ignored, Guard::run);
        Verdict verdict = new Diagnosis(job, Guard::run).verdict(ignored);
        if (job.world() == 1) {
            gaps.add("the network: that takes a launcher, as in srun -N2 " + Invocation.COMMAND + " check");
        }
        if (job.nodes().stream().anyMatch(node -> Cards.share(node).size() > node.size())) {
            gaps.add("the copies between all of a node's GPUs: start one rank for each GPU");
        }
        return report.withCurves(curves)
                .with(job, verdict.withGaps(report.notExamined()).withGaps(gaps));
    }
}
