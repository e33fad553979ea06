package dev.gatun.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.gatun.generated.cudart.CudartH;
import dev.gatun.generated.cudart.cudaPointerAttributes;
import dev.gatun.internal.Structs;
import dev.gatun.os.Libc;
import dev.gatun.os.SharedLibrary;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * The CUDA toolkit's runtime library, libcudart 12 or 13. Nothing else in this package needs it. It works in the same
 * primary contexts as {@link Device#open}, and so do the CUDA libraries built on it.
 */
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
            } catch (IOException _) {
                // Try the next.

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

    /** What an address points into, whichever library allocated it. */
    public PointerAttributes attributesOf(long address) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment found = Structs.zeroed(arena);
            check(
                    "cudaPointerGetAttributes",
                    CudartH.cudaPointerGetAttributes(found, MemorySegment.ofAddress(address)));
            PointerAttributes.Kind kind = Map.of(
                            CudartH.cudaMemoryTypeHost(),
                            PointerAttributes.Kind.PINNED,
                            CudartH.cudaMemoryTypeDevice(),
                            PointerAttributes.Kind.DEVICE,
                            CudartH.cudaMemoryTypeManaged(),
                            PointerAttributes.Kind.MANAGED)
                    .getOrDefault(cudaPointerAttributes.type(found), PointerAttributes.Kind.UNREGISTERED);
            return new PointerAttributes(
                    kind,
                    kind == PointerAttributes.Kind.UNREGISTERED
                            ? OptionalInt.empty()
                            : OptionalInt.of(cudaPointerAttributes.device(found)));
        }
    }

    /**
     * Lets a context's kernels and copies reach another GPU's memory, and tells whether they can. Asking again does no
     * harm.
     */
    public boolean enablePeerAccess(Context context, Device peer) {
        context.requireUsable();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment possible = arena.allocate(JAVA_INT);
            check(
                    "cudaDeviceCanAccessPeer",
                    CudartH.cudaDeviceCanAccessPeer(possible, context.device().ordinal(), peer.ordinal()));
            if (possible.get(JAVA_INT, 0) == 0) {
                return false;
            }
        }
        int code = CudartH.cudaDeviceEnablePeerAccess(peer.ordinal(), 0);
        if (code == CudartH.cudaErrorPeerAccessAlreadyEnabled()) {
            forgetError();
        } else {
            check("cudaDeviceEnablePeerAccess", code);
        }
        return true;
    }

    /** Otherwise the next library to ask would take it for its own. */
    private static void forgetError() {
        var _ = CudartH.cudaGetLastError();
    }

    private static void check(String call, int code) {
        if (code != CudartH.cudaSuccess()) {
            forgetError();
            throw new CudaException(call + " failed: " + Libc.string(CudartH.cudaGetErrorString(code)));
        }
    }
}
