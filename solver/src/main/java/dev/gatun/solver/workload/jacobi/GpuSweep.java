package dev.gatun.solver.workload.jacobi;

import dev.gatun.cuda.Dim3;
import dev.gatun.mpi.Slice;
import dev.gatun.solver.driver.StencilStreams;
import dev.gatun.solver.grid.DeviceField;
import dev.gatun.solver.grid.Field;
import dev.gatun.solver.grid.Span;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Keeps a block on a GPU. It must have whole rows: the kernels take both its sides for the ring. */
public final class GpuSweep implements Sweep {
    private final GpuKernels kernels;
    private final Block block;
    private final boolean squares;
    private final DeviceField field;
    private final StencilStreams streams;
    private final Map<Integer, GpuPass> passes = new HashMap<>();
    private GpuPass pass;

    public GpuSweep(GpuKernels kernels, Block block, GpuTiling tiling) {
        if (block.columns() != block.grid().columns()) {
            throw new IllegalArgumentException(block + " has only a part of each row");
        }
        this.kernels = kernels;
        this.block = block;
        squares = tiling.squares();
        field = new DeviceField(block.grid().field(), block.box(block.owned()), block.layout(), 2, kernels.gpu());
        streams = new StencilStreams(field);
        pass = prepare(passSteps(block.depth()));
    }

    @Override
    public Block block() {
        return block;
    }

    @Override
    public Field field() {
        return field;
    }

    @Override
    public int maxSteps() {
        return passSteps(block.depth());
    }

    @Override
    public int passSteps(long remaining) {
        int most = (int) Math.min(remaining, Math.min(block.depth(), GpuKernels.MAX_DEPTH));
        return squares ? most : kernels.strips(most).steps();
    }

    @Override
    public void initialise(Plate plate) {
        Span rows = block.owned().rows();
        for (int copy = 0; copy < 2; copy++) {
            kernels.initialise()
                    .launch(
                            streams.core(),
                            DeviceField.gridOver(field.owned()),
                            Dim3.of(DeviceField.THREADS),
                            origin(copy),
                            block.pitch(),
                            plate.size(),
                            block.rowOffset(),
                            rows.first(),
                            rows.end(),
                            plate.corner(),
                            plate.fill());
        }
        await();
    }

    @Override
    public void advanceEdges(int steps) {
        streams.launchEdges(pass(steps).edges().get(field.current()));
    }

    @Override
    public void advanceCore(int steps, BooleanSupplier exchange) {
        streams.launchCore(pass(steps).interior().get(field.current()), exchange);
        field.makeNextCurrent();
    }

    private GpuPass pass(int steps) {
        if (pass.steps() != steps) {
            pass = passes.computeIfAbsent(steps, this::prepare);
        }
        return pass;
    }

    private GpuPass prepare(int steps) {
        return GpuPass.prepare(kernels, squares, block, List.of(origin(0), origin(1)), steps);
    }

    @Override
    public void copy() {
        streams.core()
                .copy(
                        field.copies().get(field.current()).whole(),
                        field.copies().get(field.next()).whole());
    }

    @Override
    public void await() {
        streams.await();
    }

    @Override
    public double largestChange() {
        return Double.longBitsToDouble(field.query(
                        kernels.largestChange(),
                        DeviceField.gridOver(field.owned()),
                        1,
                        origin(field.current()),
                        origin(field.next()),
                        block.pitch(),
                        block.columns(),
                        block.rows())[0]);
    }

    private Slice origin(int copy) {
        return field.copies().get(copy).slice(block.offset(0, 0), Double.BYTES);
    }

    @Override
    public void close() {
        streams.close();
        field.close();
    }
}
