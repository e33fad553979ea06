package dev.gatun.solver.diagnosis.faults.node;

import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.host.Cgroups;
import dev.gatun.solver.base.text.KernelText;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Remedies;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.fix.Change;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.fix.Want;
import dev.gatun.solver.diagnosis.layer.MpiLayer;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Ranks have less than a core each. */
@AutoService(Fault.class)
@About(topic = About.Topic.LAUNCH, tested = "real hardware (affinity)", text = """
        A node's ranks are confined to fewer cores than there are ranks, by affinity or by a cgroup quota. The job is
        just slow. Use `srun --cpus-per-task` or `mpirun --bind-to none`, or start fewer ranks.
        """)
@Examples("""
        node.cpus='3' -> warning | 2 ranks of a node are confined to 1 core | --cpus-per-task
        node.cpu_quotas=[{'id': '5', 'name': '/', 'amount': 0.5}] -> warning | quota of 0.5 | --cpus=2
        node.cpus='3'; env.SLURM_CPUS_ON_NODE='1' -> warning | confined to 1 core | --ntasks-per-node=1
        node.cpus='0-1' -> quiet
        """)
public final class CpuStarved extends Fault {

    public CpuStarved() {
        super("cpu-starved", "host", Need.NEIGHBOURS);
    }

    @Override
    public void check(Evidence job, Findings found) {
        for (List<RankFacts> node : job.nodes()) {
            if (job.ranMpi() && node.size() > 1 && !crowded(found, node)) {
                node.stream()
                        .collect(Collectors.groupingBy(rank -> rank.node().cpus()))
                        .values()
                        .forEach(alike -> {
                            var _ = crowded(found, alike);
                        });
                node.getFirst().node().cpuQuotas().forEach(quota -> overQuota(found, node, quota));
            }
        }
    }

    private static boolean crowded(Findings found, List<RankFacts> ranks) {
        long cores = cores(ranks);
        long offered = ranks.getFirst().coresOffered();
        if (cores < ranks.size()) {
            found.add(
                    WARNING,
                    ranks,
                    ranks.size() + " ranks of a node are confined to " + Text.count(cores, "core"),
                    offered > 0 && offered < ranks.size()
                            ? Fix.of(Want.RANKS_PER_NODE.ask(offered))
                                    .noting(
                                            "with fewer ranks in all, or ask for more cores: no binding can give each rank one")
                            : Fix.of(Want.CORES_PER_RANK.ask(1)).noting("or more, for threads"));
        }
        return cores < ranks.size();
    }

    private static void overQuota(Findings found, List<RankFacts> node, Cgroups.Limit quota) {
        List<RankFacts> sharing = node.stream()
                .filter(rank -> rank.node().cpuQuotas().stream()
                        .anyMatch(other -> other.id().equals(quota.id())))
                .toList();
        if (quota.amount() < sharing.size()) {
            found.add(
                    WARNING,
                    sharing,
                    Text.count(sharing.size(), "rank") + " of a node share a cgroup quota of "
                            + Text.figure(quota.amount()) + " cores",
                    Fix.of(Want.CPU_QUOTA.ask(sharing.size())).noting("or raise the job's CPU limit"));
        }
    }

    static long cores(List<RankFacts> ranks) {
        BitSet cores = new BitSet();
        ranks.forEach(rank -> KernelText.numbers(rank.node().cpus()).forEach(cores::set));
        return cores.cardinality();
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        Stream<Change> options = Stream.of("cpu-bind", "cpu-set", "cpu-list", "rankfile", "bind-to")
                .map(Change::drop);
        Stream<Change> wrappers = job.request().orElseThrow().wrappers().stream()
                .filter(name -> name.matches(".*(taskset|numactl)"))
                .map(Change.Removal::new);
        Stream<Remedy> unbinding = Stream.concat(options, wrappers)
                .map(change -> Remedy.of("the binding puts several ranks on one core", change));
        // That leaves the fault, so only the program's time can show that it helps.
        boolean timed = job.activity().isPresent() && MpiLayer.mayBeOpenMpi(job);
        return job.fails()
                ? List.of()
                : Stream.concat(unbinding, timed ? Stream.of(Remedies.YIELDING) : Stream.empty())
                        .toList();
    }
}
