package dev.gatun.solver.launch.line;

import dev.gatun.solver.diagnosis.faults.Faults;
import dev.gatun.solver.diagnosis.layer.Layers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A script's variables, as far as reading it in order tells them. */
final class ShellVariables {
    /** Besides those that the layers depend on. */
    private static final Pattern WANTED = Pattern.compile("(OMPI|PMIX|PRTE|MPIR|(APPTAINER|SINGULARITY)(ENV)?)_\\w+");

    /** A value that doubles on every line would otherwise fill the memory. */
    private static final int MAX_VALUE_LENGTH = 4096;

    private static final Pattern SUM = Pattern.compile("([\\w=-]*+)\"?\\$\\(\\((.*)\\)\\)\"?");

    private static final Set<String> DECLARES = Set.of("declare", "typeset");

    /** After these, the variables that they name have no known value. */
    static final Set<String> FORGETS = Set.of("unset", "for", "read");

    private final Map<String, String> values = new HashMap<>();
    private final Set<String> exported = new HashSet<>();

    /** A command's words, and the environment that it gets. */
    record Run(List<String> words, Map<String, String> environment) {}

    /** {@code words} are a command's, from its name on. */
    static boolean exports(List<String> words) {
        return !words.isEmpty()
                && (words.getFirst().equals("export") || (DECLARES.contains(words.getFirst()) && words.contains("-x")));
    }

    /** Those that the scheduler sets. */
    void give(Map<String, String> given) {
        values.putAll(given);
    }

    String value(String name) {
        return values.getOrDefault(name, "" + ShellWord.UNKNOWN);
    }

    Map<String, String> environment() {
        Map<String, String> environment = new TreeMap<>();
        for (String name : exported) {
            if (values.containsKey(name)) {
                environment.put(name, values.get(name));
            }
        }
        return environment;
    }

    /** Takes note of a command that sets variables, and gives any other back. */
    Optional<Run> read(ShellText script, ShellText.Command command) {
        String typed = script.text.substring(command.start(), command.end());
        if (typed.startsWith("((") || typed.startsWith("let ")) {
            Stream.of(typed.split("\\W+", -1)).forEach(values::remove);
        }
        if (!typed.contains("$((")) {
            return read(command);
        }
        List<ShellWord> words =
                command.words().stream().map(word -> summed(script, word)).toList();
        return read(new ShellText.Command(
                words,
                command.redirections(),
                command.start(),
                command.end(),
                command.depth(),
                command.chained(),
                command.braced(),
                command.captured(),
                command.substituted()));
    }

    /** With its value, if it ends in a sum that can be worked out. */
    private ShellWord summed(ShellText script, ShellWord word) {
        Matcher sum = SUM.matcher(script.typed(word));
        Optional<String> value = sum.matches() ? Sum.of(sum.group(2), values) : Optional.empty();
        return value.map(number -> new ShellWord(
                        List.of(new ShellWord.Part(sum.group(1) + number, false, true)),
                        word.start(),
                        word.end(),
                        word.isAssignment()))
                .orElse(word);
    }

    Optional<Run> read(ShellText.Command command) {
        boolean certain = command.depth() == 0 && !command.chained();
        List<String> assignments = new ArrayList<>();
        List<String> words = new ArrayList<>();
        List<ShellWord> run = command.run();
        for (ShellWord word : command.words().subList(0, command.words().size() - run.size())) {
            assignments.add(word.expand(values));
        }
        run.forEach(word -> words.addAll(expand(word)));
        String first = words.isEmpty() ? "" : words.getFirst();
        if (words.isEmpty()) {
            assignments.forEach(assignment -> assign(assignment, certain));
        } else if (exports(words)) {
            for (String argument : words.subList(1, words.size())) {
                String name = argument.split("\\+?=", 2)[0];
                if (WANTED.matcher(name).matches() || Layers.dependsOn(name) || Faults.read(name)) {
                    exported.add(name);
                }
                assign(argument, certain);
            }
        } else if (FORGETS.contains(first)) {
            words.forEach(values::remove);
        } else {
            Map<String, String> environment = environment();
            for (String assignment : assignments) {
                String[] parts = assignment.split("=", 2);
                environment.put(parts[0], parts[1]);
            }
            return Optional.of(new Run(List.copyOf(words), environment));
        }
        return Optional.empty();
    }

    private List<String> expand(ShellWord word) {
        String text = word.expand(values);
        if (word.isAssignment() || !word.splits()) {
            return List.of(text);
        }
        List<String> pieces = new ArrayList<>();
        for (var tokens = new StringTokenizer(text, " \t\n"); tokens.hasMoreTokens(); ) {
            pieces.add(tokens.nextToken());
        }
        return pieces;
    }

    private void assign(String assignment, boolean certain) {
        String[] parts = assignment.split("=", 2);
        if (parts.length == 2) {
            String name = parts[0].replace("+", "");
            String value = (parts[0].endsWith("+") ? values.getOrDefault(name, "" + ShellWord.UNKNOWN) : "") + parts[1];
            values.put(name, certain && value.length() <= MAX_VALUE_LENGTH ? value : "" + ShellWord.UNKNOWN);
        }
    }
}
