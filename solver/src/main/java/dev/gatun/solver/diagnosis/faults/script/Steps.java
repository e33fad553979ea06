package dev.gatun.solver.diagnosis.faults.script;

import dev.gatun.solver.diagnosis.evidence.Resources;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.evidence.Script.Command;
import dev.gatun.solver.diagnosis.evidence.Script.Launcher;
import dev.gatun.solver.diagnosis.evidence.Script.Setting;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** What a script's commands are known to get. */
final class Steps {
    private static final Pattern WRAPPER = Pattern.compile("(?i)(\\.sh|(wrap|bind|affinity|select_gpu)\\w*+)\\z");

    private Steps() {}

    /** The nodes that it is sure to spread over. mpirun fills one before it takes the next. */
    static long leastNodes(Script script, Command command) {
        Resources step = command.step();
        long nodes =
                Math.min(step.nodes().orElse(1L), step.tasks().orElse(step.has("n", "ntasks") ? 1 : Long.MAX_VALUE));
        if (command.launcher().filter(Launcher::isSrun).isPresent() || !step.has("n")) {
            return nodes;
        }
        return step.count("ppn")
                .or(() -> script.asked().tasksPerNode())
                .flatMap(each -> step.tasks().map(tasks -> Math.min(nodes, Math.ceilDiv(tasks, each))))
                .orElse(1L);
    }

    /** Whether something in it may set variables that the script does not show. */
    static boolean hasWrapper(Command command) {
        for (String word : command.words()) {
            if (!word.startsWith("-")
                    && !word.contains("=")
                    && WRAPPER.matcher(word).find()) {
                return true;
            }
        }
        return List.of("sh", "bash", "zsh").contains(command.name());
    }

    static Optional<Long> number(Script script, String variable, Command command) {
        return script.setting(variable, command).map(Setting::value).flatMap(Resources::number);
    }
}
