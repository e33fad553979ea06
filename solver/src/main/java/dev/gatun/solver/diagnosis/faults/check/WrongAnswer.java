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

/** A computation whose bits are known gave others, or memory did not hold what was written. */
@AutoService(Fault.class)
@About(topic = About.Topic.CHECK, tested = "real hardware, with a fault planted in the result", text = """
        A computation whose bits are known gave others, or a GPU's memory or a file did not hold what was written. Do
        not use the node, and tell the site.
        """)
@Examples("""
        checked wrong-answers most 0 1 0 0 -> error | on n1 | --exclude=n1
        checked wrong-answers most 0 0 0 0 -> quiet
        """)
public final class WrongAnswer extends Fault {
    public WrongAnswer() {
        super("wrong-answer", Need.CHECK);
    }

    @Override
    public void check(Evidence job, Findings found) {
        Shortfalls.report(job, found, Reading.Kind.WRONG_ANSWERS, Severity.ERROR);
    }

    @Override
    public boolean blamesNodes() {
        return true;
    }
}
