package dev.gatun.os;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.gatun.generated.libc.LibcH;
import dev.gatun.generated.libc.__sigset_t;
import dev.gatun.generated.libc.posix_spawn_file_actions_t;
import dev.gatun.generated.libc.posix_spawnattr_t;
import dev.gatun.generated.libc.rlimit;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A process that is started as a shell would start it. ProcessBuilder would recode its words, and close its descriptors. */
public record Child(int pid) {
    /** Neither end is inherited. */
    public record Pipe(int in, int out) {
        public static Pipe open() throws IOException {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment ends = arena.allocate(JAVA_INT, 2);
                if (LibcH.pipe2(ends, LibcH.O_CLOEXEC()) != 0) {
                    throw new IOException("no pipe could be made");
                }
                return new Pipe(ends.getAtIndex(JAVA_INT, 0), ends.getAtIndex(JAVA_INT, 1));
            }
        }
    }

    /** A command from the PATH, made ready to start once. That links most of the calls, which takes longer than the start. */
    public static final class Spawn {
        // A process starts few, and an automatic arena would need a thread.
        private final Arena arena = Arena.global();
        private final MemorySegment actions = posix_spawn_file_actions_t.allocate(arena);
        private final MemorySegment attributes = posix_spawnattr_t.allocate(arena);
        private final MemorySegment byEnv;
        private final MemorySegment variables;

        /** {@code redirected} has, for a descriptor of the child's, the one of ours that it becomes. */
        public Spawn(List<byte[]> words, List<byte[]> environment, Map<Integer, Integer> redirected) {
            var _ = LibcH.posix_spawn_file_actions_init(actions);
            redirected.forEach((own, ours) -> {
                var _ = LibcH.posix_spawn_file_actions_adddup2(actions, ours, own);
            });
            var _ = LibcH.posix_spawnattr_init(attributes);
            // The JVM's threads block SIGQUIT.
            var _ = LibcH.posix_spawnattr_setsigmask(attributes, __sigset_t.allocate(arena));
            var _ = LibcH.posix_spawnattr_setflags(attributes, (short) LibcH.POSIX_SPAWN_SETSIGMASK());
            List<byte[]> all = new ArrayList<>(words);
            all.addFirst(new byte[] {'e', 'n', 'v'});
            byEnv = strings(arena, all);
            variables = strings(arena, environment);
        }

        /**
         * Starts it.
         *
         * @param closed the descriptors that it must not inherit
         * @param openFiles its soft limit, since the JVM has raised its own
         */
        public Child start(List<Integer> closed, long openFiles) throws IOException {
            closed.forEach(descriptor -> {
                var _ = LibcH.posix_spawn_file_actions_addclose(actions, descriptor);
            });
            MemorySegment pid = arena.allocate(JAVA_INT);
            long ours = limitOpenFiles(arena, openFiles);
            int error = spawn(pid, byEnv.asSlice(ADDRESS.byteSize()));
            if (error == LibcH.ENOEXEC()) {
                // A script with no first line to name its shell. env runs it as a shell would.
                error = spawn(pid, byEnv);
            }
            var _ = limitOpenFiles(arena, ours);
            var _ = LibcH.posix_spawn_file_actions_destroy(actions);
            var _ = LibcH.posix_spawnattr_destroy(attributes);
            if (error != 0) {
                throw new IOException(Libc.string(LibcH.strerror(error)));
            }
            return new Child(pid.get(JAVA_INT, 0));
        }

        private int spawn(MemorySegment pid, MemorySegment arguments) {
            return LibcH.posix_spawnp(pid, arguments.get(ADDRESS, 0), actions, attributes, arguments, variables);
        }
    }

    /** Returns the limit that was. */
    private static long limitOpenFiles(Arena arena, long soft) {
        MemorySegment limit = rlimit.allocate(arena);
        var _ = LibcH.getrlimit(LibcH.RLIMIT_NOFILE(), limit);
        long before = rlimit.rlim_cur(limit);
        rlimit.rlim_cur(limit, soft);
        var _ = LibcH.setrlimit(LibcH.RLIMIT_NOFILE(), limit);
        return before;
    }

    private static MemorySegment strings(Arena arena, List<byte[]> all) {
        MemorySegment pointers = arena.allocate(ADDRESS, all.size() + 1L);
        for (int at = 0; at < all.size(); at++) {
            pointers.setAtIndex(
                    ADDRESS, at, arena.allocateFrom(JAVA_BYTE, Arrays.copyOf(all.get(at), all.get(at).length + 1)));
        }
        return pointers;
    }

    public static void close(int descriptor) {
        var _ = LibcH.close(descriptor);
    }

    /** Its exit code, or 128 plus the signal that ended it. */
    public int await() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment status = arena.allocate(JAVA_INT);
            // A signal may cut the wait short.
            while (LibcH.waitpid(pid, status, 0) != pid) {
                if (LibcH.kill(pid, 0) != 0) {
                    throw new IllegalStateException("the exit code of process " + pid + " is lost");
                }
            }
            int signal = status.get(JAVA_INT, 0) & 0x7f;
            return signal == 0 ? status.get(JAVA_INT, 0) >> 8 : 128 + signal;
        }
    }
}
