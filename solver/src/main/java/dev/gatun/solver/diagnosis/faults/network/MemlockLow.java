package dev.gatun.solver.diagnosis.faults.network;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;
import static dev.gatun.solver.diagnosis.evidence.Severity.NOTE;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.base.text.Ulimit;
import dev.gatun.solver.diagnosis.evidence.Conditions;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.fix.Change;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.fix.Want;
import dev.gatun.solver.diagnosis.layer.Fabric;
import java.util.List;
import java.util.Optional;

/** Too little memory may be locked for RDMA. */
@AutoService(Fault.class)
@About(topic = About.Topic.NETWORK, tested = "software RoCE", text = """
        Under 1 GiB may be locked where there is an RDMA card: `ibv_reg_mr ... failed: Cannot allocate memory`,
        `Please set max locked memory (ulimit -l) to 'unlimited'`. On one node it is a note. `CAP_IPC_LOCK` lifts the
        limit, and Slingshot does not charge it.
        """)
@Examples("""
        node.memlock_bytes=65536 -> error | 65.5 kB | ulimit -l unlimited
        node.memlock_bytes=65536; node.ipc_lock=true -> quiet
        cray; node.memlock_bytes=65536 -> quiet
        ethernet; node.memlock_bytes=65536 -> quiet
        """)
public final class MemlockLow extends Fault {

    /** A halo and MPI's own buffers take far less, and UCX's registration cache not much more. */
    private static final long ENOUGH_BYTES = 1L << 30;

    private static final Fix UNLIMITED = Fix.of(new Change.Limit("memlock", Long.MAX_VALUE, true))
            .noting("or: srun --propagate=NONE ..., docker run --ulimit memlock=-1 ...");

    public MemlockLow() {
        super("memlock-low", Need.PEERS, Need.RDMA);
    }

    @Override
    public void check(Evidence job, Findings found) {
        for (RankFacts rank : job.ranks()) {
            long limit = rank.node().memlockBytes().orElse(Long.MAX_VALUE);
            // Slingshot's driver does not charge the limit.
            if (limit < ENOUGH_BYTES
                    && rank.node().rdmaAccessible()
                    && !rank.node().ipcLock().orElse(false)
                    && Fabric.of(rank)
                            .filter(fabric -> fabric != Fabric.SLINGSHOT)
                            .isPresent()) {
                found.add(
                        job.spansNodes() ? ERROR : NOTE,
                        rank,
                        "only " + Text.bytes((double) limit)
                                + " of memory may be locked, and RDMA must lock all that it sends",
                        UNLIMITED);
            }
        }
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(Symptom.error(
                "too little memory may be locked for RDMA",
                UNLIMITED,
                "Please set max locked memory",
                "ibv_reg_mr*Cannot allocate memory",
                "ibv_create_cq*Cannot allocate memory",
                "Failed to allocate memory pool (name=ud_recv_skb)",
                "RLIMIT_MEMLOCK is",
                "memlock limits are set too low"));
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        Optional<Conditions.Limit> low = job.conditions().stream()
                .flatMap(seen -> seen.limits().stream())
                .filter(limit -> limit.name().equals("memlock") && limit.soft() < ENOUGH_BYTES)
                .findFirst();
        if (low.isEmpty() || Fabric.of(job).isEmpty()) {
            return List.of();
        }
        String cause = "the limit on " + Ulimit.MEMLOCK.describe(low.get().soft()) + ", too low for RDMA";
        Remedy nodes = Remedy.of(cause, Want.NODE_LIMITS.ask());
        return low.get().hard() > low.get().soft()
                ? List.of(Remedy.of(cause, new Change.Limit("memlock", low.get().hard(), false)), nodes)
                : List.of(nodes);
    }
}
