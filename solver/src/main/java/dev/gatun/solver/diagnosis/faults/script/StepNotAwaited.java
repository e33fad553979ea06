package dev.gatun.solver.diagnosis.faults.script;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.evidence.Script.Command;
import dev.gatun.solver.diagnosis.evidence.Script.Command.Trait;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.fix.Fix;
import java.util.List;
import java.util.Optional;

/** The script ends, and so the job, while its work is still in the background. */
@AutoService(Fault.class)
@About(topic = About.Topic.SCRIPT, isOutside = true, tested = "written facts only", text = """
        The script ends with work in the background, which the scheduler then kills. Add `wait`. A server that a later
        command uses is left alone.
        """)
@Examples("""
    batch -n 2~srun -n 1 ./a &~srun -n 1 ./b &~echo done -> error | ends | wait
    batch -n 4~for i in 1 2 3 4; do~./app $i | tee $i.log &~sleep 1~done -> error | ends | wait
    batch -n 2~srun -n 1 ./a &~srun -n 1 ./b & -> error | ends | wait
    batch -n 2~srun -n 1 ./a &~srun -n 1 ./b -> warning | if it is the slower | wait
    batch -n 2~srun -n 1 ./a &~srun -n 1 ./b &~wait -> quiet
    batch -n 1~./server &~sleep 5~./client -> quiet
    batch -n 1~jupyter lab &~sleep 8h -> quiet
    batch -n 2~srun ./a &~while [[ ! -e result ]]; do~sleep 5~done -> quiet
    """)
public final class StepNotAwaited extends ScriptFault {

    public StepNotAwaited() {
        super("step-not-awaited");
    }

    @Override
    void check(Script script, Findings found) {
        List<Command> work = script.work();
        if (script.submitter().isEmpty() || work.isEmpty()) {
            return;
        }
        Command last = work.getLast();
        Optional<Command> left = work.reversed().stream()
                .filter(command -> command.is(Trait.BACKGROUND))
                .findFirst();
        if (left.isEmpty() || script.commands().stream().anyMatch(command -> mayWait(command, left.get()))) {
            return;
        }
        Fix wait = Fix.manual("wait", "after the last command that ends in &");
        if (last.is(Trait.BACKGROUND)) {
            found.addAt(
                    ERROR,
                    last.line(),
                    "the script ends while this is in the background, and the scheduler then kills it",
                    wait);
        } else if (isPeer(left.get(), last)) {
            found.addAt(
                    WARNING,
                    left.get().line(),
                    "nothing waits for this step, so it is killed if it is the slower one",
                    Fix.manual("wait", "as the script's last line"));
        }
    }

    /** A wait further up may be in a function, or in a trap. */
    private static boolean mayWait(Command command, Command started) {
        boolean later = command.line().number() >= started.line().number();
        return (command.words().stream()
                                .anyMatch(word -> word.contains("wait") && word.matches("(?s)(.*\\W)?wait(\\s.*)?"))
                        && (later || command.is(Trait.NESTED) || command.name().equals("trap")))
                || (later
                        && (command.name().equals("tail")
                                || (command.name().equals("sleep")
                                        && (isPolling(command, started)
                                                || !command.words().getLast().matches("[\\d.]{1,2}s?|0\\.\\d+")))));
    }

    /** A loop that sleeps is waiting for something, unless it is the one that starts the work. */
    private static boolean isPolling(Command sleep, Command started) {
        return sleep.is(Trait.REPEATED) && !started.is(Trait.REPEATED);
    }

    /** A server or a monitor is meant to end with the job. */
    private static boolean isPeer(Command one, Command other) {
        return one.launcher().isPresent()
                && one.launcher().equals(other.launcher())
                && one.launcher().get().own().has("n", "ntasks")
                && one.words().stream()
                        .noneMatch(word ->
                                word.matches("(?is).*(serve|monitor|smi|start|worker|daemon|scheduler|overlap).*"));
    }
}
