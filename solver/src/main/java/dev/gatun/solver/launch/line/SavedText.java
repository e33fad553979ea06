package dev.gatun.solver.launch.line;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.evidence.Script.Flaw;
import dev.gatun.solver.diagnosis.evidence.Script.Flaw.Kind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** What editors, web pages and word processors do to a script. It is read as it was meant, and each flaw is noted. */
final class SavedText {
    private static final Pattern NEARLY_INTERPRETER =
            Pattern.compile("(?:#|!#?|# +!) ?/(?:usr/)?bin/(?:env )?\\w*sh\\b.*|#! ?(?:usr/)?bin/.*");

    /** Only a text that is not plain can have these. */
    private static final class InCode {
        private static final Map<Kind, Pattern> KINDS = new EnumMap<>(Map.of(
                Kind.LONG_DASH, Pattern.compile("(?:^|\\s)-?[\\u2013\\u2014\\u2212]-?[A-Za-z]"),
                Kind.CURLY_QUOTE, Pattern.compile("[\\s=][\\u201C\\u201D\\u2018\\u2019]"),
                Kind.ODD_SPACE, Pattern.compile("[\\p{Zs}\\u200B&&[^ ]]"),
                Kind.SPACE_AFTER_BACKSLASH, Pattern.compile("\\s\\\\[ \\t]++$")));
        private static final Pattern HARMLESS =
                Pattern.compile("\"[^\"]*+\"|'[^']*+'|(?<=\\s)#.*|^\\s*+(?:#|echo\\b|printf\\b).*");
        private static final Pattern DIRECTIVE = Pattern.compile("^(?:" + Directives.START + ")");

        static void find(List<String> lines, BitSet prose, Map<Kind, Integer> first) {
            for (int number = 1; number <= lines.size(); number++) {
                String code = prose.get(number)
                        ? ""
                        : HARMLESS.matcher(
                                        DIRECTIVE.matcher(lines.get(number - 1)).replaceFirst("_"))
                                .replaceAll("_");
                for (Map.Entry<Kind, Pattern> kind : KINDS.entrySet()) {
                    if (kind.getValue().matcher(code).find()) {
                        first.putIfAbsent(kind.getKey(), number);
                    }
                }
            }
        }
    }

    private SavedText() {}

    /** With any line ends, spaces and quotes made plain. */
    static String normalised(String text) {
        char[] letters = text.replace("\r\n", "\n").toCharArray();
        for (int at = 0; at < letters.length; at++) {
            letters[at] = letters[at] >= ' ' && letters[at] <= '~' ? letters[at] : plain(letters[at]);
        }
        String plain = new String(letters).replace("\u200B", "").replace("\uFEFF", "");
        // A log of megabytes comes this way too, and a pattern is slow to find nothing in it.
        plain = plain.contains("\033") ? plain.replaceAll("\\e\\[[\\d;]*m", "") : plain;
        return plain.contains("\\ ") || plain.contains("\\\t") ? plain.replaceAll("(?m)(?<=\\\\)[ \\t]++$", "") : plain;
    }

    private static char plain(char letter) {
        return switch (letter) {
            case '\r' -> '\n';
            case '\u201C', '\u201D' -> '"';
            case '\u2018', '\u2019' -> '\'';
            default -> letter == 0 || Character.getType(letter) == Character.SPACE_SEPARATOR ? ' ' : letter;
        };
    }

    /** The first of each kind. {@code prose} has the numbers of the lines in here-documents. */
    static List<Flaw> flaws(String typed, String normalised, BitSet prose) {
        Map<Kind, Integer> first = new EnumMap<>(Kind.class);
        int carriageReturn = typed.indexOf('\r');
        if (carriageReturn >= 0) {
            first.put(Kind.CARRIAGE_RETURN, (int)
                    typed.substring(0, carriageReturn + 1).lines().count());
        }
        boolean marked = typed.startsWith("\uFEFF");
        if (marked) {
            first.put(Kind.BYTE_ORDER_MARK, 1);
        }
        List<String> lines = typed.substring(marked ? 1 : 0).lines().toList();
        boolean isAscii = typed.getBytes(UTF_8).length == typed.length();
        if (!isAscii || !typed.equals(normalised)) {
            InCode.find(lines, prose, first);
        }
        List<Flaw> flaws = new ArrayList<>();
        first.forEach((kind, number) -> flaws.add(flaw(kind, number)));
        interpreter(lines).ifPresent(flaws::add);
        return flaws;
    }

    private static Optional<Flaw> interpreter(List<String> lines) {
        String top = lines.isEmpty() ? "" : lines.getFirst();
        if (NEARLY_INTERPRETER.matcher(top).matches()) {
            return Optional.of(flaw(Kind.MISSPELT_INTERPRETER, 1));
        }
        if (top.startsWith("#!")) {
            return Optional.empty();
        }
        for (int at = 0;
                at < lines.size()
                        && (lines.get(at).isBlank() || lines.get(at).strip().startsWith("#"));
                at++) {
            if (lines.get(at).strip().matches("#! ?/.*")) {
                return Optional.of(flaw(Kind.LATE_INTERPRETER, at + 1));
            }
        }
        return Optional.of(flaw(Kind.NO_INTERPRETER, 1));
    }

    private static Flaw flaw(Kind kind, int line) {
        return new Flaw(kind, new Script.Line(line, ""));
    }
}
