package dev.gatun.os;

import dev.gatun.generated.libc.LibcH;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Keeps the JVM's signal handlers while native libraries load and start. The JVM takes SIGSEGV in normal running, for
 * null checks and safepoints, so a library's crash handler would end a healthy process.
 */
public final class SignalGuard implements AutoCloseable {
    /** Room for a struct sigaction, which is only saved and put back. */
    public static final int ACTION_BYTES = 256;

    private final Arena arena = Arena.ofConfined();
    private final List<Integer> signals = List.of(
            LibcH.SIGSEGV(),
            LibcH.SIGBUS(),
            LibcH.SIGFPE(),
            LibcH.SIGILL(),
            LibcH.SIGHUP(),
            LibcH.SIGINT(),
            LibcH.SIGTERM(),
            LibcH.SIGQUIT(),
            LibcH.SIGUSR1(),
            LibcH.SIGUSR2());
    private final MemorySegment saved = arena.allocate((long) ACTION_BYTES * signals.size(), Long.BYTES);

    /** Asks the libraries known to take signals not to, and saves the handlers in case another does. */
    public SignalGuard() {
        Libc.setEnvironment("UCX_ERROR_SIGNALS", "");
        Libc.setEnvironment("UCX_DEBUG_SIGNO", "0");
        Libc.setEnvironment("IPATH_NO_BACKTRACE", "1");
        Libc.setEnvironment("HFI_NO_BACKTRACE", "1");
        for (int i = 0; i < signals.size(); i++) {
            sigaction(signals.get(i), MemorySegment.NULL, slot(i));
        }
    }

    @Override
    public void close() {
        try (arena) {
            for (int i = 0; i < signals.size(); i++) {
                sigaction(signals.get(i), slot(i), MemorySegment.NULL);
            }
        }
    }

    private MemorySegment slot(int index) {
        return saved.asSlice((long) index * ACTION_BYTES, ACTION_BYTES);
    }

    private static void sigaction(int signal, MemorySegment action, MemorySegment previous) {
        if (LibcH.sigaction(signal, action, previous) != 0) {
            throw new IllegalStateException("sigaction failed for signal " + signal);
        }
    }
}
