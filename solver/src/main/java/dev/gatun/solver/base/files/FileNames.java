package dev.gatun.solver.base.files;

import dev.gatun.solver.base.host.SystemFiles;
import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.base.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Refuses the names by which a command would reach another file than the user means. */
public final class FileNames {
    /** Stands for any number in the name of a series of files. */
    public static final String STEP = "{step}";

    private static final String UNDECODED = "\uFFFD";

    private FileNames() {}

    /** A path that the user typed. */
    public static Path parse(String name) {
        requireSpellable(name, "the name " + Text.quoted(name));
        Path path = Path.of(name);
        if (!path.isAbsolute() && !name.equals("-")) {
            requireSpellable(System.getProperty("user.dir", ""), "the working directory of " + Text.quoted(name));
        }
        return path;
    }

    /** Java spells names in the locale's character set, and would take one that does not fit it for another. */
    public static void requireSpellable(String name, String what) {
        if (name.contains(UNDECODED)) {
            String locale = Stream.of("LC_ALL", "LC_CTYPE", "LANG")
                    .filter(variable ->
                            !System.getenv().getOrDefault(variable, "").isEmpty())
                    .map(variable -> variable + "=" + System.getenv(variable))
                    .findFirst()
                    .orElse("C");
            throw Failure.badInput(what + " has characters that the locale (" + locale + ", "
                    + System.getProperty("sun.jnu.encoding") + ") cannot spell: export LC_ALL=C.UTF-8, or rename it");
        }
    }

    /**
     * Refuses an output that is the same file as an input or another output, by whatever name. An output may be a series,
     * with {@link #STEP} in its name. A stream is only appended to, and so replaces nothing.
     */
    public static void requireDistinct(List<Path> outputs, List<Path> inputs) {
        if (outputs.isEmpty()) {
            // The inputs may be a folder of many thousand logs.
            return;
        }
        List<Path> named = Stream.concat(outputs.stream(), inputs.stream()).toList();
        Map<Object, Path> taken = new HashMap<>();
        List<Path> replaced = new ArrayList<>();
        inputs.forEach(input -> taken.put(identity(input), input));
        for (Path output : outputs) {
            if (OpenStream.at(AtomicFile.followLinks(output)).isPresent()) {
                taken.put(identity(output), output);
            } else {
                replaced.add(output);
            }
        }
        for (Path output : replaced) {
            for (Object file : filesOf(output, named)) {
                Path other = taken.put(file, output);
                if (other != null) {
                    throw Failure.badInput(
                            other + " is named twice" + (other.equals(output) ? "" : ", also as " + output)
                                    + ", and one use would write over the other");
                }
            }
        }
    }

    public static boolean areDistinct(Path output, List<Path> inputs) {
        return inputs.stream().map(FileNames::identity).noneMatch(identity(output)::equals);
    }

    /** Of a series, only the files that are there, or are named elsewhere, can be another's. */
    private static Set<Object> filesOf(Path output, List<Path> named) {
        String name = String.valueOf(output.getFileName());
        Set<Object> files = new HashSet<>(Set.of(identity(output)));
        if (name.contains(STEP)) {
            Pattern member = Pattern.compile(Arrays.stream(name.split(Pattern.quote(STEP), -1))
                    .map(Pattern::quote)
                    .collect(Collectors.joining("\\d+")));
            Stream.concat(
                            SystemFiles.children(output.resolveSibling(".")).stream(),
                            named.stream()
                                    .map(path -> String.valueOf(
                                            AtomicFile.followLinks(path).getFileName())))
                    .filter(member.asMatchPredicate())
                    .forEach(sibling -> files.add(identity(output.resolveSibling(sibling))));
        }
        return files;
    }

    /** Equal for all names of one file: through links, hard links and a folder that is mounted twice. */
    private static Object identity(Path name) {
        return identityAt(AtomicFile.followLinks(name));
    }

    private static Object identityAt(Path place) {
        try {
            return Objects.requireNonNullElse(
                    Files.readAttributes(place, BasicFileAttributes.class).fileKey(), place);
        } catch (IOException _) {
            // A file that is not there yet is known by its folder and its name.
            Path plain = place.normalize();
            Path folder = plain.getParent();
            return folder == null ? plain : List.of(identityAt(folder), plain.getFileName());
        }
    }
}
