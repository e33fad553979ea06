package dev.gatun.solver.diagnosis.faults.gpu;

import static dev.gatun.solver.diagnosis.evidence.Severity.NOTE;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.KernelText;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.RankFacts.Port;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.fix.Want;
import dev.gatun.solver.diagnosis.layer.DeviceList;
import dev.gatun.solver.diagnosis.layer.Fabric;
import dev.gatun.solver.diagnosis.layer.UcxLayer;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A rank's GPU is far from its network card or its cores. */
@AutoService(Fault.class)
@About(topic = About.Topic.GPU, tested = "written facts only", text = """
        All of a node's ranks send through one of several cards, or a rank's card or cores are on another NUMA node
        than its GPU. There is no error text. Unset `UCX_NET_DEVICES`, or set it for each local rank. Cores are blamed
        only where another binding would help, so not when all GPUs are on one NUMA node.
        """)
@Examples("""
        devices mlx5_0:1; remote=['rc_mlx5/mlx5_0:1'] -> warning | all of a node's ranks send through mlx5_0:1 | UCX_NET_DEVICES
        devices mlx5_$O:1; remote=['rc_mlx5/mlx5_$O:1'] -> warning | on another NUMA node than its GPU | UCX_NET_DEVICES
        node.numa_nodes=[$O] -> warning | cores are on another NUMA node | --cpu-bind
        remote=['rc_mlx5/mlx5_0:1', 'rc_mlx5/mlx5_1:1'] -> quiet
        any-device; remote=['rc_mlx5/mlx5_0:1'] -> quiet
        any-device; cuda.visible.0.numa_node=0; cuda.visible.1.numa_node=0 -> quiet
        """)
public final class GpuNicDistant extends Fault {

    public GpuNicDistant() {
        super("gpu-nic-distant", "device", Need.MPI, Need.PEERS, Need.GPU);
    }

    @Override
    public void check(Evidence job, Findings found) {
        if (job.ranMpi()) {
            job.ranks().stream()
                    .filter(rank -> rank.cuda().gpu().isPresent())
                    .forEach(rank -> farFromCard(job, found, rank));
            job.nodes().forEach(node -> farFromCores(job, found, node));
        }
    }

    private static Optional<Integer> numaOfGpu(RankFacts rank) {
        return rank.cuda().gpu().flatMap(RankFacts.Gpu::numaNode);
    }

    private static void farFromCard(Evidence job, Findings found, RankFacts rank) {
        List<RankFacts> node = job.nodeOf(rank);
        List<Port> active = UcxLayer.ports(rank);
        List<Port> cards = Fabric.cardsInUse(job, rank);
        List<Port> near = active.stream()
                .filter(port -> port.numaNode().isPresent() && port.numaNode().equals(numaOfGpu(rank)))
                .toList();
        // With every card allowed, the choice was UCX's own, and it knows the PCIe tree.
        if (cards.isEmpty() || active.stream().allMatch(DeviceList.of(rank)::allows)) {
            return;
        }
        Fix fix = DeviceList.allowingAll(rank)
                .noting(
                        "UCX then takes the nearest card; in a site file, empty net_devices, or give it a card for each local rank");
        String card = cards.getFirst().name();
        if (cards.size() == 1
                && node.size() > 1
                && node.stream().allMatch(other -> Fabric.cardsInUse(job, other).equals(cards))) {
            found.add(
                    WARNING,
                    rank,
                    "all of a node's ranks send through " + card + ", one of its " + active.size() + " active ports",
                    fix);
        } else if (!near.isEmpty() && cards.stream().noneMatch(near::contains)) {
            found.add(
                    WARNING,
                    rank,
                    "the rank sends through " + card + ", on another NUMA node than its GPU; "
                            + near.getFirst().name() + " is beside it",
                    fix);
        }
    }

    /** Whether a rank would be beside its GPU on the cores that {@code owner} has now. */
    private static boolean fits(RankFacts rank, RankFacts owner) {
        List<Integer> cores = owner.node().numaNodes();
        return cores.isEmpty() || numaOfGpu(rank).map(cores::contains).orElse(true);
    }

    /** Where all GPUs are on one NUMA node, some ranks must be on another, and no binding helps. */
    private static void farFromCores(Evidence job, Findings found, List<RankFacts> node) {
        List<RankFacts> far = node.stream().filter(rank -> !fits(rank, rank)).toList();
        List<RankFacts> spare = new ArrayList<>(far);
        Map<Integer, RankFacts> ownerByRank = new HashMap<>();
        for (RankFacts rank : far) {
            spare.stream().filter(owner -> fits(rank, owner)).findFirst().ifPresent(owner -> {
                spare.remove(owner);
                ownerByRank.put(rank.rank(), owner);
            });
        }
        Set<Integer> helped = Set.copyOf(ownerByRank.keySet());
        far.forEach(rank -> ownerByRank.computeIfAbsent(rank.rank(), _ -> spare.removeFirst()));
        for (RankFacts rank : far) {
            if (helped.contains(rank.rank()) || node.stream().noneMatch(owner -> fits(rank, owner))) {
                found.add(
                        Fabric.cardsInUse(job, rank).isEmpty() ? NOTE : WARNING,
                        rank,
                        "the rank's cores are on another NUMA node than its GPU",
                        rebinding(job, node, ownerByRank, helped.contains(rank.rank())));
            }
        }
    }

    private static Fix rebinding(
            Evidence job, List<RankFacts> node, Map<Integer, RankFacts> ownerByRank, boolean swapHelps) {
        if (!job.platforms().launcherCan(Want.CORE_MASKS)) {
            return Fix.of(Want.NO_BINDING.ask())
                    .noting("and start each rank under numactl --cpunodebind; nvidia-smi topo -m gives the nodes");
        }
        return swapHelps
                ? Fix.of(Want.CORE_MASKS.ask(node.stream()
                        .map(one -> mask(ownerByRank.getOrDefault(one.rank(), one)))
                        .collect(Collectors.joining(","))))
                : Fix.of(Want.CORES_NEAR_GPUS.ask())
                        .noting("on the batch job too, so that it gets cores beside its GPUs");
    }

    private static String mask(RankFacts rank) {
        return "0x"
                + KernelText.numbers(rank.node().cpus()).stream()
                        .reduce(BigInteger.ZERO, BigInteger::setBit, BigInteger::or)
                        .toString(16);
    }
}
