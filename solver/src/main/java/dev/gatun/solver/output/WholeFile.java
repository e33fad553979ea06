package dev.gatun.solver.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gatun.solver.ExitCode;
import dev.gatun.solver.Failure;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A file that appears whole or not at all: it is written as a draft beside its place, synced, and renamed. */
public final class WholeFile {
    /** Writes some of a file. */
    @FunctionalInterface
    public interface Content {
        void writeTo(FileChannel channel) throws IOException;
    }

    /** Writes all of a text. */
    @FunctionalInterface
    public interface Lines {
        void writeTo(Writer text) throws IOException;
    }

    private static final Pattern DRAFT = Pattern.compile("\\.(.+)\\.gatun-\\p{XDigit}+\\.part");
    private static final int MAX_STEM_BYTES = 220;
    private static final int MAX_LINKS = 40;

    /**
     * A draft may be as large as the field, so one that Ctrl-C or SIGTERM interrupts must not stay to fill the quota.
     */
    private static final Set<Path> OPEN_DRAFTS = ConcurrentHashMap.newKeySet();

    static {
        Runtime.getRuntime()
                .addShutdownHook(new Thread(
                        () -> OPEN_DRAFTS.forEach(draft -> draft.toFile().delete())));
    }

    private final Path name;
    private final Path target;
    private final Path draft;

    public WholeFile(Path name) {
        this(name, newToken());
    }

    /** Processes that give the same token share a draft. */
    public WholeFile(Path name, long token) {
        this.name = name;
        target = followLinks(name);
        String stem = String.valueOf(target.getFileName());
        draft = target.resolveSibling("." + (stem.getBytes(UTF_8).length > MAX_STEM_BYTES ? "long" : stem) + ".gatun-"
                + Long.toHexString(token) + ".part");
    }

    public static long newToken() {
        return ThreadLocalRandom.current().nextLong();
    }

    public static boolean isDraft(String fileName) {
        return DRAFT.matcher(fileName).matches();
    }

    /** Removes what killed runs left half written in a folder, of the files that are this run's. */
    public static void clearDrafts(Path folder, Predicate<Path> isOwn) {
        for (String fileName : Objects.requireNonNullElse(folder.toFile().list(), new String[0])) {
            Matcher parts = DRAFT.matcher(fileName);
            if (parts.matches() && isOwn.test(folder.resolve(parts.group(1)))) {
                var _ = folder.resolve(fileName).toFile().delete();
            }
        }
    }

    /** Where a name leads, even by a link to a file that is not there yet. */
    public static Path followLinks(Path name) {
        Path path = name.toAbsolutePath();
        try {
            if (Files.exists(path)) {
                return path.toRealPath();
            }
            for (int hops = 0; hops < MAX_LINKS && Files.isSymbolicLink(path); hops++) {
                path = path.resolveSibling(Files.readSymbolicLink(path));
            }
            return path.resolveSibling(".").toRealPath().resolve(path.getFileName());
        } catch (IOException _) {
            return path;
        }
    }

    public void write(Lines lines) {
        writeBytes(channel -> {
            Writer text = new BufferedWriter(Channels.newWriter(channel, UTF_8));
            lines.writeTo(text);
            text.flush();
        });
    }

    /** Writes all of a file. A pipe or a device, which renaming would destroy, is written directly. */
    public void writeBytes(Content content) {
        try {
            if (isSpecial()) {
                try (FileChannel channel = FileChannel.open(target, StandardOpenOption.APPEND)) {
                    content.writeTo(channel);
                }
                return;
            }
            createDraft();
            addToDraft(content);
            commit();
        } catch (IOException e) {
            throw failure(ExitCode.FAILED, Failure.reason(e));
        } finally {
            discardDraft();
        }
    }

    /** Fails now if {@link #write} is bound to. */
    public void checkWritable() {
        if (!isSpecial()) {
            createDraft();
            discardDraft();
        }
    }

    private boolean isSpecial() {
        return Files.exists(target) && !Files.isRegularFile(target) && !Files.isDirectory(target);
    }

    public Path createDraft() {
        if (Files.exists(target) && !Files.isRegularFile(target)) {
            throw failure(
                    ExitCode.BAD_INPUT, Files.isDirectory(target) ? "it is a directory" : "it is not a regular file");
        }
        if (Files.exists(target) && !Files.isWritable(target)) {
            throw failure(ExitCode.BAD_INPUT, "it is read-only");
        }
        try {
            Files.createFile(draft);
            OPEN_DRAFTS.add(draft);
            return draft;
        } catch (IOException e) {
            throw failure(ExitCode.BAD_INPUT, Failure.reason(e));
        }
    }

    /** Fails unless this process can write the draft that another has made. */
    public void checkDraftIsVisible() {
        try {
            FileChannel.open(draft, StandardOpenOption.WRITE).close();
        } catch (NoSuchFileException _) {
            throw failure(
                    ExitCode.BAD_INPUT, "its directory is not the one that rank 0 sees: use a shared file system");
        } catch (IOException e) {
            throw failure(ExitCode.BAD_INPUT, Failure.reason(e));
        }
    }

    public void addToDraft(Content content) {
        try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
            content.writeTo(channel);
            channel.force(true);
        } catch (IOException e) {
            throw failure(ExitCode.FAILED, Failure.reason(e));
        } catch (UncheckedIOException e) {
            throw failure(ExitCode.FAILED, Failure.reason(Objects.requireNonNull(e.getCause())));
        }
    }

    public void commit() {
        try {
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw failure(ExitCode.FAILED, Failure.reason(e));
        }
        try (FileChannel folder = FileChannel.open(target.resolveSibling("."))) {
            folder.force(true);
        } catch (IOException _) {
            // Not every file system syncs a folder, and the file itself is whole.
        }
    }

    public void discardDraft() {
        // If it will not go, the failure that brought us here matters more.
        var _ = draft.toFile().delete();
        OPEN_DRAFTS.remove(draft);
    }

    public static void writeFully(FileChannel channel, ByteBuffer bytes, long position) throws IOException {
        while (bytes.hasRemaining()) {
            position += channel.write(bytes, position);
        }
    }

    private Failure failure(ExitCode code, String reason) {
        return new Failure(code, "cannot write " + name + ": " + reason);
    }
}
