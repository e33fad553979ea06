package dev.gatun.cuda;

import dev.gatun.generated.cuda.CudaH;
import dev.gatun.internal.Memory;
import java.lang.foreign.MemorySegment;

/** A kernel with its shape and arguments, ready to queue at little more than the driver's own cost. */
public final class KernelCall {
    private final Kernel kernel;
    private final Dim3 grid;
    private final Dim3 block;
    private final int sharedBytes;
    private final boolean cooperative;
    private final MemorySegment arguments;
    private final Memory[] buffers;

    KernelCall(
            Kernel kernel,
            Dim3 grid,
            Dim3 block,
            int sharedBytes,
            boolean cooperative,
            MemorySegment arguments,
            Memory[] buffers) {
        this.kernel = kernel;
        this.grid = grid;
        this.block = block;
        this.sharedBytes = sharedBytes;
        this.cooperative = cooperative;
        this.arguments = arguments;
        this.buffers = buffers;
    }

    /** The same call with so much dynamic shared memory for each block, up to 48 KiB or what {@link Kernel#allowSharedMemory} has allowed. */
    public KernelCall withSharedMemory(int bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("negative size: " + bytes);
        }
        return new KernelCall(kernel, grid, block, bytes, cooperative, arguments, buffers);
    }

    /** The same call with all its blocks running at once, so that they may wait for each other. A launch of more than the GPU holds fails. */
    public KernelCall cooperative() {
        return new KernelCall(kernel, grid, block, sharedBytes, true, arguments, buffers);
    }

    /**
     * Queues a run.
     *
     * @throws IllegalStateException if its module or one of its buffers has been closed
     */
    public void launch(Stream stream) {
        requireOpenBuffers();
        if (cooperative) {
            CudaException.check(
                    "cuLaunchCooperativeKernel",
                    CudaH.cuLaunchCooperativeKernel(
                            kernel.handle(),
                            grid.x(),
                            grid.y(),
                            grid.z(),
                            block.x(),
                            block.y(),
                            block.z(),
                            sharedBytes,
                            stream.handle(),
                            arguments));
            return;
        }
        CudaException.check(
                "cuLaunchKernel",
                CudaH.cuLaunchKernel(
                        kernel.handle(),
                        grid.x(),
                        grid.y(),
                        grid.z(),
                        block.x(),
                        block.y(),
                        block.z(),
                        sharedBytes,
                        stream.handle(),
                        arguments,
                        MemorySegment.NULL));
    }

    void requireOpen() {
        var _ = kernel.handle();
        requireOpenBuffers();
    }

    private void requireOpenBuffers() {
        for (Memory buffer : buffers) {
            buffer.requireOpen();
        }
    }
}
