package dev.gatun.solver.diagnosis.faults.launch;

import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.fix.Want;
import java.util.List;

/** The launcher or the scheduler will not start the line as it stands. */
@AutoService(Fault.class)
@About(topic = About.Topic.LAUNCH, isOutside = true, tested = "real hardware (the last)", text = """
        The launcher will not start the line: run as root, an unknown option or partition, a job that is over, or
        another step that holds the CPUs (`srun --overlap`).
        """)
@Examples("""
        line srun ./app; head.allocated=true; ending='hung' -> warning | another step | srun --overlap
        line mpirun ./app; head.allocated=true; ending='hung' -> quiet
        """)
public final class LaunchRefused extends Fault {

    private static final String STEP = "another step of this job holds its CPUs or GPUs, so the launcher waits";
    private static final Symptom ROOT = Symptom.error(
            "Open MPI does not run as root unless it is told to",
            Fix.of(Want.AS_ROOT.ask()).noting("or run as another user"),
            "has detected an attempt to run as root");

    public LaunchRefused() {
        super("launch-refused", Need.LINE);
    }

    @Override
    public void check(Evidence job, Findings found) {
        if (mayWaitForStep(job) && job.ending() == Evidence.Ending.HUNG) {
            found.add(
                    WARNING,
                    "no task starts; most likely " + STEP,
                    Fix.of(Want.OVERLAP.ask()).noting("squeue --steps shows the others"));
        }
    }

    private static boolean mayWaitForStep(Evidence job) {
        return job.ranks().isEmpty() && job.isAllocated() && job.platforms().launcherCan(Want.OVERLAP);
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(
                ROOT,
                Symptom.error(
                        "the launcher does not know an option: it may be another MPI's, or another version's",
                        Fix.manual("mpirun --version", "then correct the option"),
                        "unrecognized argument",
                        "!unrecognized arguments",
                        "Error: unknown option",
                        "srun: unrecognized option",
                        "srun: invalid option",
                        "An unrecognized option was included on the"),
                Symptom.error(
                        "Slurm has no such partition, account or resource for you",
                        Fix.manual("sinfo -o '%P %G %f'; sacctmgr show assoc user=$USER", "what there is"),
                        "Invalid partition name specified",
                        "invalid partition specified",
                        "Invalid account or account/partition combination",
                        "Invalid generic resource (gres) specification",
                        "Invalid qos specification",
                        "Invalid feature specification",
                        "Job violates accounting/QOS policy",
                        "Memory specification can not be satisfied"),
                Symptom.error(
                        "Slurm's variables from an outer job contradict this one's",
                        Fix.unset(
                                        "SLURM_MEM_PER_CPU",
                                        "SLURM_MEM_PER_NODE",
                                        "SLURM_CPUS_PER_TASK",
                                        "SLURM_TRES_PER_TASK")
                                .noting("before srun"),
                        "SLURM_MEM_PER_NODE are mutually exclusive",
                        "set by two different environment variables"),
                Symptom.error(
                        "the Slurm job that the environment names is over",
                        Fix.unset("SLURM_JOB_ID", "SLURM_JOBID").noting("or get a new allocation"),
                        "Slurm job *has expired",
                        "Unable to confirm allocation for job"),
                Symptom.error(
                        "the script has DOS line ends",
                        Fix.manual("sed -i 's/\\r$//' job.sh", ""),
                        "Batch script contains DOS line breaks"),
                Symptom.note(
                        STEP,
                        Fix.of(Want.OVERLAP.ask()).noting("or give each step its share, with --exact"),
                        "step creation temporarily disabled",
                        "step creation still disabled"));
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        if (job.logged(ROOT)) {
            return List.of(Remedy.of(ROOT.cause(), ROOT.fix().changes()));
        }
        return mayWaitForStep(job) ? List.of(Remedy.of(STEP, Want.OVERLAP.ask())) : List.of();
    }
}
