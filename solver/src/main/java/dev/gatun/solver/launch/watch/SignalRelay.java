package dev.gatun.solver.launch.watch;

import dev.gatun.os.Child;
import dev.gatun.os.Libc;
import dev.gatun.solver.base.host.Signals;
import dev.gatun.solver.base.host.SystemFiles;
import dev.gatun.solver.base.text.ExitCode;
import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.launch.agent.Proc;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/** Passes a signal on to the launcher, unless it was sent to the launcher too: a second would be taken for an order to abort. */
final class SignalRelay {
    private static final Set<String> ENDING = Set.of("HUP", "INT", "TERM", "XCPU");
    private static final Map<String, Integer> NUMBERS =
            Map.of("HUP", 1, "INT", 2, "USR1", 10, "USR2", 12, "ALRM", 14, "TERM", 15, "XCPU", 24);
    private static final Duration SAME_MOMENT = Duration.ofMillis(250);

    /** An idle child, which names each signal that a terminal, a scheduler or kill sends to all our processes. It ends with its input. */
    private static final String WITNESS = """
            trap '' %s; exec 3<&0; cat <&3 >/dev/null &
            for name; do trap "echo $name" $name; done
            while kill -0 $! 2>/dev/null; do wait; done
            """.formatted(String.join(" ", NUMBERS.keySet()));

    private final CompletableFuture<Child> launcher = new CompletableFuture<>();
    private final Map<String, Long> witnessed = new ConcurrentHashMap<>();
    private final Consumer<Boolean> onEnding;
    private final List<String> ignored = new ArrayList<>();
    private final List<Process> witnesses = new ArrayList<>();

    /** {@code onEnding} is told of a signal that ends a job, and whether the launcher has yet to get it. */
    static SignalRelay open(Consumer<Boolean> onEnding) {
        try {
            return new SignalRelay(onEnding);
        } catch (ReflectiveOperationException _) {
            throw new Failure(
                    ExitCode.FAILED,
                    "watch cannot pass signals on: it needs Java's module jdk.unsupported, and no -Xrs");
        }
    }

    private SignalRelay(Consumer<Boolean> onEnding) throws ReflectiveOperationException {
        this.onEnding = onEnding;
        long mask = Long.parseUnsignedLong(
                SystemFiles.field(Path.of("/proc/self/status"), "SigIgn:").orElse("0"), 16);
        for (Map.Entry<String, Integer> signal : NUMBERS.entrySet()) {
            if ((mask >> (signal.getValue() - 1) & 1) == 1) {
                ignored.add(signal.getKey());
            } else {
                take(signal.getKey());
            }
        }
        // Before the launcher, so that it is ready by the time the program is.
        witness(NUMBERS.keySet().stream()
                .filter(name -> !ignored.contains(name))
                .toList());
    }

    private void witness(List<String> names) {
        if (names.isEmpty()) {
            return;
        }
        ProcessBuilder builder =
                new ProcessBuilder(Stream.concat(Stream.of("sh", "-c", WITNESS, "gatun"), names.stream())
                        .toList());
        builder.environment().keySet().retainAll(Set.of("PATH"));
        try {
            Process witness = builder.start();
            witnesses.add(witness);
            Thread.ofPlatform()
                    .daemon()
                    .start(() -> witness.inputReader().lines().forEach(name -> witnessed.put(name, System.nanoTime())));
        } catch (IOException | OutOfMemoryError _) {
            // Twice is better than never.
        }
    }

    private void take(String name) throws ReflectiveOperationException {
        Signals.on(name, number -> relay(name, number));
    }

    /** A signal that we were started to ignore is caught only now, so that the launcher has inherited that. */
    void relayTo(Child child) {
        try {
            for (String name : ignored) {
                take(name);
            }
            witness(ignored);
        } catch (ReflectiveOperationException _) {
            // They stay ignored.
        } finally {
            launcher.complete(child);
        }
    }

    /** Once the launcher has ended. The JVM's exit would wait 0.3 s for the threads that listen to a witness. */
    void dismissWitnesses() {
        witnesses.forEach(witness -> IOUtils.closeQuietly(witness.getOutputStream()));
    }

    private void relay(String name, int number) {
        Child child = launcher.join();
        long start = System.nanoTime();
        witnessed.values().removeIf(at -> start - at > 10 * SAME_MOMENT.toNanos());
        while (!witnessed.containsKey(name) && System.nanoTime() - start < SAME_MOMENT.toNanos()) {
            LockSupport.parkNanos(SAME_MOMENT.toNanos() / 20);
        }
        boolean everyone = witnessed.remove(name) != null;
        try {
            if (ENDING.contains(name)) {
                onEnding.accept(!everyone);
            }
        } finally {
            if (!everyone
                    && Proc.of(child.pid()).status().parent()
                            == ProcessHandle.current().pid()) {
                var _ = Libc.signal(child.pid(), number);
            }
        }
    }
}
