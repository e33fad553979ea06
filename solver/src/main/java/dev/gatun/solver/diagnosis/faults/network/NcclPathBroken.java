package dev.gatun.solver.diagnosis.faults.network;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Linking;
import dev.gatun.solver.diagnosis.evidence.RankFacts.Port;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.fix.Change;
import dev.gatun.solver.diagnosis.layer.Fabric;
import dev.gatun.solver.diagnosis.layer.NcclLayer;
import java.util.ArrayList;
import java.util.List;

/** No rule or text says what is wrong, but the job runs once NCCL is kept off one of its paths. The least costly is tried first. */
@AutoService(Fault.class)
@About(topic = About.Topic.TRIAL, isOutside = true, tested = "written facts only", text = """
        Nothing shows a cause, but NCCL works once it is kept off one of its paths. The fix says what that costs.
        """)
public final class NcclPathBroken extends Fault {
    private static final int MOST_CARDS = 8;

    public NcclPathBroken() {
        super("nccl-path-broken", Need.LINE, Need.NCCL);
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        List<Remedy> remedies = new ArrayList<>();
        if (!job.uses(Linking.Use.NCCL) || !job.fails()) {
            return remedies;
        }
        remedies.add(Remedy.of(
                "NCCL cannot share host memory through CUDA here, as in a container with no NUMA calls",
                Change.set("NCCL_CUMEM_HOST_ENABLE", "0")));
        remedies.add(without("NVLink's multicast", "NCCL_NVLS_ENABLE", "0", "large sums within a node are slower"));
        if (job.spansNodes()) {
            Fabric.of(job).ifPresent(fabric -> remedies.addAll(onFabric(job, fabric)));
        }
        remedies.add(without(
                "its network plug-in", NcclLayer.PLUG_IN, "none", "on EFA or Slingshot, nodes then talk over TCP"));
        remedies.add(without(
                "the direct paths between a node's GPUs",
                "NCCL_P2P_DISABLE",
                "1",
                "a node's GPUs talk through host memory, not NVLink"));
        remedies.add(without(
                "shared memory",
                "NCCL_SHM_DISABLE",
                "1",
                "GPUs with no direct path between them talk over the network"));
        remedies.add(Remedy.of(
                        "none of NCCL's fast paths works here",
                        Change.set("NCCL_P2P_DISABLE", "1"),
                        Change.set("NCCL_SHM_DISABLE", "1"),
                        Change.set(NcclLayer.NETWORK, "Socket"))
                .costing("what is turned off goes over TCP"));
        return remedies;
    }

    private static List<Remedy> onFabric(Evidence job, Fabric fabric) {
        List<Remedy> remedies = new ArrayList<>();
        List<String> cards = fabric.activePorts(job.ranks().getFirst()).stream()
                .map(Port::name)
                .limit(MOST_CARDS)
                .toList();
        if (fabric.suitsUcx()) {
            // Cards of another kind, as for storage, may lead elsewhere.
            remedies.add(Remedy.of(
                    "NCCL took a card that is not on the " + fabric.label + " network",
                    Change.set(NcclLayer.CARDS, "=" + String.join(",", cards))));
            for (String card : cards.size() > 1 ? cards : List.<String>of()) {
                remedies.add(without("the card " + card, NcclLayer.CARDS, "^=" + card, "a node has one card fewer"));
            }
        }
        remedies.add(without(
                "GPUDirect RDMA", "NCCL_NET_GDR_LEVEL", "LOC", "all that is sent is copied through host memory"));
        remedies.add(without("the " + fabric.label + " network", NcclLayer.NETWORK, "Socket", Remedy.TCP_COST));
        return remedies;
    }

    private static Remedy without(String path, String variable, String value, String cost) {
        return Remedy.of("NCCL does not work here with " + path, Change.set(variable, value))
                .costing(cost);
    }
}
