package dev.gatun.solver.diagnosis.faults.script;

import dev.gatun.solver.diagnosis.evidence.Resources;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.evidence.Script.Command;
import dev.gatun.solver.diagnosis.evidence.Script.Command.Trait;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** PyTorch's launcher, which starts a node's processes itself. {@code options} are by their names with dashes. */
record Torchrun(Resources options) {
    private static final Pattern NAME = Pattern.compile("torchrun|torch\\.distributed\\.(run|launch)");
    private static final Pattern FLAG = Pattern.compile("standalone|use-env|no-python|module|m|run-path");

    static Optional<Torchrun> of(Command command) {
        int start = command.is(Trait.CHORE) ? -1 : command.indexOf(NAME);
        if (start < 0) {
            return Optional.empty();
        }
        List<String> words = command.words();
        Map<String, String> options = new HashMap<>();
        int at = start + 1;
        while (at < words.size() && words.get(at).startsWith("-")) {
            String[] parts = words.get(at++).replaceFirst("^--?", "").split("=", 2);
            String name = parts[0].replace('_', '-');
            boolean next = parts.length == 1 && !FLAG.matcher(name).matches() && at < words.size();
            options.put(name, next ? words.get(at++) : parts[parts.length - 1]);
        }
        if (at == words.size() || !words.get(at).equals(Script.UNKNOWN)) {
            options.putIfAbsent("nnodes", "1");
            options.putIfAbsent("nproc-per-node", "1");
        }
        return Optional.of(new Torchrun(new Resources(options)));
    }

    Optional<Long> nodes() {
        return options.count("nnodes");
    }

    Optional<Long> processes() {
        return options.count("nproc-per-node");
    }

    boolean startsSeveral() {
        return processes().orElse(0L) > 1 || options.text("nproc-per-node").matches("gpu|auto");
    }
}
