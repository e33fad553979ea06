package dev.gatun.solver.base.text;

import dev.gatun.os.Libc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import picocli.CommandLine.Help.Ansi.Style;

/**
 * What a stream can show. A file or a pipe gets plain text in whole lines.
 *
 * @param width in columns; 0 if it is no terminal. Open MPI gives its ranks one of no size, even if its own output is a file
 */
public record Terminal(int width, boolean hasColour) {
    public static final Terminal NONE = new Terminal(0, false);

    /** A narrower column is harder to read than the terminal's own breaks. */
    private static final int LEAST_ROOM = 20;

    public static Terminal ofOutput() {
        return at(1);
    }

    public static Terminal ofErrors() {
        return at(2);
    }

    private static Terminal at(int descriptor) {
        try {
            // Linking a native call takes long, and most streams are not devices.
            Path stream = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor));
            return stream.startsWith("/dev") && !stream.endsWith("null")
                    ? of(Libc.terminalWidth(descriptor), System.getenv())
                    : NONE;
        } catch (IOException _) {
            return NONE;
        }
    }

    static Terminal of(int width, Map<String, String> environment) {
        return new Terminal(
                width,
                width > 0
                        && environment.getOrDefault("NO_COLOR", "").isEmpty()
                        && !environment.getOrDefault("TERM", "dumb").equals("dumb"));
    }

    public boolean exists() {
        return width > 0;
    }

    public String paint(String text, Style... styles) {
        return hasColour && styles.length > 0 && !text.isEmpty() ? Style.on(styles) + text + Style.reset.on() : text;
    }

    /** Breaks text that starts at a column, between words only, and goes on at that column. */
    public String wrap(String text, int column) {
        int room = width - column;
        if (room < LEAST_ROOM || text.length() <= room) {
            return text;
        }
        List<String> lines = Pattern.compile("\\S.{0," + (room - 1) + "}(?= |$)|\\S+")
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .toList();
        return lines.stream().map(String::stripTrailing).collect(Collectors.joining("\n" + " ".repeat(column)));
    }
}
