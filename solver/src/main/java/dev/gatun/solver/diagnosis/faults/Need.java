package dev.gatun.solver.diagnosis.faults;

import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.JobTime;
import dev.gatun.solver.diagnosis.evidence.Linking;
import dev.gatun.solver.diagnosis.evidence.Measurement;
import dev.gatun.solver.diagnosis.evidence.Transports;
import dev.gatun.solver.diagnosis.layer.Fabric;
import dev.gatun.solver.diagnosis.report.Report;

/** What a run must have had for a fault's absence to mean anything. A check that needs peers, nodes or neighbours is skipped for a lone rank, and one that names MPI for a job that has none. */
public enum Need {
    MPI("ranks that ran MPI"),
    LINE("doctor -- LINE"),
    SCRIPT("explain, with the script"),
    AGENT("watch or attach"),
    USAGE("watch or attach, for a few seconds"),
    CHECK("the check command"),
    USAGE_OR_CHECK("watch or attach for a few seconds, or check on a GPU"),
    PEERS("several ranks"),
    NODES("several nodes"),
    NEIGHBOURS("several ranks on a node"),
    GPU("a GPU"),
    UCX("UCX"),
    NCCL("a job that uses NCCL"),
    RDMA("an RDMA port"),
    LINKS("measured links"),
    NODES_OR_FLOOR("several nodes, or a floor"),
    SWEEP("a timed sweep");

    final String what;

    Need(String what) {
        this.what = what;
    }

    boolean isMetBy(Report report) {
        Evidence job = report.evidence();
        return switch (this) {
            case MPI -> job.ranks().stream().anyMatch(rank -> rank.mpi().isPresent());
            case LINE ->
                report.launch().filter(line -> !line.trials().isEmpty()).isPresent();
            case SCRIPT -> job.script().isPresent();
            case AGENT -> job.transports().stream().anyMatch(rank -> rank.source() == Transports.Source.WATCHED);
            case USAGE -> JobTime.toJudge(job).isPresent();
            case CHECK -> !job.checked().isEmpty();
            case USAGE_OR_CHECK -> USAGE.isMetBy(report) || (CHECK.isMetBy(report) && GPU.isMetBy(report));
            case PEERS -> job.world() > 1;
            case NODES -> job.nodes().size() > 1;
            case NEIGHBOURS -> job.sharesNodes();
            case GPU ->
                job.ranks().stream().anyMatch(rank -> rank.cuda().chosen().isPresent());
            case UCX -> job.ranks().stream().anyMatch(rank -> rank.ucx().isPresent());
            case NCCL -> job.uses(Linking.Use.NCCL);
            case RDMA -> job.ranks().stream().anyMatch(rank -> Fabric.of(rank).isPresent());
            case LINKS ->
                job.measurements().stream().anyMatch(rank -> !rank.allLinks().isEmpty());
            case NODES_OR_FLOOR ->
                job.nodes().size() > 1
                        || job.asked().minBandwidth().isPresent()
                        || job.asked().maxLatency().isPresent();
            case SWEEP -> job.measurements().stream().anyMatch(Measurement::hasSweep);
        };
    }
}
