package dev.gatun.solver.diagnosis.faults.script;

import static dev.gatun.solver.diagnosis.evidence.Severity.NOTE;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.Spelling;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.evidence.Script.Directive;
import dev.gatun.solver.diagnosis.evidence.Severity;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.fix.Fix;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The script uses a scheduler's variable that this job does not get. */
@AutoService(Fault.class)
@About(topic = About.Topic.SCRIPT, isOutside = true, tested = "written facts only", text = """
        The script uses another scheduler's variable, or a misspelt one of Slurm's. `$SLURM_CPUS_PER_TASK` or
        `$SLURM_ARRAY_TASK_ID` without its directive is a note, since the option may be given to `sbatch`.
        """)
@Examples("""
    batch -N1~cd $PBS_O_WORKDIR~srun ./app -> warning | another scheduler | SLURM_SUBMIT_DIR
    batch -c 4~export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASKS~srun ./app -> warning | sets no | SLURM_CPUS_PER_TASK
    batch -N1~export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK~srun ./app -> note | empty | --cpus-per-task
    batch -N1~srun ./app $SLURM_ARRAY_TASK_ID -> note | empty | --array
    batch -N1~export OMP_NUM_THREADS=${SLURM_CPUS_PER_TASK:-1}~srun ./app -> quiet
    batch -N1~PBS_O_WORKDIR=$PWD~cd $PBS_O_WORKDIR~srun ./app -> quiet
    """)
public final class JobVariableUnset extends ScriptFault {

    private static final Map<String, String> FROM_PBS = Map.of(
            "PBS_O_WORKDIR",
            "$SLURM_SUBMIT_DIR",
            "PBS_NODEFILE",
            "scontrol show hostnames",
            "PBS_JOBID",
            "$SLURM_JOB_ID",
            "PBS_NP",
            "$SLURM_NTASKS",
            "PBS_ARRAYID",
            "$SLURM_ARRAY_TASK_ID",
            "PBS_ARRAY_INDEX",
            "$SLURM_ARRAY_TASK_ID",
            "LSB_JOBINDEX",
            "$SLURM_ARRAY_TASK_ID",
            "SGE_TASK_ID",
            "$SLURM_ARRAY_TASK_ID",
            "NSLOTS",
            "$SLURM_NTASKS");
    private static final Map<String, String> ON_REQUEST = Map.of(
            "SLURM_CPUS_PER_TASK",
            "cpus-per-task",
            "SLURM_ARRAY_TASK_ID",
            "array",
            "SLURM_NTASKS_PER_NODE",
            "ntasks-per-node",
            "SLURM_GPUS_PER_NODE",
            "gpus-per-node");
    private static final List<String> SLURMS = Stream.of(
                    ("JOB_ID JOBID JOB_UID JOB_GID JOB_NAME NTASKS NPROCS NNODES JOB_NUM_NODES NODELIST JOB_NODELIST SUBMIT_DIR ARRAY_TASK_ID ARRAY_JOB_ID PROCID LOCALID NODEID"
                                    + " CPUS_PER_TASK GPUS_PER_TASK CPUS_ON_NODE GPUS_ON_NODE GPUS_PER_NODE NTASKS_PER_NODE TASKS_PER_NODE")
                            .split(" ", -1))
            .map(name -> "SLURM_" + name)
            .toList();

    public JobVariableUnset() {
        super("job-variable-unset");
    }

    @Override
    void check(Script script, Findings found) {
        boolean mixed =
                script.directives().stream().map(Directive::prefix).distinct().count() > 1;
        script.uses().forEach((name, line) -> {
            if (mixed || script.settings().containsKey(name)) {
                return;
            }
            if (script.isForSlurm() && FROM_PBS.containsKey(name)) {
                report(
                        found,
                        WARNING,
                        line,
                        "$" + name + " is another scheduler's, so it is empty unless the site imitates that",
                        edit("use " + FROM_PBS.get(name)));
            } else if (script.submitter().matches("qsub|bsub") && SLURMS.contains(name)) {
                report(
                        found,
                        WARNING,
                        line,
                        "$" + name + " is another scheduler's, so it is empty here",
                        edit("use this scheduler's own, or write the value out"));
            } else if (script.isForSlurm()
                    && ON_REQUEST.containsKey(name)
                    && !script.asked().has(ON_REQUEST.getOrDefault(name, ""))
                    && !script.asked().options().isEmpty()) {
                report(
                        found,
                        NOTE,
                        line,
                        "$" + name + " is empty unless the job is submitted with --" + ON_REQUEST.get(name),
                        edit("add #SBATCH --" + ON_REQUEST.get(name) + "=..."));
            } else if (script.isForSlurm() && name.startsWith("SLURM_") && !SLURMS.contains(name)) {
                Spelling.meant(name, SLURMS)
                        .filter(meant -> Spelling.distance(name, meant) == 1)
                        .ifPresent(meant -> report(
                                found,
                                WARNING,
                                line,
                                "Slurm sets no $" + name + ", so it is empty",
                                edit("write $" + meant)));
            }
        });
    }

    /** A line that only prints or tests it may expect it to be empty. */
    private static void report(Findings found, Severity severity, Script.Line line, String evidence, Fix fix) {
        if (!line.shown().matches("(?s)(echo|printf|\\[|test).*")) {
            found.addAt(severity, line, evidence, fix);
        }
    }
}
