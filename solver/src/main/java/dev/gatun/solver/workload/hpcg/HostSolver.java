package dev.gatun.solver.workload.hpcg;

import static dev.gatun.solver.rank.grid.HostSpace.segment;
import static dev.gatun.solver.workload.hpcg.HostArrays.put;
import static dev.gatun.solver.workload.hpcg.HostArrays.real;
import static dev.gatun.solver.workload.hpcg.HostArrays.whole;
import static dev.gatun.solver.workload.hpcg.SlicedMatrix.CORRECTED;
import static dev.gatun.solver.workload.hpcg.SlicedMatrix.LOWER;
import static dev.gatun.solver.workload.hpcg.SlicedMatrix.UPPER;

import dev.gatun.mpi.Buffer;
import dev.gatun.solver.rank.grid.HostSpace;
import dev.gatun.solver.rank.grid.Span;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** On the host's threads. Sums are taken in pieces of a fixed size, so the thread count does not change their bits. */
final class HostSolver implements SolverKernels {
    private static final int PIECE_ROWS = 1024;
    private static final int PIECE_ITEMS = 16384;

    /** Ends some rows, given their products with two lists of parts. */
    @FunctionalInterface
    private interface Finisher {
        void finish(int first, int count, double[] one, double[] other);
    }

    @FunctionalInterface
    private interface PieceSum {
        double of(int first, int end);
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Worker(SliceProducts products, double[] one, double[] other) {
        void multiply(
                SlicedMatrix a, Span piece, Buffer x, List<Integer> parts, List<Integer> others, Finisher finisher) {
            Arrays.fill(one, 0);
            Arrays.fill(other, 0);
            parts.forEach(part -> products.add(a, part, piece, segment(x), one));
            others.forEach(part -> products.add(a, part, piece, segment(x), other));
            finisher.finish(piece.first(), piece.count(), one, other);
        }
    }

    private final HostSpace space;
    private final List<Worker> workers;

    HostSolver(HostSpace space, boolean vectorised) {
        this.space = space;
        workers = Stream.generate(() -> new Worker(
                        vectorised ? VectorProducts.create() : new SliceProducts(),
                        new double[PIECE_ROWS],
                        new double[PIECE_ROWS]))
                .limit(space.threads())
                .toList();
    }

    private Runnable onRows(Level level, Span rows, List<Integer> parts, List<Integer> others, Finisher finisher) {
        return () -> space.inPieces(rows, PIECE_ROWS, (number, first, end) -> {
            workers.get(number).multiply(level.a(), new Span(first, end), level.x(), parts, others, finisher);
        });
    }

    @Override
    public Runnable multiplier(SlicedMatrix a, Buffer x, Buffer y) {
        MemorySegment d = segment(a.diagonal());
        MemorySegment in = segment(x);
        MemorySegment out = segment(y);
        Finisher finisher = (first, count, sums, _) -> {
            for (int i = 0; i < count; i++) {
                put(out, first + i, real(d, first + i) * real(in, first + i) + sums[i]);
            }
        };
        // The same stretch of each colour needs the same parts of x.
        Span longest =
                new Span(0, a.colours().stream().mapToInt(Span::count).max().orElseThrow());
        return () -> space.inPieces(longest, PIECE_ROWS, (number, first, end) -> {
            for (Span colour : a.colours()) {
                Span piece = new Span(colour.first() + first, colour.first() + end).intersect(colour);
                workers.get(number).multiply(a, piece, x, List.of(LOWER, UPPER, CORRECTED), List.of(), finisher);
            }
        });
    }

    @Override
    public Runnable multiplier(Border border, Buffer ghosts, boolean add, Buffer y) {
        MemorySegment columns = segment(border.columns());
        MemorySegment values = segment(border.values());
        MemorySegment in = segment(ghosts);
        MemorySegment out = segment(y);
        return () -> space.inPieces(new Span(0, border.count()), PIECE_ROWS, (_, first, end) -> {
            for (int i = first; i < end; i++) {
                int row = whole(segment(border.rows()), i);
                double sum = add ? real(out, row) : 0;
                for (long entry = i; whole(columns, entry) > 0; entry += border.count()) {
                    sum += real(values, entry) * real(in, whole(columns, entry) - 1);
                }
                put(out, row, sum);
            }
        });
    }

