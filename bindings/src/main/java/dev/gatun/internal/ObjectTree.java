package dev.gatun.internal;

import dev.gatun.generated.ucx.UcxH;
import dev.gatun.generated.ucx.ucs_vfs_list_dir_cb_t;
import dev.gatun.os.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Walks the tree in which libucs lists every live UCX object. It names them by address, and a wrong address is a crash
 * that Java cannot catch: so only names of the expected shape are followed.
 */
final class ObjectTree {
    private static final Pattern ADDRESS = Pattern.compile("0x[0-9a-f]{5,14}[08]");

    private final Arena arena;
    private final List<String> listed = new ArrayList<>();
    private final MemorySegment collect;

    private ObjectTree(Arena arena) {
        this.arena = arena;
        collect = ucs_vfs_list_dir_cb_t.allocate((name, _) -> listed.add(Libc.string(name)), arena);
    }

    /** Learns something from one context. */
    @FunctionalInterface
    private interface Visitor<T> {
        T visit(ObjectTree tree, String path, MemorySegment handle);
    }

    static List<UcxLibrary.Context> contexts(Set<Long> skipped) {
        return visit(skipped, (tree, path, _) -> new UcxLibrary.Context(name(path), tree.endpoints(path)));
    }

    static List<Optional<Boolean>> knowCuda(Set<Long> skipped) {
        return visit(skipped, (_, _, handle) -> UcxLibrary.knowsCuda(handle));
    }

    private static <T> List<T> visit(Set<Long> skipped, Visitor<T> visitor) {
        try (Arena arena = Arena.ofConfined()) {
            ObjectTree tree = new ObjectTree(arena);
            return tree.children("/ucp/context").stream()
                    .flatMap(path -> tree
                            .address(path)
                            .filter(handle -> !skipped.contains(handle.address()))
                            .map(handle -> visitor.visit(tree, path, handle))
                            .stream())
                    .toList();
        }
    }

    private List<String> endpoints(String context) {
        return children(context + "/worker").stream()
                .map(worker -> {
                    var _ = children(worker); // Listing a worker is what makes it list its endpoints.
                    return children(worker + "/ep");
                })
                .max(Comparator.comparingInt(List::size))
                .orElse(List.of())
                .stream()
                .flatMap(path -> address(path).stream())
                .map(UcxLibrary::describe)
                .toList();
    }

    private List<String> children(String path) {
        listed.clear();
        // A folder exists only while it has something in it, so failure means none.
        var _ = UcxH.ucs_vfs_path_list_dir(arena.allocateFrom(path), collect, MemorySegment.NULL);
        return listed.stream().map(name -> path + "/" + name).toList();
    }

    /** An object that has been given a name has its address in a file. */
    private Optional<MemorySegment> address(String path) {
        return Optional.of(read(path + "/memory_address").orElse(name(path)))
                .filter(ADDRESS.asMatchPredicate())
                .map(hex -> MemorySegment.ofAddress(Long.decode(hex)));
    }

    private Optional<String> read(String path) {
        MemorySegment text = Structs.zeroed(arena);
        UcxH.ucs_string_buffer_init(text);
        try {
            return UcxH.ucs_vfs_path_read_file(arena.allocateFrom(path), text) == UcxH.UCS_OK()
                    ? Optional.of(Libc.string(UcxH.ucs_string_buffer_cstr(text)).strip())
                    : Optional.empty();
        } finally {
            UcxH.ucs_string_buffer_cleanup(text);
        }
    }

    private static String name(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }
}
