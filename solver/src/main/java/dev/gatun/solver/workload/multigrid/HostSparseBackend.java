package dev.gatun.solver.workload.multigrid;

import dev.gatun.solver.base.host.Workers;
import dev.gatun.solver.rank.grid.Box;
import dev.gatun.solver.rank.grid.Field;
import dev.gatun.solver.rank.grid.HostSpace;
import dev.gatun.solver.rank.grid.HostSpace.RangeTask;
import dev.gatun.solver.rank.grid.Span;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The algebraic levels' passes, shared among threads. They work on arrays, which unlike native memory are quick before they are optimised. */
final class HostSparseBackend implements SparseBackend<double[], SparseRows> {
    private static final int PIECE_ROWS = 1024;
    private static final int PIECES_A_THREAD = 8;

    private final Workers threads;
    private final List<RowBuilder> builders;

    HostSparseBackend(Workers threads) {
        this.threads = threads;
        builders = Stream.generate(RowBuilder::new)
                .limit((long) PIECES_A_THREAD * threads.size())
                .toList();
    }

    private void inPieces(int first, int end, RangeTask task) {
        HostSpace.inPieces(threads, new Span(first, end), PIECE_ROWS, task, () -> {});
    }

    /** A few pieces at a time, so that the heap seldom holds a matrix twice. */
    private SparseRows build(int rows, RowBuilder.Rule rule) {
        SparseRows all = SparseRows.empty();
        SparseRows[] pieces = new SparseRows[builders.size()];
        while (all.rows() < rows) {
            int start = all.rows();
            int count = Math.min(rows - start, pieces.length * PIECE_ROWS);
            inPieces(start, start + count, (_, first, end) -> {
                int piece = (first - start) / PIECE_ROWS;
                pieces[piece] = builders.get(piece).build(first, end, rule);
            });
            for (int piece = 0; piece * PIECE_ROWS < count; piece++) {
                all = all.append(pieces[piece], rows);
            }
        }
        return all;
    }

    @Override
    public double[] vector(int size) {
        return new double[size];
    }

    @Override
    public Runnable packer(double[] vector, int[] places, double[] packed, Field.Direction direction) {
        return () -> {
            for (int i = 0; i < places.length; i++) {
                if (direction == Field.Direction.PACK) {
                    packed[i] = vector[places[i]];
                } else {
                    vector[places[i]] = packed[i];
                }
            }
        };
    }

    @Override
    public SparseRows select(SparseRows matrix, int[] rows) {
        return build(rows.length, (row, entries) -> {
            for (int at = matrix.start(rows[row]); at < matrix.end(rows[row]); at++) {
                entries.set(matrix.columns()[at], matrix.values()[at]);
            }
        });
    }

    @Override
    public SparseRows append(SparseRows matrix, SparseRows rows) {
        return matrix.append(rows, 0);
    }

    @Override
    public void free(List<double[]> vectors, List<SparseRows> matrices) {}

    @Override
    public SparseRows finestLinks(FinestPoints cells, Patch stencil) {
        Box own = cells.own();
        int rows = own.rows().count();
        int columns = own.columns().count();
        double[] south = read(stencil, Stencil.SOUTH, Side.TOP.withRing(own));
        double[] east = read(stencil, Stencil.EAST, Side.LEFT.withRing(own));
        return build(1 + rows * columns, (point, entries) -> {
            if (point == Points.GROUND) {
                return;
            }
            int cell = point - 1;
            int row = cell / columns;
            int column = cell % columns;
            link(row > 0 ? point - columns : cells.beyond(Side.TOP, column), south[cell], entries);
            link(column > 0 ? point - 1 : cells.beyond(Side.LEFT, row), east[cell + row], entries);
            link(column < columns - 1 ? point + 1 : cells.beyond(Side.RIGHT, row), east[cell + row + 1], entries);
            link(row < rows - 1 ? point + columns : cells.beyond(Side.BOTTOM, column), south[cell + columns], entries);
        });
    }

    private static double[] read(Patch patch, int plane, Box cells) {
        double[] values = new double[Math.toIntExact(cells.cells())];
        patch.field().read(cells.with(0, new Span(plane, plane + 1)), MemorySegment.ofArray(values));
        return values;
    }

    /** An insulated side has none. */
    private static void link(int other, double conductance, RowBuilder entries) {
        if (conductance > 0) {
            entries.add(other, conductance);
        }
    }

    @Override
    public void seed(FinestPoints cells, double[] seeds) {
        Span columns = cells.own().columns();
        int top = cells.own().rows().first();
        cells.own().forEachRow((_, row) -> {
            double first = (double) row * cells.wholeColumns() + columns.first();
            for (int i = 0, point = 1 + (row - top) * columns.count(); i < columns.count(); i++) {
                seeds[point + i] = first + i;
            }
        });
    }

    private static Splitting splitting(Split<double[], SparseRows> split) {
        return new Splitting(split.links(), split.thresholds(), split.priorities(), split.numbers());
    }

