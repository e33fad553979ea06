package dev.gatun.solver.diagnosis.faults.program;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.KnownIssue;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Need;

/** A known issue that is none of the other faults. The issues are data, which the reader of a log is given. */
@AutoService(Fault.class)
@About(topic = About.Topic.PROGRAM, isOutside = true, tested = "written facts only", text = """
        The log has the text of a [known issue](explain.md#known-issues) that is none of the other faults. Its fix
        names the issue, whose page has its source.
        """)
public final class KnownIssueSeen extends Fault {
    public KnownIssueSeen() {
        super(KnownIssue.FINDING, Need.AGENT);
    }
}
