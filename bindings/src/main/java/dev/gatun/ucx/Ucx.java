package dev.gatun.ucx;

import static java.lang.foreign.ValueLayout.ADDRESS;

import dev.gatun.generated.ucx.UcxH;
import dev.gatun.os.Libc;
import dev.gatun.os.SharedLibrary;
import dev.gatun.os.SignalGuard;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The UCX library in this process. There is at most one. */
public final class Ucx {
    /** Set to {@code off}, this variable keeps {@link #otherContexts} away from UCX's internals. */
    public static final String INSPECT_SWITCH = "GATUN_UCX_INSPECT";

    private static @Nullable Ucx instance;

    private final Path path;
    private final SharedLibrary library;
    private final Set<Long> ownContexts = ConcurrentHashMap.newKeySet();

    private Ucx(String name) throws IOException {
        library = SharedLibrary.open(name);
        path = library.publish("ucp_get_version_string");
    }

    /** The libucp that is already loaded, as MPI's is. */
    public static synchronized Optional<Ucx> loaded() {
        if (instance == null) {
            SharedLibrary.findLoaded("libucp.so").ifPresent(file -> instance = open(file.toString()));
        }
        return Optional.ofNullable(instance);
    }

    /**
     * The libucp that is already loaded, or else the one that {@code GATUN_LIBUCP} names or the dynamic linker finds.
     *
     * @throws UcxException if there is none
     */
    public static synchronized Ucx load() {
        return loaded().orElseGet(() -> {
            try (var _ = new SignalGuard()) {
                Ucx opened = open(System.getenv().getOrDefault("GATUN_LIBUCP", "libucp.so.0"));
                instance = opened;
                return opened;
            }
        });
    }

    private static Ucx open(String name) {
        try {
            return new Ucx(name);
        } catch (IOException e) {
            throw new UcxException("cannot load UCX: " + e.getMessage());
        }
    }

    /** The library's file. */
    public Path libraryPath() {
        return path;
    }

    /** Its version, such as {@code 1.13.1}. */
    public String version() {
        return Libc.string(UcxH.ucp_get_version_string());
    }

    /** UCP's settings, such as {@code UCX_TLS}, as they stand after {@code ucx.conf} and the environment. */
    public Map<String, String> settings() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(ADDRESS);
            UcxException.check("ucp_config_read", UcxH.ucp_config_read(MemorySegment.NULL, MemorySegment.NULL, out));
            MemorySegment config = out.get(ADDRESS, 0);
            String text = Libc.printed(stream ->
                    UcxH.ucp_config_print(config, stream, arena.allocateFrom(""), UcxH.UCS_CONFIG_PRINT_CONFIG()));
            UcxH.ucp_config_release(config);
            return text.lines()
                    .map(line -> line.split("=", 2))
                    .filter(parts -> parts.length == 2)
                    .collect(Collectors.toUnmodifiableMap(parts -> parts[0], parts -> parts[1], (first, _) -> first));
        }
    }

    /**
     * The contexts that other libraries, MPI above all, have made, with their endpoints. Call it only while they are
     * idle. It is empty before UCX 1.11, after 1.x, and if switched off by {@link #INSPECT_SWITCH}.
     */
    public List<UcxContext> otherContexts() {
        return isReadable() ? ObjectTree.contexts(ownContexts) : List.of();
    }

    private boolean isReadable() {
        return version().matches("1\\.(1[1-9]|[2-9]\\d)\\..*")
                && library.find("ucs_vfs_path_list_dir").isPresent()
                && !"off".equalsIgnoreCase(System.getenv(INSPECT_SWITCH));
    }

    /**
     * Whether the other libraries' contexts know CUDA memory; empty if they differ or cannot be asked. If they cannot be
     * read, a context of our own stands in, which gets the same settings and modules.
     */
    public Optional<Boolean> othersKnowCuda() {
        List<Optional<Boolean>> answers = isReadable()
                ? ObjectTree.knowCuda(ownContexts).stream().distinct().toList()
                : List.of();
        if (!answers.isEmpty()) {
            return answers.size() == 1 ? answers.getFirst() : Optional.empty();
        }
        try (Worker worker = newWorker()) {
            return worker.knowsCuda();
        } catch (UcxException _) {
            return Optional.empty();
        }
    }

    /**
     * Makes a context and a worker of our own, for this thread.
     *
     * @throws UcxException if UCX is older than 1.10, or finds no transport
     */
    public Worker newWorker() {
        if (library.find("ucp_tag_send_nbx").isEmpty()) {
            throw new UcxException("UCX " + version() + " is too old: 1.10 is needed");
        }
        return new Worker(ownContexts);
    }
}
