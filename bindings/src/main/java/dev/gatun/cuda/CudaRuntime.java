package dev.gatun.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.gatun.generated.cudart.CudartH;
import dev.gatun.os.Libc;
import dev.gatun.os.SharedLibrary;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** The CUDA toolkit's runtime library, libcudart 12 or 13. Nothing else in this package needs it. */
public final class CudaRuntime {
    private final Path path;

    private CudaRuntime(Path path) {
        this.path = path;
    }

    /** Loads the first runtime on LD_LIBRARY_PATH, as a loaded module means it, or else the system's newest. */
    public static Optional<CudaRuntime> load() {
        for (String name : candidates()) {
            try {
                return Optional.of(new CudaRuntime(SharedLibrary.open(name).publish("cudaRuntimeGetVersion")));
            } catch (IOException e) {
                LoggerFactory.getLogger(CudaRuntime.class).debug("{}", e.getMessage());
            }
        }
        return Optional.empty();
    }

    private static List<String> candidates() {
        String folders = System.getenv().getOrDefault("LD_LIBRARY_PATH", "");
        return Stream.concat(
                        Arrays.stream(folders.split(":", -1))
                                .filter(folder -> !folder.isEmpty())
                                .map(folder -> folder + "/"),
                        Stream.of(""))
                .flatMap(prefix -> Stream.of(prefix + "libcudart.so.13", prefix + "libcudart.so.12"))
                .toList();
    }

    /** The library's file. */
    public Path libraryPath() {
        return path;
    }

    /** The runtime's release. */
    public CudaVersion version() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment version = arena.allocate(JAVA_INT);
            check("cudaRuntimeGetVersion", CudartH.cudaRuntimeGetVersion(version));
            return CudaVersion.decode(version.get(JAVA_INT, 0));
        }
    }

    private static void check(String call, int code) {
        if (code != CudartH.cudaSuccess()) {
            throw new CudaException(call + " failed: " + Libc.string(CudartH.cudaGetErrorString(code)));
        }
    }
}
