package dev.gatun.solver.diagnosis.faults;

import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Linking;
import dev.gatun.solver.diagnosis.evidence.Request;
import dev.gatun.solver.diagnosis.evidence.Transports;
import java.util.ArrayList;
import java.util.List;

/** Says what the evidence lacks, so that a silence is not taken for a pass. */
public final class Gaps {
    private Gaps() {}

    /** Each says what could not be read or tested, and why. */
    public static List<String> of(Evidence job) {
        List<String> gaps = new ArrayList<>();
        List<String> unread = job.request().map(Request::unread).orElse(List.of());
        if (!unread.isEmpty()) {
            gaps.add(String.join(", ", unread) + ": only running the script would tell the value");
        }
        job.script().ifPresent(script -> gaps.addAll(script.unread()));
        job.activity().ifPresent(seen -> gaps.addAll(seen.lost()));
        if (job.ranks().isEmpty()) {
            gaps.add("the nodes, their GPUs and the transports: "
                    + (job.ending() == Evidence.Ending.UNKNOWN
                                    || job.accounting().isPresent()
                            ? "a file does not show them; doctor -- LINE and watch do"
                            : "no rank was seen"));
            return gaps;
        }
        if (job.world() > job.ranks().size()) {
            gaps.add("the settings and transports of "
                    + (job.world() - job.ranks().size()) + " of the " + job.world() + " ranks: "
                    + (job.fails() ? "the job failed before they were read" : "those ranks were not seen"));
        }
        if (job.communicates() && job.transports().stream().noneMatch(Transports::hasPaths)) {
            gaps.add("the transports: "
                    + (job.fails()
                            ? "the job failed before they showed"
                            : "none was seen, as is usual in a short run"));
        }
        if (job.activity().isPresent() && job.uses(Linking.Use.NCCL) && job.sharesNodes()) {
            gaps.add(
                    "NCCL's paths straight between a node's GPUs: they do not show from outside; doctor -- LINE lists them");
        }
        if (job.mayUseMpi()
                && job.ranks().stream()
                        .anyMatch(rank -> rank.cuda().isUsed() && !rank.cuda().wasAsked())) {
            boolean known =
                    job.ranks().stream().anyMatch(rank -> rank.cuda().chosen().isPresent());
            gaps.add((known ? "" : "which GPU each rank took, and ")
                    + "whether MPI can read a GPU's memory: doctor -- LINE tests that");
        }
        if (job.communicates()
                && !job.spansNodes()
                && (!job.measurements().isEmpty()
                        || (job.endedWell() && !job.tasksThatMeet().isEmpty()))) {
            gaps.add("the network between nodes: all ranks ran on one");
        }
        return gaps;
    }
}
