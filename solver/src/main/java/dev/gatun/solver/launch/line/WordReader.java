package dev.gatun.solver.launch.line;

import dev.gatun.solver.launch.line.ShellWord.Part;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the words of shell text, through their quotes and expansions. */
final class WordReader {
    private static final Pattern ASSIGNMENT = Pattern.compile("[A-Za-z_]\\w*+(\\[[^]\\s]*+])?\\+?=");
    private static final Pattern VARIABLE =
            Pattern.compile("\\$(?:\\{([A-Za-z_]\\w*+|[@*])(?:\\[@]|(?<=[@*]):\\d)?}|([A-Za-z_]\\w*+|[@*\\d#?$!]))");
    /** A command's own path will do as its name. */
    private static final Pattern LOCATED = Pattern.compile("(?:\\$\\(|`)(?:which|command -v) +([\\w.-]++)[)`]");

    private static final Pattern SUBSTITUTION = Pattern.compile("\\$\\((?!NF)");

    private static final String ENDS_WORD = " \t\n;&|()<>";
    private static final int MAX_NESTING = 40;

    private final ShellText read;
    private final String text;
    private final Consumer<WordReader> commands;
    private final Matcher assignment;
    private int limit;
    private int nesting;
    int at;

    /** {@code commands} reads those of a substitution, up to its closing bracket. */
    WordReader(ShellText read, Consumer<WordReader> commands) {
        this.read = read;
        this.commands = commands;
        text = read.text;
        assignment = ASSIGNMENT.matcher(text);
        limit = text.length();
    }

    boolean more() {
        return at < limit;
    }

    char peek() {
        return text.charAt(at);
    }

    boolean take(String expected) {
        boolean found = at + expected.length() <= limit && text.startsWith(expected, at);
        at += found ? expected.length() : 0;
        return found;
    }

    boolean take(Pattern expected) {
        Matcher found = ahead(expected);
        boolean there = found.lookingAt();
        at = there ? found.end() : at;
        return there;
    }

    private Matcher ahead(Pattern pattern) {
        return pattern.matcher(text).region(at, limit);
    }

    boolean isAtWord(String word) {
        int after = at + word.length();
        return text.startsWith(word, at) && (after >= limit || ENDS_WORD.indexOf(text.charAt(after)) >= 0);
    }

    /** As in {@code <(ls)}. */
    private boolean isAtProcess() {
        return at + 1 < limit && text.charAt(at + 1) == '(' && (peek() == '<' || peek() == '>');
    }

    private boolean takeProcess() {
        return isAtProcess() && (take("<(") || take(">("));
    }

    private int next(char wanted) {
        int found = text.indexOf(wanted, at, limit);
        return found < 0 ? limit : found;
    }

    String takeLine() {
        String line = text.substring(at, next('\n'));
        at = Math.min(limit, at + line.length() + 1);
        return line;
    }

    /** And comments. Says whether anything is left. */
    boolean skipBlanks() {
        while (take(" ") || take("\t") || take("\\\n")) {
            // Taken.
        }
        if (take("#")) {
            read.prose.add(new ShellText.Span(at, next('\n')));
            at = next('\n');
        }
        return more();
    }

    private void expect(String closing) {
        if (!take(closing)) {
            read.doubtAt(at);
        }
    }

    /** Those of an array, a pattern or a test, which may have these {@code operators} between them. */
    List<ShellWord> wordsUpTo(String closing, String operators) {
        List<ShellWord> words = new ArrayList<>();
        while (skipBlanks() && !(closing.equals(")") ? peek() == ')' : isAtWord(closing))) {
            if (ENDS_WORD.indexOf(peek()) < 0 || isAtProcess()) {
                words.add(word());
            } else if (peek() == '\n' || operators.indexOf(peek()) >= 0) {
                at++;
            } else {
                break;
            }
        }
        expect(closing);
        return words;
    }

