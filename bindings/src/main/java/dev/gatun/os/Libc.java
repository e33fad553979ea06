package dev.gatun.os;

import dev.gatun.generated.libc.LibcH;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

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

    /** Whether standard error is a terminal. */
    public static boolean isErrorStreamTerminal() {
        return isSupported() && LibcH.isatty(LibcH.STDERR_FILENO()) == 1;
    }

    /** The C string that a library returned, or an empty one for NULL. */
    public static String string(MemorySegment pointer) {
        return pointer.address() == 0
                ? ""
                : view(pointer.address(), Long.MAX_VALUE).getString(0);
    }

    /** Native memory that someone else keeps alive. */
    @SuppressWarnings("restricted")
    public static MemorySegment view(long address, long byteSize) {
        return MemorySegment.ofAddress(address).reinterpret(byteSize);
    }
}
