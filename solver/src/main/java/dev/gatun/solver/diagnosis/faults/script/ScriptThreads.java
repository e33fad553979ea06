package dev.gatun.solver.diagnosis.faults.script;

import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Resources;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.evidence.Script.Command;
import dev.gatun.solver.diagnosis.evidence.Script.Launcher;
import dev.gatun.solver.diagnosis.evidence.Script.Setting;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.fix.Fix;
import java.util.Optional;
import java.util.regex.Pattern;

/** Where a script runs more threads than it has cores. */
public final class ScriptThreads {
    private static final Pattern OWN_BINDING = Pattern.compile("mask|map|no|\\x00");

    private static final String THREADS = "OMP_NUM_THREADS";

    private ScriptThreads() {}

    public static void check(Script script, Findings found) {
        boolean hasLauncher = !script.launches().isEmpty();
        for (Command command : script.work()) {
            Setting setting = script.setting(THREADS, command).orElse(null);
            if (setting == null) {
                continue;
            }
            long threads = Resources.number(setting.value()).orElse(1L);
            Resources step = command.launcher().isPresent() ? command.step() : script.asked();
            // Cores may then have several hardware threads each.
            long slack = step.text("hint").equals("multithread") || step.has("threads-per-core") ? 2 : 1;
            cores(script, command, step, hasLauncher)
                    .filter(cores -> threads > cores * slack)
                    .ifPresent(cores -> found.addAt(
                            WARNING,
                            setting.line(),
                            "each task runs " + threads + " threads on " + Text.count(cores, "core"),
                            Fix.set(THREADS, Long.toString(cores))
                                    .noting("or ask for " + threads + " cores for each task")));
            long each = command.step().tasksPerNode().orElse(1L);
            if (each > 1
                    && setting.from().contains("SLURM_CPUS_ON_NODE")
                    && setting.line().shown().matches(".*=\"?\\$\\{?SLURM_CPUS_ON_NODE}?\"?")) {
                found.addAt(
                        WARNING,
                        setting.line(),
                        "each of a node's " + each + " tasks runs a thread for every core of the node",
                        Fix.manual("export " + THREADS + "=${SLURM_CPUS_PER_TASK:-1}", ""));
            }
        }
    }

    /** Those that each of the command's processes has. */
    private static Optional<Long> cores(Script script, Command command, Resources step, boolean hasLauncher) {
        Resources asked = script.asked();
        if (!script.isForSlurm()) {
            return asked.count("cpus-per-node")
                    .flatMap(cores -> command.launcher().isEmpty()
                            ? Optional.of(cores)
                            : step.tasksPerNode().map(each -> Math.max(1, cores / each)))
                    .or(() -> command.launcher()
                            .flatMap(one -> one.own().text("cpu-bind").equals("depth")
                                    ? one.own().count("depth")
                                    : one.own().cpusPerTask()));
        }
        boolean whole =
                asked.has("exclusive", "cpus-per-gpu", "mincpus") || step.has("cpu-bind", "cpus-per-gpu", "map-by");
        if (command.launcher().isEmpty()) {
            return whole || hasLauncher || asked.nodes().orElse(1L) > 1
                    ? Optional.empty()
                    : asked.cpusPerTask()
                            .or(() -> asked.has("cpus-per-task")
                                    ? Optional.empty()
                                    : asked.tasks().map(_ -> 1L))
                            .flatMap(each ->
                                    asked.tasks().or(() -> Optional.of(1L)).map(tasks -> each * tasks));
        }
        Launcher launcher = command.launcher().get();
        boolean resized = launcher.own().has("n", "ntasks", "ppn", "ntasks-per-node")
                && !step.tasks().equals(asked.tasks());
        if (launcher.open()
                || OWN_BINDING.matcher(step.text("cpu-bind")).find()
                || (resized && !launcher.own().has("cpus-per-task"))) {
            return Optional.empty();
        }
        return step.has("cpus-per-task")
                ? step.cpusPerTask()
                : whole || step.tasksPerNode().or(step::tasks).orElse(1L) == 1 ? Optional.empty() : Optional.of(1L);
    }
}
