package dev.gatun.cuda;

import dev.gatun.generated.cuda.CudaH;
import dev.gatun.internal.Memory;
import dev.gatun.mpi.Buffer;
import dev.gatun.mpi.Slice;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** A GPU function, usable while its module is open. */
public final class Kernel {
    private final PtxModule module;
    private final MemorySegment handle;
    private final Signature signature;

    Kernel(PtxModule module, MemorySegment handle, Signature signature) {
        this.module = module;
        this.handle = handle;
        this.signature = signature;
    }

    /** How many blocks of this size one multiprocessor runs at a time. */
    public int residentBlocks(int threadsPerBlock) {
        return residentBlocks(threadsPerBlock, 0);
    }

    /** The same, with so much dynamic shared memory for each. */
    public int residentBlocks(int threadsPerBlock, int sharedBytes) {
        return Results.integer(
                "cuOccupancyMaxActiveBlocksPerMultiprocessor",
                out -> CudaH.cuOccupancyMaxActiveBlocksPerMultiprocessor(out, handle(), threadsPerBlock, sharedBytes));
    }

    /** Lets its calls have more {@link KernelCall#withSharedMemory shared memory} than 48 KiB, up to {@link Device#maxSharedBytes}. */
    public void allowSharedMemory(int bytes) {
        CudaException.check(
                "cuFuncSetAttribute",
                CudaH.cuFuncSetAttribute(handle(), CudaH.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES(), bytes));
    }

    /**
     * Fixes the shape and arguments of a run that can then be queued any number of times.
     *
     * @param arguments for a number, the Java primitive of the same size and kind; for a pointer, a device or pinned
     *     {@link Buffer} or a {@link Slice} of one; for a struct, a {@link MemorySegment} with its bytes. Another GPU's
     *     memory needs {@link CudaRuntime#enablePeerAccess}, which is not checked
     * @throws IllegalArgumentException if they are not what the PTX declares
     */
    public KernelCall prepare(Dim3 grid, Dim3 block, Object... arguments) {
        Memory[] buffers = Arrays.stream(arguments)
                .map(argument -> argument instanceof Slice slice ? slice.buffer() : argument)
                .filter(Buffer.class::isInstance)
                .map(Memory::of)
                .toArray(Memory[]::new);
        return new KernelCall(this, grid, block, 0, false, signature.pack(arguments), buffers);
    }

    /** Queues one run; the arguments are as for {@link #prepare}. */
    public void launch(Stream stream, Dim3 grid, Dim3 block, Object... arguments) {
        prepare(grid, block, arguments).launch(stream);
    }

    MemorySegment handle() {
        module.requireOpen();
        return handle;
    }
}
