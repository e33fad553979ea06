package dev.gatun.solver.diagnosis.faults.script;

import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.evidence.Script.Directive;
import dev.gatun.solver.diagnosis.evidence.Script.Directive.Standing;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;

/** An array's jobs all write one file. */
@AutoService(Fault.class)
@About(topic = About.Topic.SCRIPT, isOutside = true, tested = "written facts only", text = """
        An array's `--output` or `--error` has neither `%a` nor `%j`, so all of its jobs write one file.
        """)
@Examples("""
    batch --array=1-9 --output=run.out~srun ./app -> warning | same file | %A_%a
    batch --array=1-9 -e run_%A.err~srun ./app -> warning | same file | %A_%a
    batch --array=1-9 -o run_%A_%3a.out -e /dev/null~srun ./app -> quiet
    batch --array=1-9 -o run_%j.out~srun ./app -> quiet
    batch --array=1-9 -o run.out --open-mode=append~srun ./app -> quiet
    """)
public final class OutputOverwritten extends ScriptFault {

    public OutputOverwritten() {
        super("output-overwritten");
    }

    @Override
    void check(Script script, Findings found) {
        if (!script.isForSlurm()
                || !script.asked().text("array").matches(".*\\d[-,]\\d.*")
                || script.asked().text("open-mode").equals("append")) {
            return;
        }
        for (Directive directive : script.directives()) {
            if (directive.standing() == Standing.HEEDED
                    && directive.options().stream()
                            .anyMatch(option -> option.name().matches("output|error")
                                    && !option.value().matches("(?s)/dev/.*|.*%\\d*[ajJ].*"))) {
                found.addAt(
                        WARNING,
                        directive.line(),
                        "every job of the array writes the same file, over the others' output",
                        edit("put %A_%a in its name"));
            }
        }
    }
}
