package dev.gatun.cuda;

import dev.gatun.generated.cuda.CudaH;
import dev.gatun.mpi.Buffer;
import dev.gatun.mpi.Slice;
import java.lang.foreign.MemorySegment;

/** A GPU function, usable while its module is open. */
public final class Kernel {
    private final PtxModule module;
    private final MemorySegment handle;

    Kernel(PtxModule module, MemorySegment handle) {
        this.module = module;
        this.handle = handle;
    }

    /** How many blocks of this size one multiprocessor runs at a time. */
    public int residentBlocks(int threadsPerBlock) {
        module.requireOpen();
        return Results.integer(
                "cuOccupancyMaxActiveBlocksPerMultiprocessor",
                out -> CudaH.cuOccupancyMaxActiveBlocksPerMultiprocessor(out, handle, threadsPerBlock, 0));
    }

    /**
     * Fixes the shape and arguments of a run that can then be queued any number of times.
     *
     * @param arguments each an {@code int}, {@code long}, {@code float} or {@code double}, or a {@link Buffer} or {@link
     *     Slice} for a pointer
     */
    public KernelCall prepare(Dim3 grid, Dim3 block, Object... arguments) {
        return new KernelCall(module, handle, grid, block, arguments);
    }

    /** Queues one run; the arguments are as for {@link #prepare}. */
    public void launch(Stream stream, Dim3 grid, Dim3 block, Object... arguments) {
        prepare(grid, block, arguments).launch(stream);
    }
}
