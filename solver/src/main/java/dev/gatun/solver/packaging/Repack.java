package dev.gatun.solver.packaging;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Writes the shaded jar again, so that a JVM with no class archive starts sooner from it. */
public final class Repack {
    /** Every run loads hundreds of these. To inflate them would take a twelfth of a short one. */
    private static final Pattern UNCOMPRESSED =
            Pattern.compile("(dev/gatun/(?!generated/|solver/ptx/)|picocli/|org/apache/commons/io/).*");

    private Repack() {}

    /** It takes the jar, and replaces it. */
    public static void main(String[] args) throws IOException {
        Path jar = Path.of(args[0]);
        Map<String, byte[]> files = new LinkedHashMap<>();
        LocalDateTime built;
        try (ZipFile in = new ZipFile(jar.toFile())) {
            built = in.entries().nextElement().getTimeLocal();
            for (ZipEntry entry : Collections.list(in.entries())) {
                files.put(entry.getName(), in.getInputStream(entry).readAllBytes());
            }
        }
        Desugar.rewrite(files);
        Path next = Path.of(jar + ".new");
        try (var out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(next)))) {
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                out.putNextEntry(entry(file.getKey(), file.getValue(), built));
                out.write(file.getValue());
            }
        }
        Files.move(next, jar, StandardCopyOption.ATOMIC_MOVE);
    }

    private static ZipEntry entry(String name, byte[] bytes, LocalDateTime built) {
        ZipEntry entry = new ZipEntry(name);
        entry.setTimeLocal(built);
        if (UNCOMPRESSED.matcher(name).matches()) {
            CRC32 sum = new CRC32();
            sum.update(bytes);
            entry.setMethod(ZipEntry.STORED);
            entry.setSize(bytes.length);
            entry.setCrc(sum.getValue());
        }
        return entry;
    }
}