    @Override
    public Runnable sweeper(Sweep sweep, Level level, Span colour) {
        MemorySegment d = segment(level.a().diagonal());
        MemorySegment r = segment(level.r());
        MemorySegment x = segment(level.x());
        MemorySegment kept = segment(level.kept());
        return switch (sweep) {
            case PRE_FORWARD ->
                onRows(level, colour, List.of(LOWER), List.of(), (first, count, lower, _) -> {
                    for (int i = 0; i < count; i++) {
                        put(x, first + i, (real(r, first + i) - lower[i]) / real(d, first + i));
                    }
                });
            case PRE_BACKWARD ->
                onRows(level, colour, List.of(UPPER), List.of(CORRECTED), (first, count, upper, corrected) -> {
                    for (int i = 0; i < count; i++) {
                        put(x, first + i, real(x, first + i) - (upper[i] + corrected[i]) / real(d, first + i));
                        put(kept, first + i, upper[i]);
                    }
                });
            case POST_FORWARD ->
                onRows(level, colour, List.of(LOWER), List.of(CORRECTED), (first, count, lower, corrected) -> {
                    for (int i = 0; i < count; i++) {
                        double rest = real(r, first + i) - lower[i];
                        put(x, first + i, (rest - real(kept, first + i) - corrected[i]) / real(d, first + i));
                        put(kept, first + i, rest);
                    }
                });
            case ADD_CORRECTED ->
                onRows(level, colour, List.of(CORRECTED), List.of(), (first, count, corrected, _) -> {
                    for (int i = 0; i < count; i++) {
                        put(kept, first + i, real(kept, first + i) + corrected[i]);
                    }
                });
            case BORDERED_FORWARD -> {
                MemorySegment border = segment(level.borderSums().orElseThrow());
                yield onRows(level, colour, List.of(LOWER), List.of(), (first, count, lower, _) -> {
                    for (int i = 0; i < count; i++) {
                        double rest = real(r, first + i) - real(border, first + i) - lower[i];
                        put(x, first + i, (rest - real(kept, first + i)) / real(d, first + i));
                        put(kept, first + i, rest);
                    }
                });
            }
            case POST_BACKWARD ->
                onRows(level, colour, List.of(UPPER, CORRECTED), List.of(), (first, count, upper, _) -> {
                    for (int i = 0; i < count; i++) {
                        put(x, first + i, (real(kept, first + i) - upper[i]) / real(d, first + i));
                    }
                });
        };
    }

    @Override
    public Runnable restrictor(Level level, Injection injection, Buffer coarse) {
        MemorySegment d = segment(level.a().diagonal());
        MemorySegment r = segment(level.r());
        MemorySegment x = segment(level.x());
        MemorySegment coarseRows = segment(injection.coarseRows());
        return onRows(level, injection.rows(), List.of(LOWER, UPPER, CORRECTED), List.of(), (first, count, sums, _) -> {
            for (int row = first; row < first + count; row++) {
                if (whole(coarseRows, row) > 0) {
                    double product = real(d, row) * real(x, row) + sums[row - first];
                    put(segment(coarse), whole(coarseRows, row) - 1, real(r, row) - product);
                }
            }
        });
    }

    @Override
    public Runnable restrictor(Border border, Buffer borderSums, Injection injection, Buffer coarse) {
        MemorySegment out = segment(coarse);
        return () -> space.inPieces(new Span(0, border.count()), PIECE_ITEMS, (_, first, end) -> {
            for (int i = first; i < end; i++) {
                int row = whole(segment(border.rows()), i);
                int to = whole(segment(injection.coarseRows()), row) - 1;
                if (to >= 0) {
                    put(out, to, real(out, to) - real(segment(borderSums), row));
                }
            }
        });
    }

    @Override
    public Runnable prolonger(Injection injection, Buffer coarse, Buffer x) {
        MemorySegment coarseRows = segment(injection.coarseRows());
        MemorySegment correction = segment(coarse);
        MemorySegment fine = segment(x);
        return () -> space.inPieces(injection.rows(), PIECE_ITEMS, (_, first, end) -> {
            for (int row = first; row < end; row++) {
                if (whole(coarseRows, row) > 0) {
                    put(fine, row, real(fine, row) + real(correction, whole(coarseRows, row) - 1));
                }
            }
        });
    }

    private static Span items(Buffer vector) {
        return new Span(0, (int) (vector.byteSize() / Double.BYTES));
    }

    @Override
    public void fill(double value, Buffer x) {
        MemorySegment out = segment(x);
        space.inPieces(items(x), PIECE_ITEMS, (_, first, end) -> {
            for (int i = first; i < end; i++) {
                put(out, i, value);
            }
        });
    }

    @Override
    public void add(Buffer x, double factor, Buffer y, Buffer sum) {
        space.inPieces(
                items(x),
                PIECE_ITEMS,
                (_, first, end) -> add(segment(x), factor, segment(y), segment(sum), first, end));
    }

    private static void add(MemorySegment x, double factor, MemorySegment y, MemorySegment sum, int first, int end) {
        for (int i = first; i < end; i++) {
            put(sum, i, real(x, i) + factor * real(y, i));
        }
    }

    @Override
    public double dot(Buffer x, Buffer y) {
        return sum(items(x), (first, end) -> dot(segment(x), segment(y), first, end));
    }

    /** Two sums, so that one addition need not wait for the last. Every length is even. */
    private static double dot(MemorySegment x, MemorySegment y, int first, int end) {
        double even = 0;
        double odd = 0;
        for (int i = first; i < end; i += 2) {
            even += real(x, i) * real(y, i);
            odd += real(x, i + 1L) * real(y, i + 1L);
        }
        return even + odd;
    }

    @Override
    public double descend(double alpha, Buffer p, Buffer ap, Buffer x, Buffer r) {
        return sum(items(x), (first, end) -> {
            add(segment(x), alpha, segment(p), segment(x), first, end);
            add(segment(r), -alpha, segment(ap), segment(r), first, end);
            return dot(segment(r), segment(r), first, end);
        });
    }

    private double sum(Span items, PieceSum piece) {
        double[] sums = new double[Math.ceilDiv(items.count(), PIECE_ITEMS)];
        space.inPieces(items, PIECE_ITEMS, (_, first, end) -> sums[first / PIECE_ITEMS] = piece.of(first, end));
        return Arrays.stream(sums).sum();
    }
}
