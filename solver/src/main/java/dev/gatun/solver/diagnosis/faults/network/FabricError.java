package dev.gatun.solver.diagnosis.faults.network;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.layer.UcxLayer;
import java.util.List;

/** The RDMA fabric lost a connection. */
@AutoService(Fault.class)
@About(topic = About.Topic.NETWORK, isOutside = true, tested = "written facts only", text = """
        An RDMA connection broke: `Transport retry count exceeded`.
        """)
@Examples("""
        log ib_mlx5_log.c:177  Transport retry count exceeded on mlx5_0:1/IB (synd 0x15) -> error | connection broke | ibstat
        log UCX_RC_RETRY_COUNT=7 -> quiet
        """)
public final class FabricError extends Fault {

    public FabricError() {
        super("fabric-error", Need.MPI, Need.LINE, Need.NODES, Need.RDMA);
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(
                Symptom.error(
                        "an RDMA connection broke: a bad link, a port on another subnet, the wrong RoCE address, or a peer that died first",
                        Fix.manual("ibstat", "on each node; then name in UCX_NET_DEVICES a port that joins them all"),
                        "Transport retry count exceeded",
                        "RETRY EXCEEDED ERROR",
                        "UD endpoint*unhandled timeout error",
                        "ibv_create_ah*failed"),
                Symptom.warning(
                        "UCX_IB_GID_INDEX names an address that the port lacks, so UCX leaves the port out",
                        Fix.unset(UcxLayer.GID_INDEX).noting("or name one that ibv_devinfo -v lists"),
                        "invalid gid[*] on ",
                        "ibv_query_gid*failed"));
    }
}
