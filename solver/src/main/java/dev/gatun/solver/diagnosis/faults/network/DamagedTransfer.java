package dev.gatun.solver.diagnosis.faults.network;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.Invocation;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Measurement;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.fix.Fix;

/** A message did not arrive as it was sent. */
@AutoService(Fault.class)
@About(topic = About.Topic.MEASURED, tested = "written facts only", text = """
        A message did not arrive as it was sent. Use `--halo staged`, and tell the site.
        """)
@Examples("""
        measurements.0.links.0.intact=false -> error | host path | --halo staged
        healthy -> quiet
        """)
public final class DamagedTransfer extends Fault {

    public DamagedTransfer() {
        super("damaged-transfer", Need.PEERS, Need.LINKS);
    }

    @Override
    public void check(Evidence job, Findings found) {
        for (Measurement measured : job.measurements()) {
            measured.allLinks().stream()
                    .filter(link -> !link.intact())
                    .forEach(link -> found.add(
                            ERROR,
                            job.ranksNumbered(measured.rank(), link.peer()),
                            "messages on the " + link.path() + " path did not arrive as they were sent",
                            Fix.manual(
                                    Invocation.COMMAND + " --halo staged ...",
                                    "and send this report to the site's administrators")));
        }
    }

    @Override
    public boolean blamesNodes() {
        return true;
    }
}
