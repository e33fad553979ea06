package dev.gatun.solver.launch.line;

import dev.gatun.solver.diagnosis.evidence.Script;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** A script, cut into its commands, directives and launch lines once for all who read it. */
public final class ScriptText {
    /** As it was saved, with any flaws. */
    final String typed;

    final ShellText shell;
    final Directives directives;

    private record Words(List<String> all, Set<String> wrappers) {}

    private final Map<Words, Optional<LaunchLine>> parsed = new HashMap<>();

    public ScriptText(String typed) {
        this.typed = typed;
        shell = ShellText.of(SavedText.normalised(typed), true);
        directives = new Directives(shell);
    }

    /** One of its commands as a launch line. It gets an unknown last word, since it may end with its options or its image. */
    Optional<LaunchLine> guess(List<String> words, Set<String> wrappers) {
        List<String> line = new ArrayList<>(words);
        line.add(Script.UNKNOWN);
        return parsed.computeIfAbsent(new Words(line, wrappers), _ -> LineParser.guess(line, roles(wrappers)));
    }

    static Function<String, Role> roles(Set<String> wrappers) {
        return word -> wrappers.contains(word) ? Role.WRAPPER : Role.NONE;
    }

    /** The script's files are not here to look at, but a path before a launcher or a container must start it. */
    static Set<String> wrappers(List<String> words) {
        Set<String> wrappers = new HashSet<>();
        boolean followed = false;
        for (String word : words.reversed()) {
            if (followed && (word.contains("/") || !ShellWord.isKnown(word))) {
                wrappers.add(word);
            }
            followed = followed || Syntax.startsRanks(word);
        }
        return wrappers;
    }
}
