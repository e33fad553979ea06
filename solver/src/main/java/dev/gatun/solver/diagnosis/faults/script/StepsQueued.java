package dev.gatun.solver.diagnosis.faults.script;

import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.evidence.Script.Command;
import dev.gatun.solver.diagnosis.evidence.Script.Command.Trait;
import dev.gatun.solver.diagnosis.evidence.Script.Launcher;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.fix.Want;

/** Steps that are meant to run side by side each ask for the whole job. */
@AutoService(Fault.class)
@About(topic = About.Topic.SCRIPT, isOutside = true, tested = "written facts only", text = """
        Several `srun ... &` each take all of the job's tasks, so they run one after another. Give each its share.
        """)
@Examples("""
    batch -n 8~srun ./a &~srun ./b &~wait -> warning | all 8 | --ntasks=
    batch -n 8~for i in 1 2; do srun ./a $i & done~wait -> warning | all 8 | --ntasks=
    batch -n 8~srun -n 4 ./a &~srun -n 4 ./b &~wait -> quiet
    batch -n 8~srun ./a &~wait~srun ./b &~wait -> quiet
    batch -n 8~srun --overlap ./a &~srun --overlap ./b &~wait -> quiet
    """)
public final class StepsQueued extends ScriptFault {

    public StepsQueued() {
        super("steps-queued");
    }

    @Override
    void check(Script script, Findings found) {
        long tasks = script.asked().tasks().orElse(1L);
        boolean running = false;
        for (Command command : script.commands()) {
            running &= !command.name().equals("wait");
            if (tasks > 1
                    && command.is(Trait.BACKGROUND)
                    && command.launcher().filter(StepsQueued::takesAll).isPresent()) {
                if (running
                        || (command.is(Trait.REPEATED)
                                && script.commands().stream()
                                        .noneMatch(other -> other.name().equals("wait") && other.is(Trait.NESTED)))) {
                    found.addAt(
                            WARNING,
                            command.line(),
                            "each of these steps takes all " + tasks
                                    + " of the job's tasks, so they run one after another",
                            Fix.of(Want.RANKS.ask("N"))
                                    .noting("each step's share, with --exact and its share of the memory"));
                }
                running = !command.is(Trait.NESTED);
            }
        }
    }

    private static boolean takesAll(Launcher launcher) {
        return launcher.isSrun()
                && !launcher.open()
                && !launcher.own().has("ntasks", "nodes", "ntasks-per-node", "nodelist", "overlap", "oversubscribe");
    }
}
