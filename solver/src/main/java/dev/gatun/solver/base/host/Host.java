package dev.gatun.solver.base.host;

import static dev.gatun.solver.base.host.SystemFiles.field;
import static dev.gatun.solver.base.host.SystemFiles.text;
import static dev.gatun.solver.base.text.KernelText.count;

import dev.gatun.solver.base.text.KernelText;
import dev.gatun.solver.base.text.Ulimit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.IntStream;

/** This node, as this process sees it. */
public final class Host {
    /** When this process began, as near as it can tell: it asks first thing. */
    @SuppressWarnings("TimeInStaticInitializer") // Main loads this class first.
    public static final Instant STARTED = Instant.now();

    private Host() {}

    public static String name() {
        String name = text(Path.of("/proc/sys/kernel/hostname"));
        return name.isEmpty() ? "localhost" : name;
    }

    /** Arm's kernel gives no name, but the numbers of the maker and the model. */
    public static String processorName() {
        return processorName(Path.of("/proc/cpuinfo"));
    }

    static String processorName(Path cpuinfo) {
        Function<String, Optional<String>> value =
                label -> field(cpuinfo, label).map(line -> line.substring(1).strip());
        return value.apply("model name")
                .or(() -> value.apply("CPU implementer")
                        .flatMap(maker ->
                                value.apply("CPU part").map(part -> "Arm part " + part + " of implementer " + maker)))
                .orElse(System.getProperty("os.arch", "unknown"));
    }

    /** The CPUs that this thread, and any that it starts, may run on. */
    public static List<Integer> allowedCpus() {
        return allowedCpusOf("thread-self");
    }

    /** The same for a process, by its name under /proc. */
    public static List<Integer> allowedCpusOf(String process) {
        return field(Path.of("/proc", process, "status"), "Cpus_allowed_list:")
                .map(KernelText::numbers)
                .orElseGet(() -> IntStream.range(0, Runtime.getRuntime().availableProcessors())
                        .boxed()
                        .toList());
    }

    /** The bytes that can be had without swapping. */
    public static OptionalLong availableMemory() {
        return kilobytes(Path.of("/proc/meminfo"), "MemAvailable:");
    }

    public static OptionalLong totalMemory() {
        return kilobytes(Path.of("/proc/meminfo"), "MemTotal:");
    }

    /** The bytes left under {@code ulimit -v}, which some schedulers use to limit memory. */
    public static OptionalLong availableAddressSpace() {
        long used = kilobytes(Path.of("/proc/self/status"), "VmSize:").orElse(0);
        OptionalLong most = SystemFiles.count(Path.of("/proc/self/limits"), Ulimit.AS.label);
        return most.isEmpty() ? most : OptionalLong.of(Math.max(0, most.getAsLong() - used));
    }

    /** The most memory that this process has had resident. */
    public static OptionalLong peakResidentMemory() {
        return kilobytes(Path.of("/proc/self/status"), "VmHWM:");
    }

    /** The id of one of a process's namespaces; empty if it is hidden. */
    public static String namespace(String process, String kind) {
        try {
            return Files.readSymbolicLink(Path.of("/proc", process, "ns", kind)).toString();
        } catch (IOException _) {
            return "";
        }
    }

    private static OptionalLong kilobytes(Path file, String label) {
        OptionalLong count = SystemFiles.count(file, label);
        return count.isEmpty() ? count : OptionalLong.of(1024 * count.getAsLong());
    }
}
