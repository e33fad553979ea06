package dev.gatun.solver.diagnosis.faults.gpu;

import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.Transports;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.fix.Want;
import dev.gatun.solver.diagnosis.layer.TransportList;
import dev.gatun.solver.diagnosis.layer.UcxLayer;
import dev.gatun.ucx.Locality;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** GPUs of one node could reach each other, but their data goes through the host. */
@AutoService(Fault.class)
@About(topic = About.Topic.GPU, tested = "written facts only", text = """
        GPUs of one node can reach each other, but no lane is `cuda_ipc`, so data goes through the host. There is no
        error text. Add `cuda_ipc` to `UCX_TLS`.
        """)
@Examples("""
        local=['sysv/memory']; mpi.ucx.tls='^cuda_ipc' -> warning | through the host | export UCX_TLS=all
        script export UCX_TLS=self,sm,rc,cuda_copy~srun ./app -> warning | leaves out cuda_ipc | UCX_TLS=self,sm,rc,cuda_copy,cuda_ipc
        watched; mpi.ucx.tls='^cuda_ipc'; local=['sysv/memory'] -> warning | leaves out cuda_ipc | UCX_TLS=all
        local=['sysv/memory']; cuda.visible.1.reachable=false -> quiet
        fabric efa0:1 efa; no-ucx; mpi.layer='pml cm'; transports.*.links=[{'locality': 'intra-node', 'lanes': ['sysv/memory']}] -> quiet
        """)
public final class NoCudaIpc extends Fault {

    public NoCudaIpc() {
        super("no-cuda-ipc", "device", Need.MPI, Need.NEIGHBOURS, Need.GPU, Need.UCX);
    }

    @Override
    public List<Evidence.Source> judgesAlone() {
        return List.of(Evidence.Source.REQUEST);
    }

    @Override
    public void check(Evidence job, Findings found) {
        for (RankFacts rank : job.ranksUnlessStarting()) {
            // Another layer does not show how it moves GPU memory.
            if (!rank.cuda().isUsed()
                    || !UcxLayer.mayBeUsed(job, rank)
                    || found.has(MpiNotCudaAware.class, rank)
                    || found.has(UcxNoCuda.class, rank)) {
                continue;
            }
            TransportList tls = TransportList.of(rank);
            boolean leftOut = tls.excludes(TransportList.Kind.CUDA_IPC);
            List<Transports.Link> links = job.links(rank, Locality.INTRA_NODE);
            if (!rank.cuda().wasAsked() && leftOut && job.localRanks(rank) > 1) {
                found.add(
                        WARNING,
                        rank,
                        TransportList.quote(rank)
                                + " leaves out cuda_ipc, so data between the GPUs of a node goes through the host",
                        tls.allowing(TransportList.Kind.CUDA_IPC));
            } else if (!links.isEmpty()
                    && links.stream().noneMatch(link -> link.has("cuda_ipc"))
                    && canReachPeer(job, rank)) {
                found.add(
                        WARNING,
                        rank,
                        "GPUs of one node can reach each other, but data goes through the host: the lanes are "
                                + String.join(", ", links.getFirst().lanes()),
                        leftOut
                                ? tls.allowing(TransportList.Kind.CUDA_IPC)
                                : Fix.of(Want.SHARED_NAMESPACES.ask())
                                        .noting("cuda_ipc needs the ranks in one IPC and PID namespace"));
            }
        }
    }

    private static boolean canReachPeer(Evidence job, RankFacts rank) {
        Set<String> used = job.nodeOf(rank).stream()
                .flatMap(other -> other.cuda().chosen().stream())
                .collect(Collectors.toSet());
        return rank.cuda().visible().stream().anyMatch(gpu -> gpu.reachable() && used.contains(gpu.uuid()));
    }
}
