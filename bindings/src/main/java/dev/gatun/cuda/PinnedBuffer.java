package dev.gatun.cuda;

import dev.gatun.generated.cuda.CudaH;
import dev.gatun.mpi.HostBuffer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Page-locked host memory. */
public final class PinnedBuffer extends HostBuffer implements Context.Child {
    private final Context context;

    private PinnedBuffer(Context context, MemorySegment segment, Arena arena) {
        super(segment, arena);
        this.context = context;
    }

    @SuppressWarnings("restricted")
    static PinnedBuffer allocate(Context context, long byteSize) {
        MemorySegment start = Results.pointer(
                "cuMemAllocHost of " + byteSize + " bytes", out -> CudaH.cuMemAllocHost_v2(out, byteSize));
        Arena arena = Arena.ofShared();
        return new PinnedBuffer(context, start.reinterpret(byteSize, arena, null), arena);
    }

    @Override
    protected void free() {
        if (context.disown(this)) {
            super.free();
            CudaException.check("cuMemFreeHost", CudaH.cuMemFreeHost(MemorySegment.ofAddress(address())));
        }
    }
}
