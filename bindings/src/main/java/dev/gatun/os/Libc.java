package dev.gatun.os;

import dev.gatun.generated.libc.LibcH;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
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

    /** Whether standard error is a terminal. */
    public static boolean isErrorStreamTerminal() {
        return isSupported() && LibcH.isatty(LibcH.STDERR_FILENO()) == 1;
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
