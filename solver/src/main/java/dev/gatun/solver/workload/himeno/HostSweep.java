package dev.gatun.solver.workload.himeno;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.gatun.mpi.Buffer;
import dev.gatun.mpi.HostBuffer;
import dev.gatun.solver.base.host.Workers;
import dev.gatun.solver.rank.grid.Box;
import dev.gatun.solver.rank.grid.CellType;
import dev.gatun.solver.rank.grid.Decomposition;
import dev.gatun.solver.rank.grid.Field;
import dev.gatun.solver.rank.grid.FieldSpec;
import dev.gatun.solver.rank.grid.HostField;
import dev.gatun.solver.rank.grid.Layout;
import dev.gatun.solver.rank.grid.RankGrid;
import dev.gatun.solver.rank.grid.Span;
import dev.gatun.solver.rank.job.WarmUp;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sweeps in host memory, sharing tiles among threads. */
final class HostSweep implements HimenoSweep {
    /** A tile is so narrow that a plane of p is still in the second-level cache when the next two need it. */
    private static final int TILE_POINTS = 8192;

    private static final int TILE_PLANES = 16;

    /** Between what interpreted and compiled code reach on any machine. */
    private static final double COMPILED_POINTS_PER_NANO = 0.03;

    private final Layout layout;
    private final Workers workers;
    private final HostField p;
    private final Coefficients arrays;
    private final HostBuffer coefficients;
    private final List<RowKernel> kernels;
    private final RowKernel scalar;
    private final int narrowest;

    /** The edges' come first. */
    private final List<Box> tiles = new ArrayList<>();

    private final int edgeTiles;

    /** The core's tiles for every other sweep: each thread's in reverse, to begin with what is still in the cache. */
    private final int[] backwards;

    /** By tile, so that the sum does not depend on which thread took which. */
    private final double[] gosa;

    HostSweep(Subdomain mine, boolean vectorised, int threads) {
        layout = mine.layout();
        workers = new Workers(threads);
        p = new HostField(mine.field(), mine.owned(), layout, 2, workers);
        arrays = Coefficients.byArray(layout);
        coefficients = HostBuffer.allocate(arrays.byteSize());
        scalar = new ScalarRows(arrays);
        kernels = Stream.generate(() -> vectorised ? new VectorRows(arrays) : scalar)
                .limit(threads)
                .toList();
        narrowest = vectorised ? VectorRows.LANES : 0;
        mine.edges().forEach(this::cut);
        edgeTiles = tiles.size();
        cut(mine.core());
        backwards = IntStream.range(0, threads)
                .mapToObj(thread -> new Span(edgeTiles, tiles.size()).share(thread, threads))
                .flatMapToInt(own -> IntStream.rangeClosed(1, own.count()).map(back -> own.end() - back))
                .toArray();
        gosa = new double[tiles.size()];
        fill();
    }

    /** Its odd sizes reach every branch. */
    static WarmUp.Toy toy() {
        FieldSpec toy = FieldSpec.bounded("p", CellType.F4, Box.of(12, 22, 2 * VectorRows.LANES + 7));
        HostSweep sweep = new HostSweep(Subdomain.of(new Decomposition(toy, new RankGrid(1, 1, 1)), 0), true, 1);
        return new WarmUp.Toy(
                () -> sweep.advanceCore(1, () -> true),
                toy.interior().cells() / COMPILED_POINTS_PER_NANO,
                sweep::close);
    }

    private void cut(Box box) {
        if (box.cells() == 0) {
            return;
        }
        int strips = Math.ceilDiv(
                box.rows().count(), Math.max(1, TILE_POINTS / box.columns().count()));
        int slabs = Math.min(
                box.planes().count(),
                workers.size() * Math.ceilDiv(box.planes().count(), workers.size() * TILE_PLANES));
        for (int slab = 0; slab < slabs; slab++) {
            for (int strip = 0; strip < strips; strip++) {
                tiles.add(new Box(box.planes().share(slab, slabs), box.rows().share(strip, strips), box.columns()));
            }
        }
    }

    /** Each thread is the first to touch the planes that it will mostly sweep, which places them near it. */
    private void fill() {
        MemorySegment rows = Coefficients.startingRows(layout);
        int first = layout.stored().columns().first();
        workers.run(
                workers.size(),
                (_, part) -> layout.stored().forEachRow(part, workers.size(), (plane, row) -> {
                    for (int array = 0; array < Coefficients.COUNT; array++) {
                        MemorySegment.copy(
                                rows,
                                array * layout.rowPitch(),
                                coefficients.segment(),
                                arrays.offset(array, plane, row, first),
                                layout.rowPitch());
                    }
                    p.copies().forEach(copy -> copy.segment().set(JAVA_FLOAT, layout.offset(plane, row, first), 0));
                }));
    }

    @Override
    public Field field() {
        return p;
    }

    @Override
    public Buffer coefficients() {
        return coefficients;
    }

    @Override
    public void advanceEdges(int steps) {
        workers.run(edgeTiles, this::sweep);
    }

    @Override
    public void advanceCore(int steps, BooleanSupplier exchange) {
        workers.run(
                backwards.length, (worker, i) -> sweep(worker, p.current() == 0 ? edgeTiles + i : backwards[i]), () -> {
                    var _ = exchange.getAsBoolean();
                });
        p.makeNextCurrent();
    }

    private void sweep(int worker, int index) {
        Box tile = tiles.get(index);
        RowKernel kernel = tile.columns().count() < narrowest ? scalar : kernels.get(worker);
        MemorySegment from = p.segment(p.current());
        MemorySegment to = p.segment(p.next());
        int first = tile.columns().first();
        double sum = 0;
        for (int plane = tile.planes().first(); plane < tile.planes().end(); plane++) {
            for (int row = tile.rows().first(); row < tile.rows().end(); row++) {
                sum += kernel.sweep(
                        coefficients.segment(),
                        from,
                        to,
                        layout.offset(plane, row, first),
                        tile.columns().count());
            }
        }
        gosa[index] = sum;
    }

    @Override
    public double gosa() {
        return Arrays.stream(gosa).sum();
    }

    @Override
    public void close() {
        workers.close();
        coefficients.close();
        p.close();
    }
}
