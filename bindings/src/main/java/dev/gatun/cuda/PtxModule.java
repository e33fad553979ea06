package dev.gatun.cuda;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gatun.generated.cuda.CudaH;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Kernels compiled from PTX. */
public final class PtxModule implements Context.Child {
    private static final int LOG_BYTES = 16_384;

    private final Context context;
    private final MemorySegment handle;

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
    }

    /** The kernel of this name. */
    public Kernel kernel(String name) {
        requireOpen();
        try (Arena arena = Arena.ofConfined()) {
            return new Kernel(
                    this,
                    Results.pointer(
                            "cuModuleGetFunction of " + name,
                            out -> CudaH.cuModuleGetFunction(out, handle, arena.allocateFrom(name))));
        }
    }

    void requireOpen() {
        context.requireOpen(this);
    }

    @Override
    public void close() {
        if (context.disown(this)) {
            CudaException.check("cuModuleUnload", CudaH.cuModuleUnload(handle));
        }
    }
}
