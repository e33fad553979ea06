package dev.gatun.solver.base.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;

/** Lists of texts that the build leaves beside a class. To start a JSON parser would take a fifth of explain's time. */
public final class PackedTexts {
    private static final String SEPARATOR = "\0";

    /** Each list's length, and then its texts. */
    private final String[] words;

    private int at;

    /** Reads those beside this class. */
    public PackedTexts(Class<?> owner) {
        String name = "/" + resourceOf(owner);
        try (InputStream in = Objects.requireNonNull(owner.getResourceAsStream(name), name)) {
            words = new String(in.readAllBytes(), UTF_8).split(SEPARATOR, -1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Its name in the jar. */
    public static String resourceOf(Class<?> owner) {
        return owner.getName().replace('.', '/') + ".bin";
    }

    public static String pack(List<Collection<String>> lists) {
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
        return all.toString();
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
