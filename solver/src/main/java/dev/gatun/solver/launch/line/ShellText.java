package dev.gatun.solver.launch.line;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** Shell text, cut into simple commands by {@link ShellLexer}. Nothing in it is expanded or run. */
final class ShellText {
    /**
     * A simple command. A case's patterns and a sum in double brackets are given as arguments of {@code :}, and a function's
     * heading as {@code function NAME}.
     *
     * @param depth how many ifs, loops, functions and brackets it is in
     * @param chained whether it follows && or ||
     * @param braced whether it is in braces, as in a function
     * @param captured whether its output goes to a pipe
     * @param substituted whether it is inside a word of another command
     */
    record Command(
            List<ShellWord> words,
            List<Redirection> redirections,
            int start,
            int end,
            int depth,
            boolean chained,
            boolean braced,
            boolean captured,
            boolean substituted) {

        /** From the command's name on. */
        List<ShellWord> run() {
            int name = 0;
            while (name < words.size() && words.get(name).isAssignment()) {
                name++;
            }
            return words.subList(name, words.size());
        }

        List<String> run(Map<String, String> variables) {
            List<String> expanded = new ArrayList<>();
            for (ShellWord word : run()) {
                expanded.add(word.expand(variables));
            }
            return expanded;
        }
    }

    /** The {@code operator} starts with its descriptor, if it has one. */
    record Redirection(String operator, ShellWord target) {
        boolean writesFile() {
            return operator.contains(">")
                    && !target.text().matches(operator.endsWith("&") ? "\\d|-" : "/dev/(null|stdout|stderr)");
        }

        boolean takesOutput() {
            return operator.matches("[1&]?>.*");
        }
    }

    record Span(int start, int end) {}

    final String text;
    /** In order, but a substitution's commands come before the one that holds it. */
    final List<Command> all = new ArrayList<>();
    /** Comments and here-documents. */
    final List<Span> prose = new ArrayList<>();

    private OptionalInt doubt = OptionalInt.empty();

    private ShellText(String text) {
        this.text = text;
    }

    /** In a shell that may not be {@code bash}, double brackets are ordinary words. */
    static ShellText of(String text, boolean bash) {
        ShellText read = new ShellText(text);
        new ShellLexer(read, bash).readAll();
        return read;
    }

    static List<Command> commands(String text) {
        return of(text, true).commands();
    }

    /** Those that have words, outside any substitution. */
    List<Command> commands() {
        return all.stream()
                .filter(command -> !command.substituted() && !command.words().isEmpty())
                .toList();
    }

    /** The first offset at which a shell may see a command that is not listed. */
    OptionalInt doubt() {
        return doubt;
    }

    void doubtAt(int offset) {
        if (doubt.isEmpty()) {
            doubt = OptionalInt.of(Math.min(offset, text.length()));
        }
    }

    String typed(ShellWord word) {
        return text.substring(word.start(), word.end());
    }

    /** How many lines end between two offsets. */
    int lineEnds(int from, int to) {
        int count = 0;
        for (int at = text.indexOf('\n', from, to); at >= 0; at = text.indexOf('\n', at + 1, to)) {
            count++;
        }
        return count;
    }
}