    @Override
    public void weigh(Split<double[], SparseRows> split, double[] seeds, double[] scales) {
        Splitting splitting = splitting(split);
        inPieces(0, scales.length, (_, first, end) -> {
            for (int point = first; point < end; point++) {
                scales[point] = splitting.weigh(point);
            }
        });
        inPieces(0, scales.length, (_, first, end) -> {
            for (int point = first; point < end; point++) {
                splitting.prioritise(point, seeds[point]);
            }
        });
    }

    @Override
    public boolean decide(Split<double[], SparseRows> split) {
        Splitting splitting = splitting(split);
        AtomicBoolean all = new AtomicBoolean(true);
        inPieces(1, 1 + split.own(), (_, first, end) -> {
            boolean decided = true;
            for (int point = first; point < end; point++) {
                decided &= splitting.decide(point);
            }
            all.compareAndSet(true, decided);
        });
        return all.get();
    }

    @Override
    public int number(Split<double[], SparseRows> split, double[] origins) {
        double[] numbers = split.numbers();
        int count = 0;
        for (int point = 1; point < origins.length; point++) {
            if (numbers[point] != Splitting.FINE) {
                numbers[point] = ++count;
                origins[count] = point;
            }
        }
        return count;
    }

    @Override
    public SparseRows direct(Split<double[], SparseRows> split) {
        Splitting splitting = splitting(split);
        return build(split.links().rows(), (point, row) -> Interpolation.direct(splitting, point, row));
    }

    @Override
    public SparseRows interpolation(Split<double[], SparseRows> split, SparseRows direct) {
        Splitting splitting = splitting(split);
        return build(direct.rows(), (point, row) -> Interpolation.weights(splitting, direct, point, row));
    }

    @Override
    public SparseRows restriction(
            SparseRows links, SparseRows direct, SparseRows interpolation, double[] origins, int coarse) {
        return build(
                1 + coarse,
                (point, row) ->
                        Interpolation.transposed(links, direct, interpolation, (int) origins[point], point, row));
    }

    @Override
    public SparseRows coarseLinks(SparseRows links, SparseRows interpolation, SparseRows restriction) {
        return build(
                restriction.rows(),
                (point, row) -> Interpolation.coarseLinks(links, interpolation, restriction, point, row));
    }

    private static MemorySegment cellsOf(double[] vector) {
        return MemorySegment.ofArray(vector).asSlice(Double.BYTES);
    }

    @Override
    public Runnable load(FinestPoints cells, Patch from, double[] to) {
        return () -> from.field().read(cells.own(), cellsOf(to));
    }

    @Override
    public Supplier<Products> store(FinestPoints cells, SparseRows links, double[] rhs, double[] solution, Patch to) {
        double[][][] scratch = new double[threads.size()][2][PIECE_ROWS];
        return () -> {
            to.field().write(cells.own(), cellsOf(solution));
            List<Products> shares =
                    Stream.generate(Products::new).limit(threads.size()).toList();
            inPieces(1, 1 + cells.points().own(), (worker, first, end) -> {
                double[] terms = scratch[worker][0];
                double[] z = scratch[worker][1];
                int count = end - first;
                System.arraycopy(solution, first, z, 0, count);
                System.arraycopy(rhs, first, terms, 0, count);
                addProducts(terms, z, count, shares.get(worker).withRhs());
                SparseLoops.inflow(links, solution, first, end, terms, 0);
                addProducts(terms, z, count, shares.get(worker).withInflow());
            });
            return Products.sum(shares);
        };
    }

    private static void addProducts(double[] terms, double[] factors, int count, ReproducibleSum sum) {
        RowLoops.multiply(terms, factors, count);
        sum.add((rounders, sums) -> ReproducibleSum.slice(terms, count, rounders, sums));
    }

    @Override
    public Runnable relaxFromZero(double[] scales, double damping, double[] rhs, double[] out) {
        return over(out.length, (_, first, end) -> SparseLoops.relaxFromZero(out, damping, scales, rhs, first, end));
    }

    @Override
    public Runnable relax(SparseRows links, double[] scales, double damping, double[] rhs, double[] in, double[] out) {
        return over(out.length, (_, first, end) -> {
            SparseLoops.inflow(links, in, first, end, out, first);
            SparseLoops.relax(out, in, damping, scales, rhs, first, end);
        });
    }

    @Override
    public Runnable residual(SparseRows links, double[] rhs, double[] in, double[] out) {
        return over(out.length, (_, first, end) -> {
            SparseLoops.inflow(links, in, first, end, out, first);
            SparseLoops.add(out, rhs, first, end);
        });
    }

    @Override
    public Runnable multiply(SparseRows matrix, double[] in, double[] out, boolean adds) {
        return over(matrix.rows(), (_, first, end) -> SparseLoops.multiply(matrix, in, out, adds, first, end));
    }

    private Runnable over(int rows, RangeTask task) {
        return () -> inPieces(0, rows, task);
    }

    @Override
    public Runnable inOrder(List<Runnable> steps) {
        return () -> steps.forEach(Runnable::run);
    }
}
