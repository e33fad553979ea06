package dev.gatun.solver.diagnosis;

import static dev.gatun.solver.report.Finding.Severity.ERROR;
import static dev.gatun.solver.report.Finding.Severity.WARNING;

import dev.gatun.solver.Text;
import dev.gatun.solver.report.RankFacts;
import java.util.List;

/** Whether a container lets the ranks of one node share memory. */
final class NodeRules {
    /** About what Open MPI or UCX maps for each rank at start-up, and so the least that can work. */
    private static final long LEAST_SHM_BYTES = 4L << 20;

    private static final long AMPLE_SHM_BYTES = 32L << 20;

    private NodeRules() {}

    static void apply(Case job) {
        for (List<RankFacts> node : job.nodes()) {
            userNamespaces(job, node);
            long ranks = job.localRanks(node.getFirst());
            node.getFirst()
                    .node()
                    .shmFreeBytes()
                    .filter(free -> ranks > 1 && free <= ranks * AMPLE_SHM_BYTES)
                    .ifPresent(free -> job.find(
                            Fault.SHM_SMALL,
                            free < ranks * LEAST_SHM_BYTES ? ERROR : WARNING,
                            node,
                            "/dev/shm has " + Text.bytes(free.doubleValue()) + " free for " + ranks
                                    + " ranks; when it fills, they die of SIGBUS",
                            "docker run --shm-size=" + Math.ceilDiv(ranks, 4) + "g ...  # or --ipc=host"));
        }
    }

    private static void userNamespaces(Case job, List<RankFacts> node) {
        long count = node.stream()
                .map(rank -> rank.node().namespaces().getOrDefault("user", ""))
                .distinct()
                .count();
        if (count > 1
                || (job.isBeforeMpi() && node.getFirst().node().namespaces().containsKey("other-user"))) {
            job.find(
                    Fault.USER_NAMESPACE_SPLIT,
                    WARNING,
                    node,
                    "a node's ranks are in separate user namespaces, so posix and cma transfers between them fail, hang or are dropped",
                    "apptainer exec --sharens ...");
        }
    }
}
