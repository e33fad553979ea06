package dev.gatun.cuda;

import dev.gatun.generated.cuda.CudaH;
import java.lang.foreign.MemorySegment;

/** A point in one stream that another can wait for. */
public final class Event implements Context.Child {
    private final Context context;
    private final MemorySegment handle;

    Event(Context context) {
        this.context = context;
        handle = Results.pointer("cuEventCreate", out -> CudaH.cuEventCreate(out, CudaH.CU_EVENT_DISABLE_TIMING()));
    }

    MemorySegment handle() {
        context.requireOpen(this);
        return handle;
    }

    @Override
    public void close() {
        if (context.disown(this)) {
            CudaException.check("cuEventDestroy", CudaH.cuEventDestroy_v2(handle));
        }
    }
}
