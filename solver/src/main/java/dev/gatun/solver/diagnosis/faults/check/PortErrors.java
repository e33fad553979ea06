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

/** A network port counted errors, or lost its link, while it was tested. */
@AutoService(Fault.class)
@About(topic = About.Topic.CHECK, tested = "written facts only", text = """
        A network card counted errors, or lost its link, during the check.
        """)
@Examples("""
        checked port-errors most 0 40 0 0 -> warning | on n1 | --exclude=n1
        checked port-errors most 0 0 0 0 -> quiet
        """)
public final class PortErrors extends Fault {
    public PortErrors() {
        super("port-errors", Need.CHECK);
    }

    @Override
    public void check(Evidence job, Findings found) {
        Shortfalls.report(job, found, Reading.Kind.PORT_ERRORS, Severity.WARNING);
    }

    @Override
    public boolean blamesNodes() {
        return true;
    }
}
