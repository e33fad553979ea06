package dev.gatun.solver.diagnosis.faults.launch;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.fix.Fix;
import java.util.List;

/** The line waits in the scheduler's queue. */
@AutoService(Fault.class)
@About(topic = About.Topic.LAUNCH, isOutside = true, tested = "real hardware", text = """
        The line waits in Slurm's queue, as each trial would. Run `doctor` inside an allocation.
        """)
@Examples("""
        log srun: job 7 queued and waiting for resources; ending='hung' -> error | queue | salloc
        log srun: job 7 queued and waiting for resources -> quiet
        """)
public final class JobQueued extends Fault {

    private static final Symptom QUEUED = Symptom.of(
            Symptom.Weight.HINT,
            ERROR,
            "the line waits in Slurm's queue, as each trial would",
            Fix.manual(
                    "salloc ...",
                    "then run doctor inside that allocation, or in the batch script; or raise --watchdog"),
            "queued and waiting for resources");

    public JobQueued() {
        super("job-queued", Need.LINE);
    }

    @Override
    public void check(Evidence job, Findings found) {
        if (job.ending() == Evidence.Ending.HUNG && job.ranks().isEmpty() && job.logged(QUEUED)) {
            found.add(ERROR, QUEUED.cause(), QUEUED.fix());
        }
    }

    @Override
    public boolean endsSearch(Evidence job) {
        return true;
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(QUEUED);
    }
}
