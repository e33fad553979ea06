package dev.gatun.cuda;

import dev.gatun.generated.cuda.CudaH;
import dev.gatun.internal.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

final class PinnedMemory extends Memory implements PinnedBuffer {
    private final Context context;
    private final MemorySegment start;
    private final Arena arena;

    @SuppressWarnings("restricted")
    PinnedMemory(Context context, long byteSize) {
        MemorySegment made = Results.pointer(
                "cuMemAllocHost of " + byteSize + " bytes", out -> CudaH.cuMemAllocHost_v2(out, Math.max(1, byteSize)));
        Arena scope = Arena.ofShared();
        super(made.reinterpret(byteSize, scope, null));
        this.context = context;
        start = made;
        arena = scope;
    }

    @Override
    public MemorySegment segment() {
        return pointer();
    }

    @Override
    public boolean isOnDevice() {
        return false;
    }

    @Override
    protected void detach() {
        context.requireOwner();
        arena.close();
    }

    @Override
    protected void free() {
        if (context.disown(this)) {
            CudaException.check("cuMemFreeHost", CudaH.cuMemFreeHost(start));
        }
    }
}
