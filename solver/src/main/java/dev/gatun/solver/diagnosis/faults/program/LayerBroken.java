package dev.gatun.solver.diagnosis.faults.program;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Linking;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Remedies;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.fix.Change;
import dev.gatun.solver.diagnosis.layer.ComponentList;
import dev.gatun.solver.diagnosis.layer.MpiLayer;
import dev.gatun.solver.diagnosis.layer.TransportList;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** No rule or text says what is wrong, but the job runs on another of MPI's layers. */
@AutoService(Fault.class)
@About(topic = About.Topic.TRIAL, isOutside = true, tested = "real hardware, as the way round `shm-small`", text = """
        Nothing shows a cause, but the job runs on another of MPI's layers, or with another of Open MPI's components
        for windows or files.
        """)
public final class LayerBroken extends Fault {

    private static final String CAUSE = "the message layer that MPI takes by itself does not work here";

    public LayerBroken() {
        super("layer-broken", Need.MPI, Need.LINE);
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        List<Remedy> remedies = new ArrayList<>();
        if (job.ranks().isEmpty()) {
            return remedies;
        }
        if (MpiLayer.mayBeOpenMpi(job)) {
            remedies.addAll(forImports(job));
            remedies.addAll(Remedies.eachPml(job, CAUSE));
            remedies.add(Remedy.of(
                    "one of Open MPI's fabric components does not work here",
                    Change.set(ComponentList.BTL, "^openib,uct,ofi,usnic"),
                    Change.set("OMPI_MCA_mtl", "^ofi,psm2"),
                    Change.set("OMPI_MCA_coll", "^hcoll,ucc")));
            remedies.add(withoutSharedMemory(
                    Change.set(ComponentList.PML, "ob1"), Change.set(ComponentList.BTL, "self,tcp")));
        }
        if (MpiLayer.mayBeIntelMpi(job)) {
            if (!job.spansNodes()) {
                remedies.add(Remedy.of(CAUSE, Change.set("I_MPI_FABRICS", "shm")));
            }
            remedies.add(withoutSharedMemory(Change.set("I_MPI_FABRICS", "ofi")));
        } else if (MpiLayer.mayBeMpich(job)) {
            Stream.of("ofi", "ucx")
                    .forEach(module -> remedies.add(Remedy.of(CAUSE, Change.set("MPIR_CVAR_CH4_NETMOD", module))));
            remedies.add(withoutSharedMemory(
                    Change.set("MPIR_CVAR_NOLOCAL", "1"), Change.set(TransportList.VARIABLE, "self,tcp")));
        }
        return remedies;
    }

    private static Remedy withoutSharedMemory(Change... changes) {
        return Remedy.of("MPI's shared memory does not work here", changes)
                .costing("ranks of a node talk over the network");
    }

    /** Open MPI has components of their own for windows and for files. */
    private static List<Remedy> forImports(Evidence job) {
        List<Linking.Use> uses = job.program().map(Linking::uses).orElse(List.of());
        List<Remedy> remedies = new ArrayList<>();
        if (uses.contains(Linking.Use.CREATED_WINDOWS) || uses.contains(Linking.Use.ALLOCATED_WINDOWS)) {
            String cause = "the component that Open MPI takes for one-sided windows does not work here";
            remedies.add(Remedy.of(
                    cause,
                    Stream.concat(Stream.of(Change.set("OMPI_MCA_osc", "ucx")), MpiLayer.onUcx(true).stream())
                            .toList()));
            Stream.of("sm,pt2pt", "sm,rdma")
                    .forEach(names -> remedies.add(Remedy.of(cause, Change.set("OMPI_MCA_osc", names))));
        }
        if (uses.contains(Linking.Use.FILES)) {
            Stream.of("^ompio", "ompio")
                    .forEach(names -> remedies.add(Remedy.of(
                            "the component that Open MPI takes for MPI-IO does not work here",
                            Change.set("OMPI_MCA_io", names))));
        }
        return remedies;
    }
}
