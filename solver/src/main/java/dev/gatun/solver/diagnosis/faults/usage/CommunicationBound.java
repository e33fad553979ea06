package dev.gatun.solver.diagnosis.faults.usage;

import static dev.gatun.solver.diagnosis.evidence.Severity.NOTE;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.JobTime;
import dev.gatun.solver.diagnosis.evidence.Transports;
import dev.gatun.solver.diagnosis.evidence.Usage;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Loss;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Remedies;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.layer.MpiLayer;
import java.util.ArrayList;
import java.util.List;

/** Even the ranks that are waited for spend much of their time in communication. */
@AutoService(Fault.class)
@About(topic = About.Topic.TIME, isOutside = true, tested = "real hardware", text = """
        Even the ranks that are waited for communicate for 30% of the time, or for a warning 60%. `MPI_Init` does not
        count. Ranks that are the slow one by turns look the same.
        """)
@Examples("""
        timed; time 0,1,2,3 0.2 0.8 0 -> warning | every rank communicates for 80% of the time or so, most of it in MPI_Allreduce from main (a.c:9) | fewer ranks
        timed; time 0,1,2,3 0.6 0.4 0 -> note | 40% | fewer ranks
        timed; time 0,1,2,3 0.8 0.2 0 -> quiet
        timed; time 0,1,2,3 0.2 0.8 0; usage.*.spots.1.function='MPI_Init' -> quiet
        """)
public final class CommunicationBound extends Fault {
    private static final double GRAVE = 0.6;
    private static final double NOTICEABLE = 0.3;

    public CommunicationBound() {
        super("communication-bound", Need.USAGE, Need.PEERS);
    }

    @Override
    public void check(Evidence job, Findings found) {
        LoadImbalance.withCoresEnough(job, found).ifPresent(time -> {
            double share = time.mean(Usage::waiting) - LoadImbalance.loss(time);
            // Unseen ranks may be the ones at work, and a busy GPU's host has nothing to do but wait.
            if (share < NOTICEABLE
                    || time.ranks().size() < job.world()
                    || job.profile().gpus().stream()
                            .anyMatch(gpu -> !gpu.ranks().isEmpty() && gpu.use() > 0.8)) {
                return;
            }
            boolean crowded = time.mean(Usage::coreWait) > Usage.CROWDED;
            boolean tcp = job.transports().stream()
                    .flatMap(rank -> rank.links().stream())
                    .anyMatch(Transports.Link::isTcpOnly);
            found.addLoss(
                    share >= GRAVE ? WARNING : NOTE,
                    List.of(),
                    "every rank communicates for " + Text.percent(share) + " of the time or so"
                            + time.mostly(Usage.Kind.COMMUNICATION) + (tcp ? "; messages go over TCP" : "")
                            + (crowded
                                    ? "; other processes take the ranks' cores, so they also wait for each other's turn"
                                    : ""),
                    Fix.of()
                            .noting(
                                    "try fewer ranks or nodes, which may be as fast; in the code, send fewer and larger messages. If ranks are the slow one by turns, that looks the same"),
                    new Loss(share, time.cost(share), "communication" + time.mostly(Usage.Kind.COMMUNICATION)));
        });
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        if (own.isEmpty() || job.fails() || !MpiLayer.mayBeOpenMpi(job)) {
            return List.of();
        }
        List<Remedy> remedies =
                new ArrayList<>(Remedies.eachPml(job, "another message layer is faster for this program"));
        if (JobTime.of(job.usage()).mean(Usage::coreWait) > Usage.CROWDED) {
            remedies.add(Remedies.YIELDING);
        }
        return remedies;
    }
}
