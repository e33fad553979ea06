package dev.gatun.cuda;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gatun.generated.cuda.CudaH;
import dev.gatun.mpi.Buffer;
import dev.gatun.mpi.Slice;
import java.lang.foreign.Arena;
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
     * Queues a run.
     *
     * @param arguments each an {@code int}, {@code long}, {@code float} or {@code double}, or a {@link Buffer} or {@link
     *     Slice} for a pointer
     */
    public void launch(Stream stream, Dim3 grid, Dim3 block, Object... arguments) {
        module.requireOpen();
        try (Arena arena = Arena.ofConfined()) {
            // A table of pointers, followed by the values that they point to.
            MemorySegment table = arena.allocate(JAVA_LONG, 2L * arguments.length);
            for (int i = 0; i < arguments.length; i++) {
                long at = (long) (arguments.length + i) * Long.BYTES;
                table.setAtIndex(JAVA_LONG, i, table.address() + at);
                switch (arguments[i]) {
                    case Integer value -> table.set(JAVA_INT, at, value);
                    case Long value -> table.set(JAVA_LONG, at, value);
                    case Float value -> table.set(JAVA_FLOAT, at, value);
                    case Double value -> table.set(JAVA_DOUBLE, at, value);
                    case Buffer buffer -> table.set(JAVA_LONG, at, buffer.address());
                    case Slice slice -> table.set(JAVA_LONG, at, slice.address());
                    default -> throw new IllegalArgumentException("a kernel cannot take " + arguments[i].getClass());
                }
            }
            int code = CudaH.cuLaunchKernel(
                    handle,
                    grid.x(),
                    grid.y(),
                    grid.z(),
                    block.x(),
                    block.y(),
                    block.z(),
                    0,
                    stream.handle(),
                    table,
                    MemorySegment.NULL);
            CudaException.check("cuLaunchKernel", code);
        }
    }
}
