package dev.gatun.solver.diagnosis.faults.script;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Resources;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.evidence.Script.Command;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The batch script's own shell fills in a task's number, so every task gets the same. */
@AutoService(Fault.class)
@About(topic = About.Topic.SCRIPT, isOutside = true, tested = "written facts only", text = """
        `$SLURM_PROCID`, `$SLURM_LOCALID`, `$SLURM_NODEID` or the like is expanded by the batch script's shell, so
        every task gets the same rank or GPU. Put it in single quotes after `bash -c`, or in a wrapper.
        """)
@Examples("""
    batch -N1 --ntasks-per-node=4 --gres=gpu:4~export CUDA_VISIBLE_DEVICES=$SLURM_LOCALID~srun ./app -> error | $SLURM_LOCALID | bash -c
    batch -N2~R=$SLURM_NODEID~srun torchrun --nnodes 2 --node_rank $R --master_addr $H a.py -> error | $SLURM_NODEID | bash -c
    batch -n 4~export RANK=$SLURM_PROCID~srun python a.py -> error | $SLURM_PROCID | bash -c
    batch -n 4~srun bash -c './app $SLURM_PROCID' -> quiet
    batch -n 4~srun bash -c "./app \\$SLURM_PROCID" -> quiet
    batch -n 1~srun ./app $SLURM_PROCID -> quiet
    """)
public final class RankExpandedEarly extends ScriptFault {

    private static final Pattern NUMBER = Pattern.compile(
            "SLURM_(PROCID|LOCALID|NODEID)|OMPI_COMM_WORLD_(LOCAL_)?RANK|PMIX?_(LOCAL_)?RANK|PALS_(LOCAL_)?RANKID|FLUX_TASK_(RANK|LOCAL_ID)");
    private static final List<String> PER_TASK = List.of(
            "RANK", "LOCAL_RANK", "NODE_RANK", "CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES");

    public RankExpandedEarly() {
        super("rank-expanded-early");
    }

    @Override
    void check(Script script, Findings found) {
        for (Command command : script.launches()) {
            Resources step = command.step();
            if (step.tasks().orElseGet(() -> Steps.leastNodes(script, command)) == 1) {
                continue;
            }
            // With c10d, torchrun numbers the nodes itself.
            if (command.words().stream().noneMatch(word -> word.endsWith("c10d"))) {
                report(command.from(), command.line(), step, found);
            }
            for (String name : PER_TASK) {
                script.setting(name, command)
                        .filter(_ -> !Steps.hasWrapper(command)
                                && Torchrun.of(command).isEmpty())
                        .ifPresent(setting -> report(setting.from(), setting.line(), step, found));
            }
        }
    }

    private static void report(Set<String> from, Script.Line line, Resources step, Findings found) {
        from.stream()
                .filter(NUMBER.asMatchPredicate())
                .filter(name -> !(name.contains("LOCAL") && step.tasksPerNode().orElse(1L) == 1)
                        && !(name.contains("NODE") && step.nodes().orElse(1L) == 1))
                .forEach(
                        name -> found.addAt(
                                ERROR,
                                line,
                                "the script's own shell expands $" + name
                                        + " before any task starts, so all tasks get the same value",
                                edit(
                                        "leave it to each task's shell: put the command, with this in it, in bash -c '...' after the launcher")));
    }
}
