package dev.gatun.solver.diagnosis.faults.network;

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
import dev.gatun.solver.diagnosis.layer.ComponentList;
import dev.gatun.solver.diagnosis.layer.Fabric;
import dev.gatun.solver.diagnosis.layer.MpiLayer;
import java.util.List;

/** Open MPI's ranks chose different message layers. */
@AutoService(Fault.class)
@About(topic = About.Topic.NETWORK, isOutside = true, tested = "real hardware", text = """
        Open MPI took UCX on some nodes and ob1 on others: `selected pml ob1, but peer ... selected pml ucx`. Set
        `OMPI_MCA_pml`.
        """)
@Examples("""
        failed; facts.3.start.environment.OMPI_MCA_pml='ucx' -> warning | differ in their pml settings | OMPI_MCA_pml=ob1
        facts.3.start.environment.OMPI_MCA_pml='ucx' -> quiet
        """)
public final class PmlMismatch extends Fault {

    private static final String CAUSE =
            "Open MPI chose one message layer (pml) on some nodes and another on the rest, as when only some have an RDMA card";
    private static final Fix ONE_LAYER = Fix.set(ComponentList.PML, "ob1").noting("or ucx: the same for all ranks");

    public PmlMismatch() {
        super("pml-mismatch", Need.MPI, Need.LINE, Need.PEERS);
    }

    @Override
    public void check(Evidence job, Findings found) {
        if (job.fails()
                && MpiLayer.mayBeOpenMpi(job)
                && job.ranks().stream().map(PmlMismatch::grounds).distinct().count() > 1) {
            found.add(
                    WARNING,
                    "the ranks differ in their pml settings or in having an RDMA port, so Open MPI may choose different message layers",
                    ONE_LAYER);
        }
    }

    private static List<Object> grounds(RankFacts rank) {
        return List.of(
                Fabric.of(rank).isPresent(),
                rank.variable(ComponentList.PML),
                rank.conditions().stream()
                        .flatMap(own -> own.settings().stream())
                        .filter(setting -> setting.name().startsWith(ComponentList.PML))
                        .toList());
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(
                Symptom.error(CAUSE, ONE_LAYER, "selected pml *, but peer", "Failed to receive UCX worker address"));
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        return own.isEmpty() ? List.of() : Remedies.eachPml(job, CAUSE);
    }
}
