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

/** A node's cores, memory, GPU or file system are slower than their like, or than their design allows. */
@AutoService(Fault.class)
@About(topic = About.Topic.CHECK, tested = "real hardware (a node starved of CPU)", text = """
        A node's cores, memory, GPU or file system were slow in three tries.
        """)
@Examples("""
        checked speed like 10 10 4 11 -> warning | on n2, figure is 4 GB/s, against a typical 10 GB/s | --exclude=n2
        checked speed least 1 1 1 1 -> warning | should be at least 5 GB/s | every node
        checked speed like 10 9 8 11 -> quiet
        checked speed like 10 10 4 11; nodes.2.checks.0.standard.like.threads=2 -> quiet
        """)
public final class SlowPart extends Fault {
    public SlowPart() {
        super("slow-part", Need.CHECK);
    }

    @Override
    public void check(Evidence job, Findings found) {
        Shortfalls.report(job, found, Reading.Kind.SPEED, Severity.WARNING);
    }

    @Override
    public boolean blamesNodes() {
        return true;
    }
}
