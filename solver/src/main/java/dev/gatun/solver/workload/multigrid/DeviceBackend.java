package dev.gatun.solver.workload.multigrid;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.gatun.cuda.Dim3;
import dev.gatun.cuda.Kernel;
import dev.gatun.cuda.PinnedBuffer;
import dev.gatun.mpi.Buffer;
import dev.gatun.solver.rank.grid.Box;
import dev.gatun.solver.rank.grid.Decomposition;
import dev.gatun.solver.rank.grid.DeviceField;
import dev.gatun.solver.rank.grid.DeviceResults;
import dev.gatun.solver.rank.grid.DeviceSpace;
import dev.gatun.solver.rank.grid.GpuDevice;
import dev.gatun.solver.rank.grid.Span;
import dev.gatun.solver.workload.jacobi.Plate;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Supplier;

/** Queues the solver's passes on a GPU, as the kernels of multigrid_*.cu. */
final class DeviceBackend implements Backend {
    private static final String LEVELS = "multigrid_levels";
    private static final String LEGS = "multigrid_legs";
    private static final String UPDATES = "multigrid_updates";

    /** Four warps, each with a Strip. */
    private static final Dim3 STRIP_THREADS = Dim3.of(128);

    private static final int STRIP_COLUMNS = 64;
    /** The most rows that a warp takes in a leg, in an update, and in a pass that ends in an atomic sum. */
    private static final int LEG_ROWS = 128;

    private static final int UPDATE_ROWS = 4;
    private static final int SUM_ROWS = 32;
    /** CUDA's limit on a grid's second dimension. */
    private static final int MAX_BANDS = 65_535;

    private static final Dim3 COARSENING_THREADS = Dim3.of(32, 8);

    /** How a kernel's warps share some cells. */
    private record Strips(Dim3 grid, int bandRows) {}

    private final DeviceSpace space;
    private final int multiprocessors;

    /** Two SumOfAll, or one long. */
    private final DeviceResults results;

    private final DeviceResults energy;
    private final Buffer one;
    private final Buffer factors;
    private final PinnedBuffer factorsOnHost;

    DeviceBackend(GpuDevice gpu) {
        space = new DeviceSpace(gpu);
        multiprocessors = space.multiprocessors();
        results = new DeviceResults(space, 2 * ReproducibleSum.DEVICE_LONGS);
        energy = new DeviceResults(space, ReproducibleSum.DEVICE_LONGS);
        one = space.doubles(1);
        space.write(MemorySegment.ofArray(new double[] {1}), one, 0);
        factors = space.doubles(3);
        factorsOnHost = space.pinned(factors.byteSize());
    }

    @Override
    public Patch allocate(Decomposition parts, int rank, int planes, Stretch rows) {
        var shape = Patch.Shape.of(
                parts, rank, planes, rows, oddFirst(parts.interior(rank).columns()));
        return new Patch(new DeviceField(shape.spec(), shape.owned(), shape.layout(), 1, space), 0, rows);
    }

    /** Where a Strip begins. */
    private static int oddFirst(Span cells) {
        return (cells.first() - 1) | 1;
    }

    @Override
    public void fill(Patch patch, double value) {
        overCells("multigrid_fill_patch", patch.field().layout().stored(), DeviceStructs.of(patch), value)
                .run();
    }

    @Override
    public void fill(Patch field, Plate plate) {
        plate.fill((DeviceField) field.field());
    }

    @Override
    public Consumer<Blend> blender(Patch field) {
        Box whole = field.field().spec().interior();
        int rows = whole.rows().count();
        int columns = whole.columns().count();
        Buffer sides = space.doubles(2L * rows + 2L * columns);
        Buffer ofRows = space.doubles((long) Blend.TERMS * rows);
        Buffer ofColumns = space.doubles((long) Blend.TERMS * columns);
        Kernel terms = space.gpu().kernel(LEVELS, "multigrid_blend_terms");
        Runnable cells = overCells(
                "multigrid_blend_sides", field.field().interior(), DeviceStructs.of(field), ofRows, ofColumns);
        return blend -> {
            long at = 0;
            for (double[] side : List.of(blend.top(), blend.bottom(), blend.left(), blend.right())) {
                space.write(MemorySegment.ofArray(side), sides, at);
                at += (long) Double.BYTES * side.length;
            }
            space.call(
                            terms,
                            Math.max(rows, columns),
                            DeviceField.THREADS,
                            rows,
                            columns,
                            blend.down().fixedEnds(),
                            blend.across().fixedEnds(),
                            sides,
                            ofRows,
                            ofColumns)
                    .run();
            cells.run();
        };
    }

