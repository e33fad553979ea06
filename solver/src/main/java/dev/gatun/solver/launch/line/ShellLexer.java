package dev.gatun.solver.launch.line;

import dev.gatun.solver.launch.line.ShellText.Redirection;
import dev.gatun.solver.launch.line.ShellText.Span;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds every command of a shell text. It accepts any text, and notes a doubt where it may have missed one. */
final class ShellLexer {
    private static final Pattern REDIRECTION = Pattern.compile("\\d*+(<<[<-]?|<[&>]?|>[>&|]?)(?!\\()|&>>?");
    private static final Pattern FUNCTION_BRACKETS = Pattern.compile("\\([ \\t]*+\\)");
    private static final Pattern CASE_END = Pattern.compile(";;&?|;&");
    private static final Set<String> OPENING = Set.of("if", "for", "while", "until", "case", "{");
    private static final Set<String> CLOSING = Set.of("fi", "done", "esac", "}");
    private static final Set<String> CONTINUING = Set.of("then", "else", "elif", "do", "!");

    private final ShellText read;
    private final String text;
    private final boolean bash;
    private final boolean substituted;
    private final WordReader in;
    private final List<ShellWord> words = new ArrayList<>();
    private final List<Redirection> redirections = new ArrayList<>();
    private final Deque<ShellWord> hereDocumentEnds = new ArrayDeque<>();
    private int start = -1;
    private int end;
    private int depth;
    private int brackets;
    private int braces;
    private boolean chained;
    private boolean beforePattern;

    ShellLexer(ShellText read, boolean bash) {
        this(
                read,
                bash,
                false,
                new WordReader(read, within -> new ShellLexer(read, bash, true, within).readToBracket()));
    }

    private ShellLexer(ShellText read, boolean bash, boolean substituted, WordReader in) {
        this.read = read;
        this.bash = bash;
        this.substituted = substituted;
        this.in = in;
        text = read.text;
    }

    void readAll() {
        readToBracket();
        // Such as the bracket of a pattern in a case that we did not see.
        while (in.more()) {
            read.doubtAt(in.at++);
            readToBracket();
        }
    }

    /** Up to a closing bracket that it did not open. */
    private void readToBracket() {
        while (in.skipBlanks() && (in.peek() != ')' || brackets > 0)) {
            step();
        }
        endCommand(false);
    }

    private void step() {
        char c = in.peek();
        int from = in.at;
        if (c == '\n') {
            separator(c);
        } else if (beforePattern && !in.isAtWord("esac")) {
            in.take("(");
            test(from, ":", in.wordsUpTo(")", "|"));
            beforePattern = false;
        } else if ((Character.isDigit(c) || "<>&".indexOf(c) >= 0) && in.take(REDIRECTION)) {
            redirection(from);
        } else if (bash && (words.isEmpty() || startsWith("for")) && in.take("((")) {
            in.skipEnclosed('(', "))");
            test(from, ":", List.of());
        } else if (c == '(' && !words.isEmpty() && words.size() <= 2 && in.take(FUNCTION_BRACKETS)) {
            if (!startsWith("function")) {
                words.addFirst(literal("function", start));
            }
            endCommand(false);
        } else if (";&|()".indexOf(c) >= 0) {
            separator(c);
        } else {
            addWord(in.word());
        }
    }

    private static ShellWord literal(String word, int at) {
        return new ShellWord(List.of(new ShellWord.Part(word, false, false)), at, at, false);
    }

    private boolean startsWith(String keyword) {
        return !words.isEmpty() && read.typed(words.getFirst()).equals(keyword);
    }

    /** Words that are only compared or computed with. */
    private void test(int from, String name, List<ShellWord> operands) {
        words.clear();
        words.add(literal(name, from));
        words.addAll(operands);
        extendFrom(from);
        endCommand(false);
    }

    private void extendFrom(int from) {
        start = start < 0 ? from : start;
        end = in.at;
    }

    private void separator(char c) {
        boolean pending = chained && start < 0;
        boolean chains = in.take("&&") || in.take("||");
        endCommand(c == '|' && !chains);
        if (c == ';' && in.take(CASE_END)) {
            beforePattern = true;
        } else if (!chains) {
            in.at++;
        }
        chained = chains || pending;
        brackets += c == '(' ? 1 : c == ')' ? -1 : 0;
        while (c == '\n' && !hereDocumentEnds.isEmpty()) {
            skipHereDocument(hereDocumentEnds.removeFirst());
        }
    }

    private void skipHereDocument(ShellWord last) {
        int from = in.at;
        while (in.more()) {
            int lineStart = in.at;
            String line = in.takeLine();
            if (line.strip().equals(last.text())) {
                read.prose.add(new Span(from, Math.max(from, lineStart - 1)));
                if (!line.replace("\t", "").equals(last.text())) {
                    read.doubtAt(lineStart);
                }
                return;
            }
            if (line.contains("$(") || line.contains("`") || line.endsWith("\\")) {
                read.doubtAt(from - 1);
            }
        }
        read.prose.add(new Span(from, in.at));
    }

    private void redirection(int from) {
        String operator = text.substring(from, in.at);
        in.skipBlanks();
        ShellWord target = in.word();
        if (operator.contains("<<") && operator.matches("\\d*<<-?")) {
            hereDocumentEnds.add(target);
        }
        redirections.add(new Redirection(operator, target));
        extendFrom(from);
    }

    private void addWord(ShellWord word) {
        String typed = read.typed(word);
        if (words.size() == 2 && startsWith("function")) {
            endCommand(false);
        }
        if (words.isEmpty() && (OPENING.contains(typed) || CLOSING.contains(typed))) {
            depth = Math.max(0, depth + (OPENING.contains(typed) ? 1 : -1));
            braces = Math.max(0, braces + (typed.equals("{") ? 1 : typed.equals("}") ? -1 : 0));
            beforePattern = false;
        }
        if (words.isEmpty() && bash && typed.equals("[[")) {
            test(word.start(), typed, in.wordsUpTo("]]", "()<>&|"));
        } else if (!words.isEmpty()
                || typed.equals("for")
                || typed.equals("case")
                || !(OPENING.contains(typed) || CLOSING.contains(typed) || CONTINUING.contains(typed))) {
            words.add(word);
            extendFrom(word.start());
        }
        if (words.size() == 3 && startsWith("case")) {
            endCommand(false);
            beforePattern = true;
        }
    }

    private void endCommand(boolean captured) {
        if (start >= 0) {
            read.all.add(new ShellText.Command(
                    List.copyOf(words),
                    List.copyOf(redirections),
                    start,
                    end,
                    depth + brackets,
                    chained,
                    braces > 0,
                    captured,
                    substituted));
        }
        words.clear();
        redirections.clear();
        start = -1;
    }
}
