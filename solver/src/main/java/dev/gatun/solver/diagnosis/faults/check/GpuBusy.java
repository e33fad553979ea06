package dev.gatun.solver.diagnosis.faults.check;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Reading;
import dev.gatun.solver.diagnosis.evidence.Severity;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Shortfalls;

/** Another process is loading a GPU, so its speed says nothing of its health. */
@AutoService(Fault.class)
@About(topic = About.Topic.CHECK, tested = "real hardware", text = """
        Another process is loading a GPU, so it is neither passed nor blamed. Check again when it is yours alone.
        """)
@Examples("""
        checked gpu-others most 90 0 0 0 -> warning | on n0 | check again
        checked gpu-others most 0 0 0 0 -> quiet
        """)
public final class GpuBusy extends Fault {
    public GpuBusy() {
        super("gpu-busy", Need.CHECK, Need.GPU);
    }

    @Override
    public void check(Evidence job, Findings found) {
        Shortfalls.report(job, found, Reading.Kind.GPU_OTHERS, Severity.WARNING);
    }
}
