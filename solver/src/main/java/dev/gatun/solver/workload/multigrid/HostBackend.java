package dev.gatun.solver.workload.multigrid;

import dev.gatun.mpi.HostBuffer;
import dev.gatun.solver.base.host.Workers;
import dev.gatun.solver.rank.grid.Box;
import dev.gatun.solver.rank.grid.Decomposition;
import dev.gatun.solver.rank.grid.Field;
import dev.gatun.solver.rank.grid.HostField;
import dev.gatun.solver.rank.grid.Span;
import dev.gatun.solver.workload.jacobi.Plate;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.atomic.DoubleAccumulator;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The solver's passes over a level, shared among threads. */
final class HostBackend implements Backend {
    private record Worker(RowKernels kernels, Scratch scratch, ExactResidual residual, Coarsening coarsening) {}

    private interface RowValues {
        void write(int row, int firstColumn, double[] cells);
    }

    private final HostMemory memory;
    private final Workers threads;
    private final List<Worker> workers;

    /** It takes {@link #bytes} for patches of so many. */
    HostBackend(double patchBytes, int threadCount, boolean vectorised) {
        memory = new HostMemory((long) bytes(patchBytes, threadCount));
        threads = new Workers(threadCount);
        workers = forEachThread(() -> new Worker(
                vectorised ? new VectorKernels(memory.segment()) : new RowKernels(memory.segment()),
                new Scratch(memory),
                new ExactResidual(memory),
                new Coarsening(memory)));
    }

    static double bytes(double patchBytes, int threads) {
        return patchBytes + (double) threads * Scratch.BYTES;
    }

    @Override
    public Patch allocate(Decomposition parts, int rank, int planes, Stretch rows) {
        int firstColumn = parts.interior(rank).columns().first();
        var shape = Patch.Shape.of(parts, rank, planes, rows, firstColumn);
        long bytes = shape.layout().byteSize();
        long start = memory.reserve(bytes);
        List<HostBuffer> cells =
                List.of(HostBuffer.wrapWithUncheckedLifetime(memory.segment().asSlice(start, bytes)));
        return new Patch(new HostField(shape.spec(), shape.owned(), shape.layout(), cells, threads), start, rows);
    }

    @Override
    public void fill(Patch patch, double value) {
        memory.fill(patch, value);
    }

    @Override
    public void fill(Patch field, Plate plate) {
        fill(field, field.field().owned(), (row, first, cells) -> {
            for (int i = 0; i < cells.length; i++) {
                cells[i] = plate.startingValue(row, first + i);
            }
        });
    }

    @Override
    public Consumer<Blend> blender(Patch field) {
        return blend -> fill(field, field.field().interior(), blend.terms()::write);
    }

    private void fill(Patch field, Box box, RowValues values) {
        overTiles(box, (_, tile) -> {
            int first = tile.columns().first();
            double[] cells = new double[tile.columns().count()];
            tile.forEachRow((_, row) -> {
                values.write(row, first, cells);
                memory.write(field, 0, row, first, cells, 0, cells.length);
            });
        });
    }

    @Override
    public Runnable faces(Patch stencil, int plane, Box cells, Patch conductivity, double unit) {
        return () -> overTiles(
                stencil.field().owned(),
                (_, tile) -> Faces.fill(memory, stencil, plane, tile.intersect(cells), conductivity, unit));
    }

    @Override
    public Runnable coarsening(Patch fine, Patch weights, Patch coarse) {
        Tiles.Task scale = (worker, tile) -> workers.get(worker).coarsening().scale(fine, tile);
        Tiles.Task coarsen = (worker, tile) -> workers.get(worker).coarsening().coarsen(fine, weights, coarse, tile);
        return () -> {
            overTiles(fine.interiorAnd(Legs.RHS_DEPTH), scale);
            Tiles.forEach(threads, coarse.interiorAnd(Legs.CORRECTION_DEPTH), Coarsening.MAX_COLUMNS, coarsen);
        };
    }

    @Override
    public Runnable stretching(Patch model, Patch patch) {
        return () -> memory.stretch(model, patch);
    }

    private <T> List<T> forEachThread(Supplier<T> make) {
        return Stream.generate(make).limit(threads.size()).toList();
    }

