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

/** A GPU has memory errors, has lost lanes or links, or failed a call. */
@AutoService(Fault.class)
@About(topic = About.Topic.CHECK, tested = "a stand-in for NVML", text = """
        A GPU has uncorrected memory errors, a pending or failed remap, a narrow PCIe link or fewer NVLinks than its
        like, or a call on it failed.
        """)
@Examples("""
        checked gpu-health most 0 0 0 2 -> warning | on n3 | --exclude=n3
        checked gpu-health most 0 0 0 0 -> quiet
        """)
public final class GpuUnhealthy extends Fault {
    public GpuUnhealthy() {
        super("gpu-unhealthy", Need.CHECK, Need.GPU);
    }

    @Override
    public void check(Evidence job, Findings found) {
        Shortfalls.report(job, found, Reading.Kind.GPU_HEALTH, Severity.WARNING);
    }

    @Override
    public boolean blamesNodes() {
        return true;
    }
}
