package dev.gatun.solver.diagnosis.faults.gpu;

import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.RankFacts.Port;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.fix.Cause;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.layer.Fabric;
import dev.gatun.solver.diagnosis.layer.UcxLayer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The network card cannot read GPU memory. */
@AutoService(Fault.class)
@About(topic = About.Topic.GPU, tested = "written facts only", text = """
        The card cannot read GPU memory: `ibv_reg_mr ... failed: Bad address`, or silent staging. It needs
        `nvidia_peermem` (on EFA, `efa_nv_peermem`), or else dma-buf in the GPU's driver, in the card and in UCX
        (1.14). The site must load the module.
        """)
@Examples("""
        dma-buf; mpi.ucx.version='1.13.1' -> warning | UCX before 1.14 | modprobe nvidia_peermem
        dma-buf; mpi.verbs={'installed': true, 'cards': ['mlx5_0', 'mlx5_1'], 'cards_without_dma_buf': ['mlx5_0', 'mlx5_1']} \
            -> warning | no dma-buf support in mlx5_ | modprobe nvidia_peermem
        fabric efa0:1 efa; node.peer_memory=false; remote=['srd/efa0:1'] -> warning | no efa_nv_peermem | modprobe efa_nv_peermem
        env.UCX_IB_GPU_DIRECT_RDMA='no' -> warning | forbids it | unset UCX_IB_GPU_DIRECT_RDMA
        node.peer_memory=false -> warning | nvidia_peermem | modprobe
        watched; env.UCX_IB_GPU_DIRECT_RDMA='n' -> warning | forbids it | unset UCX_IB_GPU_DIRECT_RDMA
        node.peer_memory=false; cuda.visible.0.dma_buf=true -> quiet
        ethernet; node.peer_memory=false -> quiet
        watched; node.peer_memory=false -> quiet
        """)
public final class NoGpuDirectRdma extends Fault {

    private static final String SWITCH = "UCX_IB_GPU_DIRECT_RDMA";

    public NoGpuDirectRdma() {
        super("no-gpudirect-rdma", "device", Need.MPI, Need.NODES, Need.GPU, Need.RDMA);
    }

    @Override
    public void check(Evidence job, Findings found) {
        for (RankFacts rank : job.ranks()) {
            List<Port> cards = rank.cuda().isUsed() ? Fabric.cardsInUse(job, rank) : List.of();
            if (cards.isEmpty() || found.has(MpiNotCudaAware.class, rank) || found.has(UcxNoCuda.class, rank)) {
                continue;
            }
            List<Cause> causes = new ArrayList<>();
            String module = cards.getFirst().kind() == Port.Kind.EFA ? "efa_nv_peermem" : "nvidia_peermem";
            if (!rank.node().peerMemory() && rank.cuda().wasAsked()) {
                rank.cuda()
                        .gpu()
                        .flatMap(gpu -> whyNoDmaBuf(rank, gpu, cards))
                        .ifPresent(why -> causes.add(new Cause(
                                "no " + module + " module, and " + why,
                                Fix.manual("sudo modprobe " + module, "for the site's administrators"))));
            }
            rank.variable(SWITCH)
                    .filter(value -> value.matches("(?i)no?|off|0"))
                    .ifPresent(value -> causes.add(new Cause(SWITCH + "=" + value + " forbids it", Fix.unset(SWITCH))));
            if (!causes.isEmpty()) {
                found.add(
                        WARNING,
                        rank,
                        "the network card cannot read GPU memory, so data between nodes goes through the host: ",
                        causes);
            }
        }
    }

    /** It takes the GPU's driver, UCX and the card. */
    private static Optional<String> whyNoDmaBuf(RankFacts rank, RankFacts.Gpu gpu, List<Port> cards) {
        if (!gpu.dmaBuf()) {
            return Optional.of("no dma-buf support in the GPU's driver");
        }
        if (UcxLayer.release(rank) < 1014) {
            return Optional.of("no dma-buf support in UCX before 1.14");
        }
        List<String> unable = rank.mpi()
                .flatMap(RankFacts.Mpi::verbs)
                .map(RankFacts.Verbs::cardsWithoutDmaBuf)
                .orElse(List.of());
        return cards.stream()
                .map(Port::card)
                .filter(unable::contains)
                .findFirst()
                .map(card -> "no dma-buf support in " + card);
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(Symptom.error(
                        "the network card cannot register that memory, as with GPU memory and no nvidia_peermem",
                        Fix.set(SWITCH, "no").noting("slower; the site's administrators can load the module"),
                        "ibv_reg_mr*Bad address")
                .onlyWhere(Symptom.Scope.CUDA_IN_USE));
    }
}