    ShellWord word() {
        int start = at;
        int value = assignment.region(at, limit).lookingAt() ? assignment.end() : -1;
        List<Part> parts = new ArrayList<>();
        boolean quoted = false;
        while (more()) {
            if (!quoted && at == value && take("(")) {
                parts.add(nested(() -> wordsUpTo(")", ""), false));
            } else if (!quoted && takeProcess()) {
                parts.add(nested(this::substitution, false));
            } else if (!quoted && ENDS_WORD.indexOf(peek()) >= 0) {
                break;
            } else if (take("\"")) {
                quoted = !quoted;
            } else {
                parts.add(part(quoted));
            }
        }
        ShellWord word = new ShellWord(parts, start, at, value >= 0);
        if (quoted || hidesCommand(word.text())) {
            read.doubtAt(start);
        }
        return word;
    }

    /** A sum or a prompt that is given such text runs it. */
    private static boolean hidesCommand(String text) {
        return text.contains("`")
                || (text.contains("$(") && SUBSTITUTION.matcher(text).find());
    }

    private Part part(boolean quoted) {
        int from = at;
        if (!quoted && (take("'") || take("$'"))) {
            String inside = text.substring(at, next('\''));
            at += inside.length();
            // Shells differ on whether that ends it.
            if (text.charAt(from) == '$' && inside.endsWith("\\")) {
                read.doubtAt(from);
            }
            expect("'");
            return new Part(inside, false, true);
        }
        if (take("\\")) {
            String escaped = more() ? String.valueOf(text.charAt(at++)) : "";
            boolean kept = quoted && !"$`\"\\".contains(escaped);
            return new Part(escaped.equals("\n") ? "" : kept ? "\\" + escaped : escaped, false, true);
        }
        if (peek() == '$' || peek() == '`') {
            return expansion(quoted);
        }
        do {
            at++;
        } while (more() && (ENDS_WORD + "\"'\\$`").indexOf(peek()) < 0);
        return new Part(text.substring(from, at), false, quoted);
    }

    private Part expansion(boolean quoted) {
        Matcher variable = ahead(VARIABLE);
        if (variable.lookingAt()) {
            at = variable.end();
            return new Part(variable.group(variable.group(1) == null ? 2 : 1), true, quoted);
        }
        Matcher located = ahead(LOCATED);
        if (located.lookingAt()) {
            at = located.end();
            return new Part(located.group(1), false, true);
        }
        return nested(this::computed, quoted);
    }

    private void computed() {
        if (take("`")) {
            backQuoted();
        } else if (take("$((")) {
            skipEnclosed('(', "))");
        } else if (take("$(")) {
            substitution();
        } else if (take("$[")) {
            skipEnclosed('[', "]");
        } else if (take("${")) {
            // From bash 5.3, that starts a command.
            if (more() && " \t\n|".indexOf(peek()) >= 0) {
                read.doubtAt(at);
            }
            skipEnclosed('{', "}");
        } else {
            at++;
        }
    }

    /** What only the shell can work out. The stack bounds how deep it may go. */
    private Part nested(Runnable reading, boolean quoted) {
        if (++nesting > MAX_NESTING) {
            read.doubtAt(at);
            at = limit;
        } else {
            reading.run();
        }
        nesting--;
        return new Part("" + ShellWord.UNKNOWN, false, quoted);
    }

    private void substitution() {
        commands.accept(this);
        expect(")");
    }

    private void backQuoted() {
        int outer = limit;
        limit = next('`');
        // The shell takes backslashes out before it reads these commands.
        if (next('\\') < limit) {
            read.doubtAt(at);
        }
        commands.accept(this);
        if (more()) {
            read.doubtAt(at);
        }
        at = limit;
        limit = outer;
        expect("`");
    }

    /** A sum, or a variable with its default or pattern. Quotes in there do not always quote, so none is trusted. */
    void skipEnclosed(char opening, String closing) {
        int from = at;
        int open = 0;
        int single = 0;
        int twofold = 0;
        while (more() && (open > 0 || peek() != closing.charAt(0))) {
            char c = peek();
            if (c == '$' || c == '`' || c == '\\') {
                var _ = part(true);
            } else if (takeProcess()) {
                read.doubtAt(at);
                open += opening == '(' ? 1 : 0;
            } else {
                open += c == opening && c != '{' ? 1 : c == closing.charAt(0) ? -1 : 0;
                single += c == '\'' ? 1 : 0;
                twofold += c == '"' ? 1 : 0;
                at++;
            }
        }
        if (single % 2 != 0 || twofold % 2 != 0) {
            read.doubtAt(from);
        }
        expect(closing);
    }
}