    @Override
    public Runnable faces(Patch stencil, int plane, Box cells, Patch conductivity, double unit) {
        return cells.cells() == 0
                ? () -> {}
                : overCells(
                        "multigrid_find_faces",
                        cells,
                        DeviceStructs.of(stencil),
                        plane,
                        DeviceStructs.of(conductivity),
                        unit);
    }

    @Override
    public Runnable coarsening(Patch fine, Patch weights, Patch coarse) {
        Runnable scales = overCells("multigrid_find_scales", fine.interiorAnd(Legs.RHS_DEPTH), DeviceStructs.of(fine));
        Box points = coarse.interiorAnd(Legs.CORRECTION_DEPTH);
        Runnable links = call(
                LEVELS,
                "multigrid_coarsen",
                Dim3.of(
                        Math.ceilDiv(points.columns().count(), COARSENING_THREADS.x() - 1),
                        Math.min(Math.ceilDiv(points.rows().count(), COARSENING_THREADS.y() - 1), MAX_BANDS)),
                COARSENING_THREADS,
                DeviceStructs.of(points),
                DeviceStructs.of(coarse.field().interior()),
                DeviceStructs.of(fine),
                DeviceStructs.of(weights),
                DeviceStructs.of(coarse));
        return () -> {
            scales.run();
            links.run();
        };
    }

    @Override
    public Runnable stretching(Patch model, Patch patch) {
        Box stored = patch.field().layout().stored();
        return overCells(
                "multigrid_stretch_model",
                stored.with(2, stored.columns().intersect(new Span(0, patch.columns() + 2))),
                DeviceStructs.of(model),
                DeviceStructs.of(patch));
    }

    /** Prepares a kernel of multigrid_levels.cu, whose first argument is the box. */
    private Runnable overCells(String kernel, Box box, Object... others) {
        List<Object> arguments = new ArrayList<>(List.of(others));
        arguments.addFirst(DeviceStructs.of(box));
        return call(
                LEVELS,
                kernel,
                DeviceField.gridOver(box.with(0, new Span(0, 1))),
                Dim3.of(DeviceField.THREADS),
                arguments.toArray());
    }

    private Runnable call(String source, String kernel, Dim3 grid, Dim3 block, Object... arguments) {
        return space.call(space.gpu().kernel(source, kernel).prepare(grid, block, arguments));
    }

    @Override
    public Runnable down(Level fine, Patch weights, Level coarse) {
        Strips strips = strips(fine.interior(), Legs.RHS_DEPTH, LEG_ROWS);
        return call(
                LEGS,
                fine.isFinest() ? "multigrid_finest_down" : "multigrid_coarse_down",
                strips.grid(),
                STRIP_THREADS,
                DeviceStructs.leg(fine, weights, coarse, strips.bandRows()));
    }

    @Override
    public Supplier<Products> up(Level fine, Patch weights, Level coarse) {
        Strips strips = strips(fine.interior(), Legs.RHS_DEPTH, LEG_ROWS);
        MemorySegment leg = DeviceStructs.leg(fine, weights, coarse, strips.bandRows());
        if (!fine.isFinest()) {
            Runnable call = call(LEGS, "multigrid_coarse_up", strips.grid(), STRIP_THREADS, leg);
            return () -> {
                call.run();
                return new Products();
            };
        }
        Runnable call = call(LEGS, "multigrid_finest_up", strips.grid(), STRIP_THREADS, leg, results.onDevice());
        return () -> Products.ofDevice(results.of(call).await());
    }

    @Override
    public DoubleConsumer turn(Level level, Patch p) {
        Runnable call = update(
                "multigrid_turn",
                level.interior(),
                UPDATE_ROWS,
                DeviceStructs.of(level.solution()),
                DeviceStructs.of(p),
                factors);
        return beta -> {
            setFactors(0, beta, 0);
            call.run();
        };
    }

    @Override
    public DoubleUnaryOperator move(Level level, Patch direction, Patch field) {
        Advance move = advance("multigrid_move", level, direction, field);
        return step -> move.run(step, 0, 0);
    }

    @Override
    public Advance advance(Level level, Patch p, Patch field) {
        return advance("multigrid_advance", level, p, field);
    }

