package dev.gatun.solver.diagnosis.faults.node;

import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Remedies;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.fix.Change;
import dev.gatun.solver.diagnosis.fix.Fix;
import java.util.ArrayList;
import java.util.List;

/** Each rank is in a PID namespace of its own, so the process ids that shared memory goes by mean nothing to its neighbours. */
@AutoService(Fault.class)
@About(topic = About.Topic.CONTAINER, tested = "real hardware (with `unshare`)", text = """
        Each rank has a PID namespace of its own, and shared memory crashes with SIGSEGV. Drop `--pid` or
        `--containall`, or start the launcher inside one namespace.
        """)
@Examples("""
        node.namespaces.own-pid='seen'; early -> warning | PID namespace | no --pid
        script srun apptainer exec --nv --pid a.sif app -> warning | PID namespace | with no --pid
        node.namespaces.own-pid='seen'; env.OMPI_MCA_smsc='^cma'; early -> quiet
        """)
public final class PidNamespaceSplit extends Fault {

    private static final String CAUSE =
            "each rank has a PID namespace of its own, so copying from a neighbour by its process id crashes or reads the wrong process";
    private static final List<String> OPTIONS = List.of("pid", "containall", "compat");

    public PidNamespaceSplit() {
        super("pid-namespace-split", Need.MPI, Need.NEIGHBOURS);
    }

    @Override
    public List<Evidence.Source> judgesAlone() {
        return List.of(Evidence.Source.REQUEST);
    }

    @Override
    public void check(Evidence job, Findings found) {
        List<String> options = job.containerOptions(OPTIONS);
        Fix fix = Fix.of((options.isEmpty() ? List.of("pid") : options)
                        .stream().map(Change::drop).toList())
                .noting("or start the launcher inside the one namespace");
        for (RankFacts rank : job.mayFail() ? job.ranksOrPlan() : List.<RankFacts>of()) {
            if ((!options.isEmpty() || rank.node().namespaces().containsKey("own-pid"))
                    && job.localRanks(rank) > 1
                    && !SingleCopyDenied.isOff(rank)) {
                found.add(WARNING, rank, CAUSE, fix);
            }
        }
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        if (!Remedies.areSplit(job, "pid")) {
            return List.of();
        }
        List<Remedy> remedies = new ArrayList<>(
                Remedies.withoutContainerOptions(job, "means that " + CAUSE, OPTIONS.toArray(String[]::new)));
        remedies.addAll(Remedies.sharingWrappers(job, CAUSE));
        remedies.add(Remedies.withoutSingleCopy(job, CAUSE));
        return remedies;
    }
}
