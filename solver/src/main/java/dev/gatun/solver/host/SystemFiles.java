package dev.gatun.solver.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads /proc and /sys, where any file may be missing or hidden. */
public final class SystemFiles {
    private static final Pattern RANGE = Pattern.compile("[0-9]{1,5}(-[0-9]{1,5})?");

    private static final Pattern COUNT = Pattern.compile("([0-9]{1,18})(\\s|\\z)");

    private SystemFiles() {}

    /** A file's text, stripped; empty if it cannot be read. */
    public static String text(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8).strip();
        } catch (IOException _) {
            return "";
        }
    }

    /** The names in a folder, sorted; none if it cannot be read. */
    public static List<String> children(Path folder) {
        String[] names = folder.toFile().list();
        return names == null ? List.of() : Arrays.stream(names).sorted().toList();
    }

    /** What follows {@code label} on the first line that starts with it. */
    public static Optional<String> field(Path file, String label) {
        return text(file)
                .lines()
                .filter(line -> line.startsWith(label))
                .map(line -> line.substring(label.length()).strip())
                .findFirst();
    }

    /** The first word of a text, if it is a count. "max", "unlimited" and "-1" are not. */
    public static OptionalLong count(String text) {
        Matcher word = COUNT.matcher(text);
        return word.lookingAt() ? OptionalLong.of(Long.parseLong(word.group(1))) : OptionalLong.empty();
    }

    /** The numbers in a list such as "0-3,8". */
    public static List<Integer> numbers(String list) {
        return Arrays.stream(list.split(",", -1))
                .filter(RANGE.asMatchPredicate())
                .map(range -> range.split("-", -1))
                .flatMap(ends -> IntStream.rangeClosed(
                                Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]))
                        .boxed())
                .toList();
    }
}
