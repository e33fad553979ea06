package dev.gatun.os;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.gatun.generated.nvtx.NvtxExportTableCallbacks;
import dev.gatun.generated.nvtx.NvtxExportTableVersionInfo;
import dev.gatun.generated.nvtx.NvtxGetExportTableFunc_t;
import dev.gatun.generated.nvtx.NvtxH;
import dev.gatun.generated.nvtx.NvtxInitializeInjectionNvtxFunc_t;
import dev.gatun.generated.nvtx.nvtxRangePop_impl_fntype;
import dev.gatun.generated.nvtx.nvtxRangePushA_impl_fntype;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A named range on a profiler's timeline. With no profiler attached, the JIT compiles it to nothing.
 *
 * <p>NVTX is a handshake and no library: a profiler names its own in a variable, and fills in tables of functions that
 * the program offers. So the ranges need no CUDA toolkit, in a container or anywhere.
 */
public final class Nvtx {
    private record Profiler(MemorySegment push, MemorySegment pop) {}

    private static @Nullable String obstacle;
    private static final @Nullable Profiler PROFILER = attach(System.getenv("NVTX_INJECTION64_PATH"));

    private final MemorySegment name;

    /** A range that can be entered any number of times. */
    public Nvtx(String name) {
        this.name = PROFILER == null ? MemorySegment.NULL : Arena.ofAuto().allocateFrom(name);
    }

    /** Why a profiler that is there gets no ranges. */
    public static Optional<String> obstacle() {
        return Optional.ofNullable(obstacle);
    }

    /** Begins the range on this thread. Ranges nest. */
    public void enter() {
        if (PROFILER != null) {
            var _ = nvtxRangePushA_impl_fntype.invoke(PROFILER.push(), name);
        }
    }

    /** Ends it. */
    public void leave() {
        if (PROFILER != null) {
            var _ = nvtxRangePop_impl_fntype.invoke(PROFILER.pop());
        }
    }

    private static @Nullable Profiler attach(@Nullable String library) {
        if (library == null || library.isEmpty()) {
            return null;
        }
        try (var _ = new SignalGuard()) {
            long start = SharedLibrary.open(library)
                    .find("InitializeInjectionNvtx2")
                    .orElseThrow(() -> new IOException(library + " is no NVTX tool"));
            return new Tables().offerTo(MemorySegment.ofAddress(start));
        } catch (IOException e) {
            obstacle = e.getMessage();
            return null;
        }
    }

    /** For each of NVTX's modules, by number, an array of pointers to the places for its functions. */
    private static final class Tables {
        private final Arena arena = Arena.global();
        private final List<Integer> sizes = List.of(
                0,
                NvtxH.NVTX_CBID_CORE_SIZE(),
                NvtxH.NVTX_CBID_CUDA_SIZE(),
                NvtxH.NVTX_CBID_OPENCL_SIZE(),
                NvtxH.NVTX_CBID_CUDART_SIZE(),
                NvtxH.NVTX_CBID_CORE2_SIZE(),
                NvtxH.NVTX_CBID_SYNC_SIZE());
        private final List<MemorySegment> places = new ArrayList<>();
        private final List<MemorySegment> tables = new ArrayList<>();

        Tables() {
            for (int size : sizes) {
                places.add(arena.allocate(ADDRESS, size));
                tables.add(arena.allocate(ADDRESS, size + 1L));
                for (int id = 1; id < size; id++) {
                    tables.getLast().setAtIndex(ADDRESS, id, places.getLast().asSlice(id * ADDRESS.byteSize()));
                }
            }
        }

        Profiler offerTo(MemorySegment initialise) throws IOException {
            MemorySegment callbacks = NvtxExportTableCallbacks.allocate(arena);
            NvtxExportTableCallbacks.struct_size(callbacks, callbacks.byteSize());
            NvtxExportTableCallbacks.GetModuleFunctionTable(
                    callbacks, NvtxExportTableCallbacks.GetModuleFunctionTable.allocate(this::find, arena));
            MemorySegment version = NvtxExportTableVersionInfo.allocate(arena);
            NvtxExportTableVersionInfo.struct_size(version, version.byteSize());
            NvtxExportTableVersionInfo.version(version, NvtxH.NVTX_VERSION());
            NvtxExportTableVersionInfo.SetInjectionNvtxVersion(
                    version, NvtxExportTableVersionInfo.SetInjectionNvtxVersion.allocate(_ -> {}, arena));
            Map<Integer, MemorySegment> exports =
                    Map.of(NvtxH.NVTX_ETID_CALLBACKS(), callbacks, NvtxH.NVTX_ETID_VERSIONINFO(), version);
            int accepted = NvtxInitializeInjectionNvtxFunc_t.invoke(
                    initialise,
                    NvtxGetExportTableFunc_t.allocate(id -> exports.getOrDefault(id, MemorySegment.NULL), arena));
            MemorySegment core = places.get(NvtxH.NVTX_CB_MODULE_CORE());
            var profiler = new Profiler(
                    core.getAtIndex(ADDRESS, NvtxH.NVTX_CBID_CORE_RangePushA()),
                    core.getAtIndex(ADDRESS, NvtxH.NVTX_CBID_CORE_RangePop()));
            if (accepted == 0
                    || profiler.push().address() == 0
                    || profiler.pop().address() == 0) {
                throw new IOException("the profiler does not ask for them");
            }
            return profiler;
        }

        private int find(int module, MemorySegment table, MemorySegment size) {
            if (module < 1 || module >= sizes.size()) {
                return 0;
            }
            if (table.address() != 0) {
                Libc.view(table.address(), ADDRESS.byteSize()).set(ADDRESS, 0, tables.get(module));
            }
            if (size.address() != 0) {
                Libc.view(size.address(), Integer.BYTES).set(JAVA_INT, 0, sizes.get(module));
            }
            return 1;
        }
    }
}
