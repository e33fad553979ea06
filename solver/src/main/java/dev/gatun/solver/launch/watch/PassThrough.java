package dev.gatun.solver.launch.watch;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gatun.os.Child;
import dev.gatun.solver.base.host.SystemFiles;
import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.launch.Inherited;
import dev.gatun.solver.launch.OwnJava;
import dev.gatun.solver.launch.agent.Proc;
import dev.gatun.solver.launch.log.Lines;
import dev.gatun.solver.launch.log.LogReader;
import dev.gatun.solver.rank.probe.Secrets;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a line as if we were not there, and reads its output on the way. */
final class PassThrough {
    private static final int OUT = 1;
    private static final int ERROR = 2;
    private static final Duration TICK = Duration.ofMillis(10);
    private static final Duration POLL = Duration.ofMillis(500);

    /** If we have fallen so far behind a log when its job ends, only its end is read. */
    private static final long LAST_BYTES = 64 << 20;

    private static final Proc SELF = Proc.of(ProcessHandle.current().pid());

    /** Those that we were given, and not those that Java has opened. Make this before anything else is. */
    private final Set<Integer> inherited =
            descriptors().filter(number -> !isJavas(SELF.link("fd/" + number))).collect(Collectors.toSet());

    private final List<Copy> copies = new ArrayList<>();
    private volatile boolean ended;

    private static Stream<Integer> descriptors() {
        return SystemFiles.children(SELF.folder().resolve("fd")).stream().map(Integer::valueOf);
    }

    private static boolean isJavas(String target) {
        return target.isEmpty()
                || target.startsWith(OwnJava.home() + "/")
                || target.equals(OwnJava.jar().toString())
                || target.matches("/dev/u?random|/proc/\\d+/fd");
    }

    /** Each entry of one of our files in /proc, byte for byte. */
    private static List<byte[]> entries(String file) throws IOException {
        String text = new String(Files.readAllBytes(SELF.folder().resolve(file)), ISO_8859_1);
        return text.isEmpty()
                ? List.of()
                : Stream.of(text.substring(0, text.length() - 1).split("\0", -1))
                        .map(entry -> entry.getBytes(ISO_8859_1))
                        .toList();
    }

    /** Java decodes its arguments by the locale, which can lose letters. Those from a file of arguments are not in /proc. */
    private static List<byte[]> asTyped(List<String> words) throws IOException {
        List<byte[]> all = entries("cmdline");
        List<byte[]> typed = all.subList(Math.max(0, all.size() - words.size()), all.size());
        boolean same = typed.size() == words.size()
                && IntStream.range(0, words.size())
                        .allMatch(at -> new String(typed.get(at), ISO_8859_1)
                                .replaceAll("\\P{ASCII}", "")
                                .equals(words.get(at).replaceAll("\\P{ASCII}", "")));
        return same ? typed : words.stream().map(word -> word.getBytes(UTF_8)).toList();
    }

    /** With no {@code log} to read, the job gets our streams as they are. {@code await} is run once all else is ready. */
    Child start(List<String> words, Optional<LogReader> log, Runnable await) {
        try {
            Map<Integer, Integer> redirected = new HashMap<>();
            // Two pipes into one file would change the order of its lines.
            boolean one =
                    !SELF.link("fd/" + OUT).isEmpty() && SELF.link("fd/" + OUT).equals(SELF.link("fd/" + ERROR));
            for (int stream : log.isEmpty() ? List.<Integer>of() : one ? List.of(OUT) : List.of(OUT, ERROR)) {
                open(stream)
                        .ifPresent(
                                pipe -> redirected.putAll(one ? Map.of(OUT, pipe, ERROR, pipe) : Map.of(stream, pipe)));
            }
            long openFiles = Inherited.openFiles();
            var spawn = new Child.Spawn(asTyped(words), entries("environ"), redirected);
            await.run();
            Child child = spawn.start(
                    descriptors()
                            .filter(number -> number > ERROR && !inherited.contains(number))
                            .toList(),
                    openFiles);
            Set.copyOf(redirected.values()).forEach(Child::close);
            copies.forEach(copy -> copy.start(log.orElseThrow()));
            return child;
        } catch (IOException e) {
            throw Failure.badInput(Text.quoted(words.getFirst().replaceFirst("(?s)([= ]).*", "$1" + Secrets.HIDDEN))
                    + ": cannot start it: " + Failure.reason(e));
        }
    }

