package dev.gatun.solver.workload.jacobi;

import dev.gatun.cuda.Dim3;
import dev.gatun.cuda.Kernel;
import dev.gatun.cuda.KernelCall;
import dev.gatun.mpi.Slice;
import dev.gatun.solver.grid.Span;
import java.util.List;
import java.util.stream.Stream;

/**
 * The launches of one pass, prepared once: on a small block, making them would take longer than running them. Each list is by the copy that is read, and has no launch if the block has no such rows.
 */
record GpuPass(int steps, List<List<KernelCall>> edges, List<List<KernelCall>> interior) {
    private static final List<List<KernelCall>> NONE = List.of(List.of(), List.of());

    private record Shape(Kernel kernel, Dim3 threads, int columns, Block block, List<Slice> origins, int steps) {
        List<List<KernelCall>> calls(Span rows, int bandRows, int bandStride) {
            Dim3 grid = Dim3.of(Math.ceilDiv(block.columns(), columns), Math.ceilDiv(rows.count(), bandStride));
            return Stream.of(0, 1)
                    .map(from -> kernel.prepare(
                            grid,
                            threads,
                            origins.get(from),
                            origins.get(1 - from),
                            block.pitch(),
                            block.columns(),
                            rows.first(),
                            rows.end(),
                            bandRows,
                            bandStride,
                            block.topRing(),
                            block.bottomRing(),
                            steps))
                    .map(List::of)
                    .toList();
        }
    }

    /** {@code origins} are the first interior cells of the block's two copies. */
    static GpuPass prepare(GpuKernels kernels, boolean squares, Block block, List<Slice> origins, int steps) {
        GpuKernels.StripKernel strips = kernels.strips(steps);
        if (steps > block.depth() || (squares ? steps > GpuKernels.MAX_DEPTH : strips.steps() != steps)) {
            throw new IllegalArgumentException("no kernel takes " + steps + " steps on " + block);
        }
        Shape shape = squares
                ? new Shape(
                        kernels.squares(),
                        GpuKernels.SQUARE_THREADS,
                        GpuKernels.squareSide(steps),
                        block,
                        origins,
                        steps)
                : new Shape(strips.kernel(), Dim3.of(GpuKernels.WARP), strips.columns(), block, origins, steps);

        Tile core = block.core(0);
        List<Tile> bands = block.edges(core);
        List<List<KernelCall>> edges = NONE;
        if (!bands.isEmpty()) {
            Span top = bands.getFirst().rows();
            Span bottom = bands.getLast().rows();
            edges = shape.calls(
                    new Span(top.first(), bottom.end()),
                    top.count(),
                    Math.max(top.count(), bottom.first() - top.first()));
        }
        List<List<KernelCall>> interior = NONE;
        Span rows = core.rows();
        if (rows.count() > 0) {
            int bandRows =
                    squares ? GpuKernels.squareSide(steps) : GpuTiling.bandRows(strips, rows.count(), block.columns());
            interior = shape.calls(rows, bandRows, bandRows);
        }
        return new GpuPass(steps, edges, interior);
    }
}
