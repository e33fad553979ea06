package dev.gatun.solver.base.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;

/** Lists of texts that the build leaves beside a class. To start a JSON parser would take a fifth of explain's time. */
public final class PackedTexts {
    private static final String SEPARATOR = "\0";
    private static final String SUFFIX = ".bin";

    /** Each list's length, and then its texts. */
    private final String[] words;

    private int at;

    /** Reads those beside this class. */
    public PackedTexts(Class<?> owner) {
        String name = owner.getSimpleName() + SUFFIX;
        try (InputStream in = Objects.requireNonNull(owner.getResourceAsStream(name), name)) {
            words = new String(in.readAllBytes(), UTF_8).split(SEPARATOR, -1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** {@code classes} is the folder that the owner was compiled into. */
    public static void write(Path classes, Class<?> owner, List<Collection<String>> lists) throws IOException {
        StringJoiner all = new StringJoiner(SEPARATOR);
        for (Collection<String> list : lists) {
            all.add(Integer.toString(list.size()));
            for (String text : list) {
                if (text.contains(SEPARATOR)) {
                    throw new IllegalArgumentException("a zero byte cannot be packed: " + text);
                }
                all.add(text);
            }
        }
        Files.writeString(classes.resolve(owner.getName().replace('.', '/') + SUFFIX), all.toString());
    }

    public boolean hasMore() {
        return at < words.length;
    }

    public List<String> list() {
        int first = at + 1;
        at = first + Integer.parseInt(words[at]);
        return List.of(Arrays.copyOfRange(words, first, at));
    }

    /** From a list of one. */
    public String text() {
        return list().getFirst();
    }

    /** From a list of one or none. */
    public Optional<String> optional() {
        List<String> texts = list();
        return texts.isEmpty() ? Optional.empty() : Optional.of(texts.getFirst());
    }
}
