package dev.gatun.cuda;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gatun.generated.cuda.CudaH;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;

/** Kernels compiled from PTX. */
public final class PtxModule implements AutoCloseable {
    private static final int LOG_BYTES = 16_384;

    private final Context context;
    private final MemorySegment handle;
    private final Map<String, Signature> signatures;

    PtxModule(Context context, String ptx) {
        this.context = context;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment module = arena.allocate(ADDRESS);
            MemorySegment log = arena.allocate(LOG_BYTES + 1);
            MemorySegment options = arena.allocateFrom(
                    JAVA_INT, CudaH.CU_JIT_ERROR_LOG_BUFFER(), CudaH.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES());
            MemorySegment values = arena.allocateFrom(JAVA_LONG, log.address(), LOG_BYTES);
            int code = CudaH.cuModuleLoadDataEx(module, arena.allocateFrom(ptx), 2, options, values);
            if (code != CudaH.CUDA_SUCCESS()) {
                throw new CudaException(
                        (CudaException.describe("cuModuleLoadDataEx", code) + "\n" + log.getString(0)).strip());
            }
            handle = module.get(ADDRESS, 0);
        }
        signatures = Signature.allIn(ptx);
    }

    /**
     * The kernel of this name.
     *
     * @throws IllegalArgumentException if there is none; the message lists those there are
     */
    public Kernel kernel(String name) {
        requireOpen();
        Signature signature = signatures.get(name);
        if (signature == null) {
            throw new IllegalArgumentException("the module has no kernel " + name + ", only " + signatures.keySet()
                    + "; extern \"C\" keeps a name as written");
        }
        try (Arena arena = Arena.ofConfined()) {
            return new Kernel(
                    this,
                    Results.pointer(
                            "cuModuleGetFunction of " + name,
                            out -> CudaH.cuModuleGetFunction(out, handle, arena.allocateFrom(name))),
                    signature);
        }
    }

    void requireOpen() {
        context.requireOpen(this);
    }

    /** Frees it. Closing twice does nothing. */
    @Override
    public void close() {
        if (context.disown(this)) {
            CudaException.check("cuModuleUnload", CudaH.cuModuleUnload(handle));
        }
    }
}
