package dev.gatun.solver.diagnosis.faults.script;

import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import dev.gatun.solver.diagnosis.evidence.Resources;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.evidence.Script.Command;
import dev.gatun.solver.diagnosis.evidence.Script.Command.Trait;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.fix.Fix;
import java.util.List;

/** Where a script shows all of a node's ranks one GPU. */
public final class ScriptGpus {
    private static final List<String> VISIBLE_DEVICES =
            List.of("CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES");

    private ScriptGpus() {}

    public static void check(Script script, Findings found) {
        long gpus = script.asked().gpusPerNode().orElse(1L);
        for (Command command : script.workWith(VISIBLE_DEVICES)) {
            Resources step = command.step();
            long ranks = Torchrun.of(command)
                    .flatMap(Torchrun::processes)
                    .or(step::tasksPerNode)
                    .orElse(1L);
            // A launcher that binds GPUs sets the variable again.
            if (ranks == 1
                    || gpus == 1
                    || command.is(Trait.BACKGROUND)
                    || Steps.hasWrapper(command)
                    || step.has("gpus-per-task", "gpu-bind", "ntasks-per-gpu")) {
                continue;
            }
            VISIBLE_DEVICES.stream()
                    .flatMap(name -> script.setting(name, command).stream())
                    .filter(setting -> setting.value().matches("\\d+"))
                    .forEach(setting -> found.addAt(
                            WARNING,
                            setting.line(),
                            setting.name() + "=" + setting.value() + " puts a node's " + ranks + " ranks on one of its "
                                    + gpus + " GPUs",
                            Fix.unset(setting.name())
                                    .noting("take it out: each rank then picks a GPU by its local rank")));
        }
    }
}
