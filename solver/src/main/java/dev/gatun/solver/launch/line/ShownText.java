package dev.gatun.solver.launch.line;

import static dev.gatun.solver.rank.probe.Secrets.HIDDEN;

import dev.gatun.solver.base.text.Shell;
import dev.gatun.solver.rank.probe.Secrets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Shell text as it may be shown: as it was typed, but for what {@link Secrets} keeps out. */
final class ShownText {
    private record Edit(int start, int end, String text) {}

    private ShownText() {}

    static String of(String text) {
        ShellText read = ShellText.of(text, true);
        List<Edit> edits = new ArrayList<>();
        read.prose.forEach(span -> edits.add(new Edit(span.start(), span.end(), HIDDEN)));
        read.all.stream()
                .filter(command -> !command.substituted())
                .forEach(command -> edits.add(new Edit(command.start(), command.end(), of(read, command))));
        edits.sort(Comparator.comparingInt(Edit::start));
        StringBuilder shown = new StringBuilder();
        int at = 0;
        for (Edit edit : edits) {
            if (edit.start() >= at) {
                shown.append(text, at, edit.start()).append(edit.text());
                at = edit.end();
            }
        }
        return shown.append(text, at, text.length()).toString();
    }

    static String of(ShellText read, ShellText.Command command) {
        List<ShellWord> run = command.run();
        List<String> shown = new ArrayList<>();
        command.words().stream().takeWhile(ShellWord::isAssignment).forEach(word -> shown.add(assignment(read, word)));
        String name = run.isEmpty() ? "" : run.getFirst().text();
        if (name.matches("export|local|declare|typeset|readonly|unset") || ShellCommand.isHousekeeping(name)) {
            run.forEach(word -> shown.add(word.isAssignment() ? assignment(read, word) : plain(read, word)));
        } else if (name.equals(":") && read.typed(run.getFirst()).isEmpty()) {
            // A pattern or a sum.
            shown.add(read.text.startsWith("((", command.start()) ? "((" + HIDDEN + "))" : HIDDEN + ")");
        } else if (name.matches("\\[\\[?")) {
            shown.add(name + " " + HIDDEN + " " + name.replace('[', ']'));
        } else if (name.matches("sort|uniq|sed|[gm]?awk|nvidia-smi|hostname|date|set")) {
            // It is an option that makes these harmful.
            shown.add(name);
            run.stream()
                    .skip(1)
                    .map(word -> word.text().matches("-[a-zA-Z]{1,2}") ? word.text() : HIDDEN)
                    .forEach(shown::add);
        } else if (!run.isEmpty()) {
            shown.addAll(line(read, run));
        }
        command.redirections()
                .forEach(redirection -> shown.add(redirection.operator()
                        + (redirection.operator().endsWith("<<<") ? HIDDEN : plain(read, redirection.target()))));
        return String.join(" ", shown);
    }

    private static String assignment(ShellText read, ShellWord word) {
        String name = read.typed(word).split("\\+?=", 2)[0];
        return Secrets.isRead(name) && !isComputed(word) ? read.typed(word) : name + "=" + HIDDEN;
    }

    private static boolean isComputed(ShellWord word) {
        return word.parts().stream().anyMatch(part -> !ShellWord.isKnown(part.text()));
    }

    private static String plain(ShellText read, ShellWord word) {
        if (isComputed(word)) {
            return withNames(word);
        }
        String typed = read.typed(word);
        return typed.contains("=") ? typed.replaceFirst("(?s)=.*", "=" + HIDDEN) : Secrets.masked(typed);
    }

    /** Without its quotes, and with its variables by name. */
    private static String withNames(ShellWord word) {
        return word.parts().stream()
                .map(part ->
                        part.variable() ? "$" + part.text() : ShellWord.isKnown(part.text()) ? part.text() : HIDDEN)
                .collect(Collectors.joining());
    }

    private static List<String> line(ShellText read, List<ShellWord> run) {
        Map<String, String> typed = new HashMap<>();
        run.stream().filter(word -> !isComputed(word)).forEach(word -> typed.put(withNames(word), read.typed(word)));
        List<String> words = run.stream().map(ShownText::withNames).toList();
        return LineParser.tryParse(words, Optional.empty(), ScriptText.roles(ScriptText.wrappers(words)))
                .map(ShownLine::words)
                .orElse(ShownLine.program(words))
                .stream()
                .map(word -> typed.getOrDefault(word, word.contains("$") ? word : Shell.word(word)))
                .toList();
    }
}