    /** The job writes to a file itself, and we read that after it. Anything else goes through the pipe whose end this gives. */
    private OptionalInt open(int stream) throws IOException {
        Path ours = SELF.folder().resolve("fd/" + stream);
        String target = SELF.link("fd/" + stream);
        if (Files.isRegularFile(ours) && Files.isReadable(ours)) {
            FileInputStream file = new FileInputStream(ours.toFile());
            file.getChannel().position(file.getChannel().size());
            copies.add(new Copy(file, stream, OptionalInt.empty()));
            return OptionalInt.empty();
        }
        if (target.isEmpty() || Files.isRegularFile(ours) || target.matches("/dev/(?!null$|pts/|tty|shm/).*")) {
            return OptionalInt.empty();
        }
        Child.Pipe pipe = Child.Pipe.open();
        copies.add(new Copy(new FileInputStream("/proc/self/fd/" + pipe.in()), stream, OptionalInt.of(pipe.in())));
        return OptionalInt.of(pipe.out());
    }

    /** A slow reader of ours is waited for, but not a process in the background that still holds a pipe. */
    void drain() {
        ended = true;
        for (Copy copy : copies) {
            LockSupport.unpark(copy.thread);
            for (int idle = 0; idle < 30 && !copy.done; idle += copy.waiting ? 1 : 0) {
                LockSupport.parkNanos(TICK.toNanos());
            }
        }
    }

    /** A process in the background that still holds a pipe must be able to print when we have gone. */
    void handOver() {
        for (Copy copy : copies) {
            if (!copy.done && copy.pipe.isPresent()) {
                try {
                    new ProcessBuilder(
                                    "sh",
                                    "-c",
                                    "exec cat >&" + copy.stream + " " + (OUT + ERROR - copy.stream) + ">/dev/null")
                            .inheritIO()
                            .redirectInput(new File("/proc/self/fd/" + copy.pipe.getAsInt()))
                            .start();
                } catch (IOException _) {
                    // It has just been closed.
                }
            }
        }
    }

    /** What the job prints to one of our streams. If that is through a {@code pipe}, it goes on there as it is read. */
    private final class Copy extends InputStream {
        private final FileInputStream from;
        private final int stream;
        private final OptionalInt pipe;
        private final Optional<FileChannel> to;
        private volatile @Nullable Thread thread;
        private volatile boolean waiting;
        private volatile boolean done;

        Copy(FileInputStream from, int stream, OptionalInt pipe) {
            this.from = from;
            this.stream = stream;
            this.pipe = pipe;
            to = pipe.isEmpty()
                    ? Optional.empty()
                    : Optional.of(
                            new FileOutputStream(stream == OUT ? FileDescriptor.out : FileDescriptor.err).getChannel());
        }

        @Override
        public int read() {
            throw new UnsupportedOperationException();
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            while (true) {
                boolean last = ended;
                if (last
                        && to.isEmpty()
                        && from.getChannel().size() - from.getChannel().position() > LAST_BYTES) {
                    from.getChannel().position(from.getChannel().size() - LAST_BYTES / 2);
                }
                waiting = to.isPresent();
                int count = from.read(bytes, offset, length);
                waiting = false;
                for (ByteBuffer left = ByteBuffer.wrap(bytes, offset, Math.max(0, count));
                        to.isPresent() && left.hasRemaining(); ) {
                    // A stream that does not block takes nothing while it is full.
                    if (to.get().write(left) == 0) {
                        LockSupport.parkNanos(TICK.toNanos() / 10);
                    }
                }
                if (count >= 0 || to.isPresent() || last) {
                    return count;
                }
                LockSupport.parkNanos(POLL.toNanos());
            }
        }

        void start(LogReader log) {
            byte[] spare = new byte[1 << 16];
            thread = Thread.ofPlatform().daemon().start(() -> {
                try (from) {
                    try {
                        Lines.forEach(new InputStreamReader(this, UTF_8), log::read);
                    } catch (RuntimeException | Error _) {
                        // We can no longer make sense of it, but the job must go on printing.
                        while (read(spare, 0, spare.length) >= 0) {}
                    }
                } catch (IOException _) {
                    // Our reader has gone, and now the launcher's has too.
                } finally {
                    done = true;
                    pipe.ifPresent(Child::close);
                }
            });
        }
    }
}
