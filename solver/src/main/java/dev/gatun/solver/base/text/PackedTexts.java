package dev.gatun.solver.base.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Lists of texts that the build leaves beside a class. To start a JSON parser would take a fifth of explain's time. */
public final class PackedTexts {
    /** A list is its length and its texts, and a text its length and its UTF-8. A length takes two bytes. */
    private final byte[] bytes;

    private int at;

    /** Reads those beside this class. */
    public PackedTexts(Class<?> owner) {
        String name = resourceOf(owner);
        // The class would ask each of the JDK's modules first.
        try (InputStream in = Objects.requireNonNull(owner.getModule().getResourceAsStream(name), name)) {
            bytes = in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private PackedTexts(PackedTexts other) {
        bytes = other.bytes;
        at = other.at;
    }

    /** Its name in the jar. */
    public static String resourceOf(Class<?> owner) {
        return owner.getName().replace('.', '/') + ".bin";
    }

    public static byte[] pack(List<Collection<String>> lists) {
        var all = new ByteArrayOutputStream();
        for (Collection<String> list : lists) {
            writeLength(all, list.size());
            for (String text : list) {
                byte[] own = text.getBytes(UTF_8);
                writeLength(all, own.length);
                all.writeBytes(own);
            }
        }
        return all.toByteArray();
    }

    private static void writeLength(ByteArrayOutputStream out, int length) {
        if (length > 0xFFFF) {
            throw new IllegalArgumentException("a list or a text of " + length + " is too long to pack");
        }
        out.write(length >> Byte.SIZE);
        out.write(length);
    }

    private int length() {
        at += 2;
        return ((bytes[at - 2] & 0xFF) << Byte.SIZE) | (bytes[at - 1] & 0xFF);
    }

    public boolean hasMore() {
        return at < bytes.length;
    }

    /** A second reader, which goes on from here. */
    public PackedTexts copy() {
        return new PackedTexts(this);
    }

    public void skip(int lists) {
        for (int list = 0; list < lists; list++) {
            for (int left = length(); left > 0; left--) {
                int length = length();
                at += length;
            }
        }
    }

    public List<String> list() {
        String[] texts = new String[length()];
        for (int i = 0; i < texts.length; i++) {
            int length = length();
            texts[i] = new String(bytes, at, length, UTF_8);
            at += length;
        }
        return List.of(texts);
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
