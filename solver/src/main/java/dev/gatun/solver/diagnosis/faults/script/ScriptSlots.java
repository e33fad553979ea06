package dev.gatun.solver.diagnosis.faults.script;

import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import dev.gatun.solver.diagnosis.evidence.Resources;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.evidence.Script.Command;
import dev.gatun.solver.diagnosis.evidence.Script.Launcher;
import dev.gatun.solver.diagnosis.faults.Findings;
import java.util.Locale;
import java.util.Optional;

/** Where a step of a script is larger than its job. */
public final class ScriptSlots {
    private ScriptSlots() {}

    public static void check(Script script, Findings found) {
        Resources asked = script.asked();
        for (Command command : script.launches()) {
            Launcher launcher = command.launcher().orElseThrow();
            Resources own = launcher.own();
            if (own.has("overcommit", "oversubscribe", "use-hwthread-cpus", "hostfile", "hosts", "jobid")
                    || own.text("map-by").toLowerCase(Locale.ROOT).contains("oversubscribe")) {
                continue;
            }
            beyond(own.nodes(), asked.nodes(), "nodes", command, found);
            // Whole nodes have room for more tasks than were asked for.
            if (!asked.has("exclusive") && (script.isForSlurm() || !asked.has("cpus-per-node"))) {
                long each = launcher.isSrun() && own.has("cpus-per-task")
                        ? asked.cpusPerTask().orElse(1L)
                        : 1;
                beyond(own.count("n", "ntasks"), asked.tasks().map(tasks -> tasks * each), "tasks", command, found);
                if (asked.has("cpus-per-task")) {
                    beyond(
                            own.cpusPerTask()
                                    .flatMap(cpus -> launcher.step().tasks().map(tasks -> tasks * cpus)),
                            asked.cpusPerTask().flatMap(cpus -> asked.tasks().map(tasks -> tasks * cpus)),
                            "cores",
                            command,
                            found);
                }
            } else if (!script.isForSlurm()) {
                beyond(
                        own.count("n"),
                        asked.count("cpus-per-node")
                                .flatMap(cores -> asked.nodes().map(nodes -> nodes * cores)),
                        "cores",
                        command,
                        found);
            }
            if (launcher.isSrun() && !asked.has("exclusive", "gpus", "gpus-per-task")) {
                beyond(
                        own.gpusPerNode()
                                .or(() -> own.count("gpus-per-task")
                                        .flatMap(each ->
                                                launcher.step().tasksPerNode().map(tasks -> tasks * each))),
                        asked.gpusPerNode(),
                        "GPUs a node",
                        command,
                        found);
            }
        }
    }

    private static void beyond(
            Optional<Long> wanted, Optional<Long> given, String what, Command command, Findings found) {
        if (wanted.isPresent() && given.isPresent() && wanted.get() > given.get()) {
            found.addAt(
                    WARNING,
                    command.line(),
                    "the line takes " + wanted.get() + " " + what + ", but the job asks for " + given.get()
                            + ", so it is refused or crowds its cores",
                    ScriptFault.edit("take the count off the line, so that it follows the job's, or ask for more"));
        }
    }
}