    private void overTiles(Box cells, Tiles.Task task) {
        Tiles.forEach(threads, cells, Tiles.MAX_COLUMNS, task);
    }

    private Legs legs(int worker, Level fine, Patch weights, Level coarse, Box tile) {
        return new Legs(workers.get(worker).kernels(), workers.get(worker).scratch(), fine, weights, coarse, tile);
    }

    private Updates updates(int worker, Level level, Box tile) {
        return new Updates(workers.get(worker).kernels(), workers.get(worker).scratch(), level, tile);
    }

    @Override
    public Runnable down(Level fine, Patch weights, Level coarse) {
        return () -> overTiles(
                fine.interior(),
                (worker, tile) -> legs(worker, fine, weights, coarse, tile).down());
    }

    @Override
    public Supplier<Products> up(Level fine, Patch weights, Level coarse) {
        return () -> {
            List<Products> products = fine.isFinest() ? forEachThread(Products::new) : List.of();
            overTiles(
                    fine.interior(),
                    (worker, tile) -> legs(worker, fine, weights, coarse, tile)
                            .up(fine.isFinest() ? products.get(worker) : null));
            return Products.sum(products);
        };
    }

    @Override
    public DoubleConsumer turn(Level level, Patch p) {
        return beta -> overTiles(
                level.interior(), (worker, tile) -> updates(worker, level, tile).turn(beta, p));
    }

    @Override
    public DoubleUnaryOperator move(Level level, Patch direction, Patch field) {
        return step -> largest(level, tile -> tile.move(step, direction, field));
    }

    @Override
    public Advance advance(Level level, Patch p, Patch field) {
        return (owed, beta, step) -> largest(level, tile -> tile.advance(owed, beta, step, p, field));
    }

    private double largest(Level level, ToDoubleFunction<Updates> ofTile) {
        DoubleAccumulator largest = new DoubleAccumulator(Math::max, 0);
        overTiles(
                level.interior(),
                (worker, tile) -> largest.accumulate(ofTile.applyAsDouble(updates(worker, level, tile))));
        return largest.get();
    }

    @Override
    public DoubleConsumer reduceResidual(Level level, Patch p) {
        return alpha -> overTiles(
                level.interior(), (worker, tile) -> updates(worker, level, tile).reduceResidual(alpha, p));
    }

    @Override
    public Runnable takeResidual(Level level) {
        return () -> reduceResidual(level, level.solution()).accept(1);
    }

    @Override
    public Runnable add(Level level, Patch correction) {
        return () -> overTiles(
                level.interior(), (worker, tile) -> updates(worker, level, tile).add(correction));
    }

    @Override
    public Supplier<ReproducibleSum> residual(Level level, Patch field, Equation equation, int exponent) {
        List<ReproducibleSum> energies = forEachThread(ReproducibleSum::new);
        overTiles(level.interior(), (worker, tile) -> {
            workers.get(worker).residual().find(level, field, equation, exponent, tile, energies.get(worker));
        });
        ReproducibleSum all = new ReproducibleSum();
        energies.forEach(all::add);
        return () -> all;
    }

    @Override
    public double largestMagnitude(Patch patch, Box cells) {
        DoubleAccumulator largest = new DoubleAccumulator(Math::max, 0);
        overTiles(cells, (worker, tile) -> {
            RowKernels kernels = workers.get(worker).kernels();
            Span span = tile.columns();
            tile.forEachRow((_, row) ->
                    largest.accumulate(kernels.largestMagnitude(patch.at(row, span.first()), span.count())));
        });
        return largest.get();
    }

    /** An earlier run's output fails in its first band. */
    @Override
    public boolean hasOnly(Patch patch, double magnitude) {
        for (Box band : patch.field().interior().bands(Field.BAND_BYTES / Double.BYTES)) {
            double[] cells = new double[(int) band.cells()];
            patch.field().read(band, MemorySegment.ofArray(cells));
            for (double cell : cells) {
                if (Math.abs(cell) != magnitude) {
                    return false;
                }
            }
        }
        return true;
    }

    @Override
    public SparseBackend<?, ?> sparse() {
        return new HostSparseBackend(threads);
    }

    @Override
    public void await() {}

    @Override
    public void close() {
        threads.close();
        memory.close();
    }
}