    private Advance advance(String kernel, Level level, Patch p, Patch field) {
        Runnable call = update(
                kernel,
                level.interior(),
                UPDATE_ROWS,
                DeviceStructs.of(level.solution()),
                DeviceStructs.of(p),
                DeviceStructs.of(field),
                factors,
                results.onDevice());
        return (owed, beta, step) -> {
            setFactors(owed, beta, step);
            return Double.longBitsToDouble(results.of(call).await()[0]);
        };
    }

    @Override
    public DoubleConsumer reduceResidual(Level level, Patch p) {
        Runnable call = reducer(level, p, factors);
        return alpha -> {
            setFactors(alpha);
            call.run();
        };
    }

    @Override
    public Runnable takeResidual(Level level) {
        return reducer(level, level.solution(), one);
    }

    private Runnable reducer(Level level, Patch p, Buffer alpha) {
        return update(
                level.isFinest() ? "multigrid_finest_reduce" : "multigrid_coarse_reduce",
                level.interior(),
                UPDATE_ROWS,
                DeviceStructs.of(level.stencil()),
                DeviceStructs.of(level.rhs()),
                DeviceStructs.of(p),
                alpha);
    }

    @Override
    public Runnable add(Level level, Patch correction) {
        return overCells(
                "multigrid_add_patch",
                level.interior(),
                DeviceStructs.of(correction),
                DeviceStructs.of(level.solution()));
    }

    /** As arguments they would need a new call for each cycle, and the GPU would wait while it was made. */
    private void setFactors(double... values) {
        space.await();
        MemorySegment.copy(values, 0, factorsOnHost.segment(), JAVA_DOUBLE, 0, values.length);
        space.copy(factorsOnHost, factors);
    }

    @Override
    public Supplier<ReproducibleSum> residual(Level level, Patch field, Equation equation, int exponent) {
        Runnable call = update(
                "multigrid_exact_residual",
                level.interior(),
                SUM_ROWS,
                DeviceStructs.of(level.stencil()),
                DeviceStructs.of(level.rhs()),
                DeviceStructs.of(field),
                Math.scalb(1.0, -exponent),
                DeviceStructs.of(equation.source()),
                equation.sourceUnit(),
                equation.sourceFactor(exponent),
                energy.onDevice());
        DeviceResults queued = energy.of(call);
        return () -> ReproducibleSum.ofDevice(queued.await(), 0);
    }

    @Override
    public double largestMagnitude(Patch patch, Box cells) {
        return furthest(patch, cells, 0);
    }

    @Override
    public boolean hasOnly(Patch patch, double magnitude) {
        return furthest(patch, patch.field().interior(), magnitude) == 0;
    }

    /** The most by which a cell's magnitude differs from this one. */
    private double furthest(Patch patch, Box cells, double magnitude) {
        Runnable call =
                update("multigrid_furthest", cells, SUM_ROWS, DeviceStructs.of(patch), magnitude, results.onDevice());
        return Double.longBitsToDouble(results.of(call).await()[0]);
    }

    /** Prepares a kernel of multigrid_updates.cu, whose first arguments are the cells and a band's rows. */
    private Runnable update(String kernel, Box cells, int mostRows, Object... others) {
        Strips strips = strips(cells, 0, mostRows);
        List<Object> arguments = new ArrayList<>(List.of(others));
        arguments.addAll(0, List.of(DeviceStructs.of(cells), strips.bandRows()));
        return call(UPDATES, kernel, strips.grid(), STRIP_THREADS, arguments.toArray());
    }

    private Strips strips(Box cells, int margin, int mostRows) {
        int across = Math.ceilDiv(cells.columns().end() - oddFirst(cells.columns()), STRIP_COLUMNS - 2 * margin);
        int rows = cells.rows().end() - oddFirst(cells.rows());
        // A leg's warp repeats eight rows of its neighbours', but the last tall ones leave the GPU idle.
        // This height was measured to balance the two.
        int wanted = Math.clamp(Math.round(Math.sqrt((double) rows * across / (3.0 * multiprocessors))), 2, mostRows);
        int bandRows = 2 * Math.ceilDiv(Math.max(wanted, Math.ceilDiv(rows, MAX_BANDS)), 2);
        return new Strips(
                Dim3.of(Math.ceilDiv(across, STRIP_THREADS.x() / 32), Math.ceilDiv(rows, bandRows)), bandRows);
    }

    @Override
    public SparseBackend<?, ?> sparse() {
        return new DeviceSparseBackend(space, results);
    }

    @Override
    public void await() {
        space.awaitAll();
    }

    @Override
    public void close() {
        space.close();
    }
}
