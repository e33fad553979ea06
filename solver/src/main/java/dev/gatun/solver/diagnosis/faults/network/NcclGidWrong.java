package dev.gatun.solver.diagnosis.faults.network;

import static dev.gatun.solver.diagnosis.evidence.Severity.NOTE;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.layer.Fabric;
import dev.gatun.solver.diagnosis.layer.NcclLayer;
import java.util.Optional;

/** NCCL may take the wrong one of a RoCE port's addresses. What to do about it turns round at release 2.21. */
@AutoService(Fault.class)
@About(topic = About.Topic.NETWORK, tested = "written facts only", text = """
        NCCL may take the wrong address of a RoCE port. Before 2.21 it takes the first, so set `NCCL_IB_GID_INDEX`.
        Later releases pick one themselves, so unset it.
        """)
@Examples("""
        fabric mlx5_0:1 roce; nccl IB; failed; env.NCCL_IB_GID_INDEX='3' -> warning | picks | unset NCCL_IB_GID_INDEX
        fabric mlx5_0:1 roce; nccl IB; env.NCCL_IB_GID_INDEX='3' -> note | picks | unset NCCL_IB_GID_INDEX
        fabric mlx5_0:1 roce; nccl IB; failed; transports.*.collectives.version='2.20.5' -> warning | first address | NCCL_IB_GID_INDEX=3
        fabric mlx5_0:1 roce; nccl IB; failed; transports.*.collectives.version='2.20.5'; env.NCCL_IB_GID_INDEX='3' -> quiet
        fabric mlx5_0:1 roce; nccl IB; transports.*.collectives.version='2.20.5' -> quiet
        nccl IB; failed; env.NCCL_IB_GID_INDEX='3' -> quiet
        """)
public final class NcclGidWrong extends Fault {
    public NcclGidWrong() {
        super("nccl-gid-wrong", Need.NODES, Need.RDMA, Need.NCCL);
    }

    @Override
    public void check(Evidence job, Findings found) {
        // A job that was watched may fail for any reason of its own.
        boolean suspect = job.fails() && job.activity().isEmpty();
        for (RankFacts rank : job.ranks()) {
            Optional<Integer> release = NcclLayer.release(job, rank);
            if (release.isEmpty() || !job.spansNodes() || !Fabric.of(rank).equals(Optional.of(Fabric.ROCE))) {
                continue;
            }
            Optional<String> given = rank.variable(NcclLayer.GID_INDEX).filter(value -> !value.startsWith("-"));
            if (release.get() >= NcclLayer.PICKS_GID && given.isPresent()) {
                found.add(
                        suspect ? WARNING : NOTE,
                        rank,
                        NcclLayer.GID_INDEX + "=" + given.get()
                                + " fixes an index that may differ between nodes, though this NCCL picks the right address itself",
                        Fix.unset(NcclLayer.GID_INDEX));
            } else if (release.get() < NcclLayer.PICKS_GID && given.isEmpty() && suspect) {
                found.add(
                        WARNING,
                        rank,
                        "NCCL before 2.21 takes a RoCE port's first address, which routers most often do not carry",
                        Fix.set(NcclLayer.GID_INDEX, "3")
                                .noting("or the index that show_gids gives for RoCE v2 and IPv4"));
            }
        }
    }
}
