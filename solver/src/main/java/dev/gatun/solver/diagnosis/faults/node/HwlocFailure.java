package dev.gatun.solver.diagnosis.faults.node;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.fix.Change;
import java.util.List;

/** hwloc, by which every MPI learns the node's layout, hangs or crashes in a plug-in that looks for GPUs. */
@AutoService(Fault.class)
@About(topic = About.Topic.LAUNCH, isOutside = true, tested = "real hardware", text = """
        The start hangs or crashes in an hwloc plug-in, as when a server on port 6006 is taken for a display. Set
        `HWLOC_COMPONENTS=-gl`.
        """)
public final class HwlocFailure extends Fault {

    public HwlocFailure() {
        super("hwloc-failure", Need.MPI, Need.LINE);
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        return List.of(Remedy.of(
                "hwloc hangs or crashes in a plug-in that looks for GPUs, as when it takes a server on ports 6000 to 6009 for a display",
                Change.set("HWLOC_COMPONENTS", "-gl,-opencl,-levelzero")));
    }
}
