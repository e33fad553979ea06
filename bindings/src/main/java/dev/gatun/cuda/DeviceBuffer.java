package dev.gatun.cuda;

import dev.gatun.generated.cuda.CudaH;
import dev.gatun.mpi.Buffer;

/** GPU memory. It shows no segment, since reading one would crash: {@link Stream#copy} it instead. */
public final class DeviceBuffer extends Buffer implements Context.Child {
    private final Context context;

    DeviceBuffer(Context context, long byteSize) {
        super(
                Results.pointer("cuMemAlloc of " + byteSize + " bytes", out -> CudaH.cuMemAlloc_v2(out, byteSize))
                        .address(),
                byteSize);
        this.context = context;
    }

    @Override
    public boolean isOnDevice() {
        return true;
    }

    @Override
    protected void free() {
        if (context.disown(this)) {
            CudaException.check("cuMemFree", CudaH.cuMemFree_v2(address()));
        }
    }
}
