package dev.gatun.solver.diagnosis.faults.node;

import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Remedies;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.fix.Want;
import java.util.ArrayList;
import java.util.List;

/** A node's ranks are in separate user namespaces. */
@AutoService(Fault.class)
@About(topic = About.Topic.CONTAINER, tested = "real hardware (with `unshare`)", text = """
        Each rank has a user namespace of its own, as unprivileged Apptainer gives: `open(file_name=/proc/.../fd/...)
        failed: Permission denied`, `process_vm_readv ... Operation not permitted`, or a hang. Use `apptainer exec
        --sharens`.
        """)
@Examples("""
        node.namespaces.user='u$R' -> warning | separate user namespaces | --sharens
        node.namespaces.other-user='seen'; before-mpi -> warning | separate | --sharens
        node.namespaces.user='u$N' -> quiet
        """)
public final class UserNamespaceSplit extends Fault {

    private static final String CAUSE =
            "a node's ranks are in separate user namespaces, so posix and cma transfers between them fail, hang or are dropped";
    private static final Fix SHARED = Fix.of(Want.SHARED_NAMESPACES.ask()).noting("from Apptainer 1.3");

    public UserNamespaceSplit() {
        super("user-namespace-split", "host", Need.MPI, Need.NEIGHBOURS);
    }

    @Override
    public void check(Evidence job, Findings found) {
        for (List<RankFacts> node : job.nodes()) {
            long count = node.stream()
                    .map(rank -> rank.node().namespaces().getOrDefault("user", ""))
                    .distinct()
                    .count();
            if (count > 1
                    || (job.isStarting() && node.getFirst().node().namespaces().containsKey("other-user"))) {
                found.add(WARNING, node, CAUSE, SHARED);
            }
        }
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(Symptom.error(
                "a rank may not open its neighbour's shared memory, as when each has a user namespace of its own",
                SHARED.noting("from Apptainer 1.3; or export UCX_POSIX_USE_PROC_LINK=n"),
                "open(file_name=/proc/*failed"));
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        if (!Remedies.areSplit(job, "user")) {
            return List.of();
        }
        List<Remedy> remedies = new ArrayList<>(List.of(Remedy.of(CAUSE, SHARED.changes())));
        remedies.addAll(Remedies.sharingWrappers(job, CAUSE));
        remedies.add(Remedies.withoutSingleCopy(job, CAUSE));
        return remedies;
    }
}
