package dev.gatun.solver.diagnosis.faults.script;

import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.evidence.Script.Command;
import dev.gatun.solver.diagnosis.evidence.Script.Command.Trait;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;

/** A launcher in a while-read loop swallows the rest of the lines. */
@AutoService(Fault.class)
@About(topic = About.Topic.SCRIPT, isOutside = true, tested = "written facts only", text = """
        `srun` or `mpirun` in a `while read` loop takes the rest of the loop's input. Give it `< /dev/null`.
        """)
@Examples("""
    batch -n 4~while read -r f; do~srun ./app $f~done < list -> warning | only once | /dev/null
    batch -n 4~while read -r f; do srun ./app $f < /dev/null; done < list~srun ./sum -> quiet
    batch -n 4~for f in a b; do srun ./app $f; done -> quiet
    """)
public final class LoopInputTaken extends ScriptFault {

    public LoopInputTaken() {
        super("loop-input-taken");
    }

    @Override
    void check(Script script, Findings found) {
        for (Command command : script.launches()) {
            if (command.is(Trait.SHARES_LOOP_INPUT)
                    && !command.is(Trait.BACKGROUND)
                    && command.launcher()
                            .filter(one -> (one.isSrun() || one.isMpirun())
                                    && !one.open()
                                    && !one.own().has("input", "stdin"))
                            .isPresent()) {
                found.addAt(
                        WARNING,
                        command.line(),
                        "the launcher passes the loop's input on to its tasks, so the loop runs only once",
                        edit("end the line with < /dev/null"));
            }
        }
    }
}
