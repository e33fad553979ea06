package dev.gatun.solver.diagnosis;

import dev.gatun.solver.host.SystemFiles;
import dev.gatun.solver.report.Finding;
import dev.gatun.solver.report.Finding.Severity;
import dev.gatun.solver.report.Measurement;
import dev.gatun.solver.report.MeasurementsText;
import dev.gatun.solver.report.Observations;
import dev.gatun.solver.report.RankFacts;
import dev.gatun.solver.report.Transports;
import dev.gatun.ucx.Locality;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;

/** One job's observations as the rules ask about them, and the verdicts so far. Equal verdicts pool their ranks. */
final class Case {
    private record Verdict(Fault fault, Severity severity, String evidence, String fix) {}

    /** The measured path that a fault slows. */
    private static final Map<Fault, String> SLOWED_PATH = Map.of(
            Fault.TCP_WITHIN_NODE, "host",
            Fault.TCP_FALLBACK, "host",
            Fault.CPU_STARVED, "host",
            Fault.USER_NAMESPACE_SPLIT, "host",
            Fault.UCX_NO_CUDA, "staged",
            Fault.MPI_NOT_CUDA_AWARE, "staged",
            Fault.NO_CUDA_IPC, "device",
            Fault.GPU_ISOLATED, "device",
            Fault.NO_GPUDIRECT_RDMA, "device",
            Fault.GPU_NIC_DISTANT, "device");

    final Observations seen;
    private final Map<String, List<RankFacts>> byHost = new LinkedHashMap<>();
    private final Map<Integer, List<Transports.Link>> linksByRank = new HashMap<>();
    private final List<Verdict> verdicts = new ArrayList<>();
    private final Map<String, Set<Integer>> ranksByVerdict = new HashMap<>();

    Case(Observations seen) {
        this.seen = seen;
        seen.facts()
                .forEach(rank -> byHost.computeIfAbsent(rank.node().host(), _ -> new ArrayList<>())
                        .add(rank));
        seen.transports().forEach(rank -> linksByRank.put(rank.rank(), rank.links()));
    }

    List<RankFacts> ranks() {
        return seen.facts();
    }

    Collection<List<RankFacts>> nodes() {
        return byHost.values();
    }

    boolean isBeforeMpi() {
        return seen.ranks() == 0;
    }

    /** Whether messages are or will be sent at all. */
    boolean communicates() {
        return isBeforeMpi() ? ranks().getFirst().start().tasks().orElse(2) > 1 : seen.ranks() > 1;
    }

    /** How many ranks share this one's node. Before MPI starts, only the launcher can say. */
    long localRanks(RankFacts rank) {
        if (!isBeforeMpi()) {
            return byHost.getOrDefault(rank.node().host(), List.of()).size();
        }
        long tasks = rank.start().tasks().orElse(1);
        return number(rank, "OMPI_COMM_WORLD_LOCAL_SIZE")
                .orElse(number(rank, "MPI_LOCALNRANKS")
                        .orElse(tasks
                                / Math.max(
                                        1, number(rank, "SLURM_STEP_NUM_NODES").orElse(1))));
    }

    boolean spansNodes() {
        RankFacts first = ranks().getFirst();
        return localRanks(first) < (isBeforeMpi() ? first.start().tasks().orElse(1) : ranks().size());
    }

    List<Transports.Link> links(RankFacts rank, Locality locality) {
        return linksByRank.getOrDefault(rank.rank(), List.of()).stream()
                .filter(link -> link.locality() == locality)
                .toList();
    }

    static OptionalLong number(RankFacts rank, String variable) {
        return SystemFiles.count(rank.variable(variable).orElse(""));
    }

    void find(Fault fault, Severity severity, RankFacts rank, String evidence, String fix) {
        find(fault, severity, List.of(rank), evidence, fix);
    }

    void find(Fault fault, Severity severity, List<RankFacts> ranks, String evidence, String fix) {
        Verdict verdict = new Verdict(fault, severity, evidence, fix);
        Set<Integer> pooled = ranksByVerdict.computeIfAbsent(verdict.toString(), _ -> {
            verdicts.add(verdict);
            return new TreeSet<>();
        });
        ranks.forEach(rank -> pooled.add(rank.rank()));
    }

    List<Finding> findings(Set<Fault> ignored) {
        return verdicts.stream()
                .sorted(Comparator.comparing(Verdict::severity).thenComparing(Verdict::fault))
                .map(verdict -> {
                    Set<Integer> ranks = ranksByVerdict.getOrDefault(verdict.toString(), Set.of());
                    return new Finding(
                            verdict.fault().id(),
                            verdict.severity(),
                            List.copyOf(ranks),
                            verdict.evidence(),
                            verdict.fix(),
                            cost(verdict.fault(), ranks),
                            ignored.contains(verdict.fault()));
                })
                .toList();
    }

    private Optional<String> cost(Fault fault, Set<Integer> ranks) {
        String path = SLOWED_PATH.getOrDefault(fault, "");
        List<Measurement.Link> links = seen.measurements().stream()
                .flatMap(rank -> rank.links().stream()
                        .filter(link -> link.path().equals(path)
                                && (ranks.contains(rank.rank()) || ranks.contains(link.peer()))))
                .toList();
        return links.isEmpty()
                ? Optional.empty()
                : Optional.of("these ranks' " + path + " exchange measured " + MeasurementsText.speed(links));
    }
}
