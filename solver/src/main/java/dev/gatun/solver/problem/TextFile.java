package dev.gatun.solver.problem;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gatun.solver.Failure;
import dev.gatun.solver.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a text file in whichever encoding an editor or a Windows shell saved it. */
public final class TextFile {
    private TextFile() {}

    /** The text, without a byte-order mark. A binary file, or one over the limit, is refused. */
    public static String read(Path file, int maxBytes) {
        String name = Text.printable(file.toString());
        byte[] bytes;
        // By stream and not by size, so that pipes work and /dev/zero ends.
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(maxBytes + 1);
        } catch (IOException e) {
            throw Failure.badInput(name + ": " + Failure.reason(e));
        }
        if (bytes.length > maxBytes) {
            throw Failure.badInput(name + ": the file is over " + Text.bytes(maxBytes) + ", the most that is read");
        }
        // Old DOS editors end a file with Ctrl-Z.
        String text = new String(bytes, charsetOf(bytes)).replace("\uFEFF", "").replaceFirst("\\x1A\\s*$", "");
        if (text.chars().anyMatch(c -> c < '\t' || (c > '\r' && c < ' '))) {
            throw Failure.badInput(name + ": this is a binary file, not text");
        }
        return text;
    }

    private static Charset charsetOf(byte[] bytes) {
        if (bytes.length >= 2) {
            if ((bytes[0] == (byte) 0xFF && bytes[1] == (byte) 0xFE) || (bytes[0] != 0 && bytes[1] == 0)) {
                return UTF_16LE;
            }
            if ((bytes[0] == (byte) 0xFE && bytes[1] == (byte) 0xFF) || (bytes[0] == 0 && bytes[1] != 0)) {
                return UTF_16BE;
            }
        }
        return UTF_8;
    }
}
