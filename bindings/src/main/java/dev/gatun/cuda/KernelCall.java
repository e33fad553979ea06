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
import java.util.ArrayList;
import java.util.List;

/** A kernel with its shape and arguments, ready to queue at little more than the driver's own cost. */
public final class KernelCall {
    private final PtxModule module;
    private final MemorySegment function;
    private final Dim3 grid;
    private final Dim3 block;
    /** A pointer to each argument, followed by the values that they point to. */
    private final MemorySegment table;

    private final Buffer[] buffers;

    KernelCall(PtxModule module, MemorySegment function, Dim3 grid, Dim3 block, Object[] arguments) {
        this.module = module;
        this.function = function;
        this.grid = grid;
        this.block = block;
        table = Arena.ofAuto().allocate(JAVA_LONG, 2L * arguments.length);
        List<Buffer> used = new ArrayList<>();
        for (int i = 0; i < arguments.length; i++) {
            long at = (long) (arguments.length + i) * Long.BYTES;
            table.setAtIndex(JAVA_LONG, i, table.address() + at);
            switch (arguments[i] instanceof Buffer buffer ? buffer.whole() : arguments[i]) {
                case Integer value -> table.set(JAVA_INT, at, value);
                case Long value -> table.set(JAVA_LONG, at, value);
                case Float value -> table.set(JAVA_FLOAT, at, value);
                case Double value -> table.set(JAVA_DOUBLE, at, value);
                case Slice slice -> {
                    table.set(JAVA_LONG, at, slice.address());
                    used.add(slice.buffer());
                }
                default -> throw new IllegalArgumentException("a kernel cannot take " + arguments[i].getClass());
            }
        }
        buffers = used.toArray(Buffer[]::new);
    }

    /**
     * Queues a run.
     *
     * @throws IllegalStateException if its module or one of its buffers has been closed
     */
    public void launch(Stream stream) {
        module.requireOpen();
        for (Buffer buffer : buffers) {
            var _ = buffer.address();
        }
        CudaException.check(
                "cuLaunchKernel",
                CudaH.cuLaunchKernel(
                        function,
                        grid.x(),
                        grid.y(),
                        grid.z(),
                        block.x(),
                        block.y(),
                        block.z(),
                        0,
                        stream.handle(),
                        table,
                        MemorySegment.NULL));
    }
}
