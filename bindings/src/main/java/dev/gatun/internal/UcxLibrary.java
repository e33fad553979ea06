package dev.gatun.internal;

import static java.lang.foreign.ValueLayout.ADDRESS;

import dev.gatun.generated.ucx.UcxH;
import dev.gatun.generated.ucx.ucp_context_attr;
import dev.gatun.generated.ucx.ucp_params;
import dev.gatun.os.Libc;
import dev.gatun.os.SharedLibrary;
import dev.gatun.os.SignalGuard;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The one libucp of this process, and the contexts in it: ours, and those of others, MPI above all. */
public final class UcxLibrary {
    private static final int API_MAJOR = 1;
    private static final int API_MINOR = 10;

    private static @Nullable UcxLibrary instance;

    /** Another library's context, with what ucp_ep_print_info says of each endpoint of its busiest worker. */
    public record Context(String name, List<String> endpoints) {}

    private final Path path;
    private final SharedLibrary library;
    private final Set<Long> ownContexts = ConcurrentHashMap.newKeySet();

    private UcxLibrary(String name) throws IOException {
        library = SharedLibrary.open(name);
        path = library.publish("ucp_get_version_string");
    }

    /** The one that is already loaded, as MPI's is. */
    public static synchronized Optional<UcxLibrary> loaded() {
        try {
            Optional<Path> file = instance == null ? SharedLibrary.findLoaded("libucp.so") : Optional.empty();
            if (file.isPresent()) {
                instance = new UcxLibrary(file.get().toString());
            }
        } catch (IOException _) {
            // As when its file has been replaced since: it cannot be reached.
        }
        return Optional.ofNullable(instance);
    }

    public static synchronized UcxLibrary load() throws IOException {
        Optional<UcxLibrary> present = loaded();
        if (present.isPresent()) {
            return present.get();
        }
        try (var _ = new SignalGuard()) {
            UcxLibrary opened = new UcxLibrary(System.getenv().getOrDefault("GATUN_LIBUCP", "libucp.so.0"));
            instance = opened;
            return opened;
        }
    }

    public Path path() {
        return path;
    }

    public String version() {
        return Libc.string(UcxH.ucp_get_version_string());
    }

    public boolean has(String function) {
        return library.find(function).isPresent();
    }

    /** Call it only while their owners are idle. */
    public List<Context> otherContexts() {
        return isReadable() ? ObjectTree.contexts(ownContexts) : List.of();
    }

    private boolean isReadable() {
        return version().matches("1\\.(1[1-9]|[2-9]\\d)\\..*")
                && has("ucs_vfs_path_list_dir")
                && !"off".equalsIgnoreCase(System.getenv("GATUN_UCX_INSPECT"));
    }

    /**
     * Empty if they differ or cannot be asked. If they cannot be read, one of our own stands in, which gets the same
     * settings and modules.
     */
    public Optional<Boolean> othersKnowCuda() {
        List<Optional<Boolean>> answers = isReadable()
                ? ObjectTree.knowCuda(ownContexts).stream().distinct().toList()
                : List.of();
        if (!answers.isEmpty()) {
            return answers.size() == 1 ? answers.getFirst() : Optional.empty();
        }
        try {
            MemorySegment context = newContext();
            Optional<Boolean> answer = knowsCuda(context);
            closeContext(context);
            return answer;
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    public static Optional<Boolean> knowsCuda(MemorySegment context) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment attributes = Structs.zeroed(arena);
            ucp_context_attr.field_mask(attributes, UcxH.UCP_ATTR_FIELD_MEMORY_TYPES());
            long types = UcxH.ucp_context_query(context, attributes) == UcxH.UCS_OK()
                    ? ucp_context_attr.memory_types(attributes)
                    : 0;
            return types == 0 ? Optional.empty() : Optional.of((types >> UcxH.UCS_MEMORY_TYPE_CUDA() & 1) != 0);
        }
    }

    /** A context for tagged messages. */
    public MemorySegment newContext() throws IOException {
        if (!has("ucp_tag_send_nbx")) {
            throw new IOException("UCX " + version() + " is too old: 1.10 is needed");
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(ADDRESS);
            MemorySegment params = Structs.zeroed(arena);
            ucp_params.field_mask(params, UcxH.UCP_PARAM_FIELD_FEATURES());
            ucp_params.features(params, UcxH.UCP_FEATURE_TAG());
            byte status = UcxH.ucp_init_version(API_MAJOR, API_MINOR, params, MemorySegment.NULL, out);
            if (status != UcxH.UCS_OK()) {
                throw new IOException("ucp_init failed: " + Libc.string(UcxH.ucs_status_string(status)));
            }
            MemorySegment context = out.get(ADDRESS, 0);
            ownContexts.add(context.address());
            return context;
        }
    }

    public void closeContext(MemorySegment context) {
        UcxH.ucp_cleanup(context);
        ownContexts.remove(context.address());
    }

    public static String describe(MemorySegment endpoint) {
        return Libc.printed(stream -> UcxH.ucp_ep_print_info(endpoint, stream));
    }
}
