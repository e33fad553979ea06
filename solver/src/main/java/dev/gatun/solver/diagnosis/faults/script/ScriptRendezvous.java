package dev.gatun.solver.diagnosis.faults.script;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import dev.gatun.solver.diagnosis.evidence.Resources;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.evidence.Script.Command;
import dev.gatun.solver.diagnosis.evidence.Script.Command.Trait;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.fix.Want;
import java.util.Optional;

/** Where a script keeps PyTorch's processes from meeting. */
public final class ScriptRendezvous {
    private ScriptRendezvous() {}

    public static void check(Script script, Findings found) {
        for (Command command : script.work()) {
            long nodes = Steps.leastNodes(script, command);
            Optional<Torchrun> torchrun = Torchrun.of(command);
            if (torchrun.isPresent()) {
                ofTorchrun(script, command, torchrun.get(), nodes, found);
            } else if (command.launcher().isPresent() && getsVariables(script, command) && !Steps.hasWrapper(command)) {
                if (nodes > 1) {
                    script.setting("MASTER_ADDR", command)
                            .filter(address -> isLocal(address.value()))
                            .ifPresent(address -> local(
                                    address.line(),
                                    nodes,
                                    Fix.manual("export MASTER_ADDR=" + firstNode(script), ""),
                                    found));
                }
                long tasks = command.step().tasks().orElse(0L);
                // A task that is alone on its node may start more processes.
                if (command.step().tasksPerNode().orElse(1L) > 1
                        && tasks > 0
                        && Steps.number(script, "WORLD_SIZE", command).orElse(tasks) != tasks) {
                    found.addAt(
                            ERROR,
                            script.setting("WORLD_SIZE", command).orElseThrow().line(),
                            "WORLD_SIZE is not the number of the " + tasks + " tasks that are started",
                            Fix.set("WORLD_SIZE", Long.toString(tasks)));
                }
            }
        }
    }

    private static boolean getsVariables(Script script, Command command) {
        return script.setting("MASTER_ADDR", command).isPresent()
                || script.setting("WORLD_SIZE", command).isPresent();
    }

    private static void ofTorchrun(Script script, Command command, Torchrun torchrun, long nodes, Findings found) {
        Resources options = torchrun.options();
        long wanted = options.has("standalone") ? 1 : torchrun.nodes().orElse(0L);
        Resources step = command.step();
        String address = options.has("rdzv-endpoint") ? options.text("rdzv-endpoint") : options.text("master-addr");
        Fix matching = ScriptFault.edit(
                "give it --nnodes=" + nodes + ", with --rdzv-backend=c10d and the first node as --rdzv-endpoint");
        if (command.launcher().isEmpty()) {
            boolean alone = script.work().stream()
                    .noneMatch(other -> other.launcher().isPresent()
                            || other.is(Trait.BACKGROUND)
                            || other.is(Trait.NESTED)
                            || LauncherMissing.maySpread(other));
            if (alone && script.asked().nodes().orElse(1L) > 1) {
                found.addAt(
                        wanted > 1 ? ERROR : WARNING,
                        command.line(),
                        "with no launcher, torchrun starts on the first node only"
                                + (wanted > 1 ? ", and waits for " + wanted : ""),
                        Fix.of(Want.RANKS_PER_NODE.ask(1)).noting("before torchrun"));
            }
            return;
        }
        if (command.is(Trait.BACKGROUND) || nodes == 1 || step.tasksPerNode().orElse(1L) > 1) {
            return;
        }
        if (wanted == 1) {
            found.addAt(
                    WARNING,
                    command.line(),
                    "torchrun is told of one node, so each of the " + nodes + " trains on its own",
                    matching);
        } else if (wanted > 0 && wanted != nodes && step.nodes().isPresent()) {
            found.addAt(
                    ERROR,
                    command.line(),
                    "torchrun waits for " + wanted + " nodes, but is started on " + nodes,
                    matching);
        } else if (isLocal(address)
                || (address.isEmpty()
                        && wanted > 1
                        && !command.words().contains(Script.UNKNOWN)
                        && script.mentioned().keySet().stream().noneMatch(name -> name.startsWith("PET_")))) {
            local(
                    command.line(),
                    nodes,
                    Fix.manual(
                            "torchrun --rdzv-backend=c10d --rdzv-endpoint=" + firstNode(script) + ":29500 ...",
                            "after the launcher"),
                    found);
        } else if (options.text("node-rank").matches("\\d+") && !options.has("rdzv-backend")) {
            found.addAt(
                    ERROR,
                    command.line(),
                    "every node's torchrun is given the same number",
                    ScriptFault.edit("replace --node-rank by --rdzv-backend=c10d and --rdzv-endpoint"));
        }
    }

    private static boolean isLocal(String address) {
        return address.matches("(?s)(localhost|127\\.0\\.[01]\\.1|0\\.0\\.0\\.0)(:.*)?|::1");
    }

    private static String firstNode(Script script) {
        return script.isForSlurm() ? "$(scontrol show hostnames \"$SLURM_JOB_NODELIST\" | head -n 1)" : "$(hostname)";
    }

    private static void local(Script.Line line, long nodes, Fix fix, Findings found) {
        found.addAt(
                ERROR,
                line,
                "the rendezvous is at localhost, so on each of the " + nodes
                        + " nodes the processes look for it on their own node, and wait",
                fix);
    }
}
