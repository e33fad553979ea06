package dev.gatun.os;

import dev.gatun.generated.libc.LibcH;
import dev.gatun.generated.libc.iovec;
import dev.gatun.generated.libc.tcp_info;
import dev.gatun.generated.libc.winsize;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** Process-wide libc calls. */
public final class Libc {
    private Libc() {}

    /** Whether native calls can be made at all: the bindings are for 64-bit Linux. */
    public static boolean isSupported() {
        return "Linux".equals(System.getProperty("os.name"));
    }

    /** Sets a variable for native libraries. {@link System#getenv} keeps showing what the user set. */
    public static void setEnvironment(String name, String value) {
        var _ = System.getenv(); // Java takes its snapshot on first use.
        try (Arena arena = Arena.ofConfined()) {
            if (LibcH.setenv(arena.allocateFrom(name), arena.allocateFrom(value), 1) != 0) {
                throw new IllegalArgumentException("setenv refused " + name);
            }
        }
    }

    /** The columns of the terminal at a descriptor. 0 if it is none, or was given no size. */
    public static int terminalWidth(int descriptor) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment size = winsize.allocate(arena);
            return Control.CALL.apply(descriptor, LibcH.TIOCGWINSZ(), size.address()) == 0
                    ? Short.toUnsignedInt(winsize.ws_col(size))
                    : 0;
        }
    }

    /** ioctl, linked at its first use. */
    static final class Control {
        static final LibcH.ioctl CALL = LibcH.ioctl.makeInvoker(ValueLayout.JAVA_LONG);

        private Control() {}
    }

    /** Sends a signal, and says whether the process was there to take it. */
    public static boolean signal(long pid, int number) {
        return LibcH.kill(Math.toIntExact(pid), number) == 0;
    }

    /** Confines the calling thread to these CPUs, and says whether the kernel agreed. */
    public static boolean bindThread(List<Integer> cpus) {
        BitSet mask = new BitSet();
        cpus.forEach(mask::set);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment words = arena.allocateFrom(ValueLayout.JAVA_LONG, mask.toLongArray());
            return LibcH.sched_setaffinity(0, words.byteSize(), words) == 0;
        }
    }

    /** Has the kernel forget its copy of a file that has been synced, and says whether it took that advice. */
    public static boolean dropFromCache(Path file) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment stream = LibcH.fopen(arena.allocateFrom(file.toString()), arena.allocateFrom("re"));
            if (stream.address() == 0) {
                return false;
            }
            int status = LibcH.posix_fadvise(LibcH.fileno(stream), 0, 0, LibcH.POSIX_FADV_DONTNEED());
            var _ = LibcH.fclose(stream);
            return status == 0;
        }
    }

    /** Whether process_vm_readv works, on this process's own memory. */
    public static boolean mayReadProcessMemory() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment vector = iovec.allocate(arena);
            iovec.iov_base(vector, arena.allocate(1));
            iovec.iov_len(vector, 1);
            return LibcH.process_vm_readv(LibcH.getpid(), vector, 1, vector, 1, 0) == 1;
        }
    }

    /** The bytes that a TCP socket has received; empty if the descriptor is none. */
    public static OptionalLong bytesReceivedByTcp(int descriptor) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment info = tcp_info.allocate(arena);
            MemorySegment size = arena.allocateFrom(ValueLayout.JAVA_INT, (int) info.byteSize());
            return LibcH.getsockopt(descriptor, LibcH.IPPROTO_TCP(), LibcH.TCP_INFO(), info, size) == 0
                    ? OptionalLong.of(tcp_info.tcpi_bytes_received(info))
                    : OptionalLong.empty();
        }
    }

    /** The cheapest call into C, for measuring what a call costs. */
    public static void doNothing() {
        LibcH.free(MemorySegment.NULL);
    }

    /** The C string that a library returned, or an empty one for NULL. */
    public static String string(MemorySegment pointer) {
        return pointer.address() == 0
                ? ""
                : view(pointer.address(), Long.MAX_VALUE).getString(0);
    }

    /** What a native function writes to the {@code FILE *} that it is given. */
    public static String printed(Consumer<MemorySegment> print) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(ValueLayout.ADDRESS);
            MemorySegment stream = LibcH.open_memstream(text, arena.allocate(ValueLayout.JAVA_LONG));
            if (stream.address() == 0) {
                throw new OutOfMemoryError("open_memstream failed");
            }
            print.accept(stream);
            var _ = LibcH.fclose(stream);
            String printed = string(text.get(ValueLayout.ADDRESS, 0));
            LibcH.free(text.get(ValueLayout.ADDRESS, 0));
            return printed;
        }
    }

    /** Native memory that someone else keeps alive. */
    @SuppressWarnings("restricted")
    public static MemorySegment view(long address, long byteSize) {
        return MemorySegment.ofAddress(address).reinterpret(byteSize);
    }
}
