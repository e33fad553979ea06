package dev.gatun.solver.workload.hpcg;

import static dev.gatun.solver.rank.grid.HostSpace.segment;
import static dev.gatun.solver.workload.hpcg.HostArrays.put;
import static dev.gatun.solver.workload.hpcg.HostArrays.real;
import static dev.gatun.solver.workload.hpcg.HostArrays.whole;
import static dev.gatun.solver.workload.hpcg.RowMatrix.WIDTH;

import dev.gatun.mpi.Buffer;
import dev.gatun.solver.rank.grid.HostSpace;
import dev.gatun.solver.rank.grid.Span;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** On the host's threads. */
record HostRows(HostSpace space) implements RowKernels {
    /** A cache line of values. */
    static final int SLICE_ROWS = 8;

    private void forEach(int count, IntConsumer task) {
        space.inPieces(new Span(0, count), CHUNK, (_, first, end) -> {
            for (int i = first; i < end; i++) {
                task.accept(i);
            }
        });
    }

    @Override
    public void generate(Geometry geometry, RowMatrix a) {
        int nx = geometry.nx();
        int ny = geometry.ny();
        int nz = geometry.nz();
        int[] firstColumns = geometry.firstColumns();
        MemorySegment columns = segment(a.columns());
        MemorySegment values = segment(a.values());
        forEach(a.rows(), row -> {
            int ownX = row % nx;
            int ownY = row / nx % ny;
            int ownZ = row / nx / ny;
            for (int k = 0; k < WIDTH; k++) {
                int x = ownX + k % 3 - 1;
                int y = ownY + k / 3 % 3 - 1;
                int z = ownZ + k / 9 - 1;
                int first = firstColumns[9 * side(z, nz) + 3 * side(y, ny) + side(x, nx)];
                int column = first < 0 ? -1 : first + along(along(along(0, z, nz), y, ny), x, nx);
                put(columns, (long) row * WIDTH + k, column);
                put(values, (long) row * WIDTH + k, column < 0 ? 0 : column == row ? 26.0 : -1.0);
            }
        });
    }

    /** 0, 1 or 2: before, within or past a box's side. */
    private static int side(int at, int count) {
        return at < 0 ? 0 : at < count ? 1 : 2;
    }

    /** Takes one more axis into a point's number. Outside the side, its box is one point thick. */
    private static int along(int number, int at, int count) {
        return side(at, count) == 1 ? number * count + at : number;
    }

    private record Rows(int count, MemorySegment columns, MemorySegment values, MemorySegment x, MemorySegment ghosts) {
        Rows(RowMatrix a, Buffer x, Buffer ghosts) {
            this(a.rows(), segment(a.columns()), segment(a.values()), segment(x), segment(ghosts));
        }

        double product(int row) {
            double sum = 0;
            for (int k = 0; k < WIDTH; k++) {
                int column = whole(columns, (long) row * WIDTH + k);
                if (column >= 0) {
                    sum += real(values, (long) row * WIDTH + k)
                            * (column < count ? real(x, column) : real(ghosts, column - count));
                }
            }
            return sum;
        }

        void relax(int row, MemorySegment r) {
            long diagonal = (long) row * WIDTH;
            while (whole(columns, diagonal) != row) {
                diagonal++;
            }
            put(x, row, real(x, row) + (real(r, row) - product(row)) / real(values, diagonal));
        }
    }

    @Override
    public Buffer injectedRows(Geometry geometry) {
        return space.copyOf(geometry.injectedRows());
    }

    @Override
    public Runnable multiplier(RowMatrix a, Buffer x, Buffer ghosts, Buffer y) {
        Rows rows = new Rows(a, x, ghosts);
        MemorySegment products = segment(y);
        return () -> forEach(a.rows(), row -> put(products, row, rows.product(row)));
    }

    @Override
    public Runnable smoother(RowMatrix a, Buffer r, Buffer x, Buffer ghosts) {
        Rows rows = new Rows(a, x, ghosts);
        MemorySegment right = segment(r);
        return () -> {
            for (int row = 0; row < a.rows(); row++) {
                rows.relax(row, right);
            }
            for (int row = a.rows() - 1; row >= 0; row--) {
                rows.relax(row, right);
            }
        };
    }

    @Override
    public void colour(RowMatrix a, Buffer colours) {
        for (int row = 0; row < a.rows(); row++) {
            colour(row, segment(a.columns()), segment(colours));
        }
    }

    private static void colour(int row, MemorySegment columns, MemorySegment colours) {
        int taken = 0;
        for (int k = 0; k < WIDTH; k++) {
            int column = whole(columns, (long) row * WIDTH + k);
            taken |= column >= 0 && column < row ? 1 << whole(colours, column) : 0;
        }
        put(colours, row, Integer.numberOfTrailingZeros(~taken));
    }

    @Override
    public void number(Buffer colours, int rows, Buffer next, Buffer positions) {
        long chunks = Math.ceilDiv(rows, CHUNK);
        forEach(rows, row -> {
            long counter = whole(segment(colours), row) * chunks + row / CHUNK;
            int position = whole(segment(next), counter);
            put(segment(positions), row, position);
            put(segment(next), counter, position + 1);
        });
    }

    @Override
    public void lookUp(Buffer table, Buffer keys, int count) {
        forEach(count, i -> put(segment(keys), i, whole(segment(table), whole(segment(keys), i))));
    }

    @Override
    public void permute(Buffer from, Buffer positions, int count, Buffer to) {
        forEach(count, i -> put(segment(to), whole(segment(positions), i), real(segment(from), i)));
    }

    @Override
    public int link(Buffer fineRows, Buffer coarsePositions, int count, Buffer coarseRows) {
        forEach(
                count,
                i -> put(segment(coarseRows), whole(segment(fineRows), i), whole(segment(coarsePositions), i) + 1));
        return IntStream.range(0, count)
                .map(i -> whole(segment(fineRows), i))
                .min()
                .orElseThrow();
    }

    @Override
    public int sliceRows() {
        return SLICE_ROWS;
    }

    private static int partOf(int position, int other, MemorySegment coarseRows) {
        return other < position
                ? SlicedMatrix.LOWER
                : whole(coarseRows, other) > 0 ? SlicedMatrix.CORRECTED : SlicedMatrix.UPPER;
    }

    @Override
    public void measure(RowMatrix a, Buffer positions, Buffer coarseRows, int slices, Buffer widths) {
        MemorySegment columns = segment(a.columns());
        MemorySegment moved = segment(positions);
        MemorySegment coarse = segment(coarseRows);
        // A slice's rows may be in two threads' chunks.
        AtomicIntegerArray most = new AtomicIntegerArray(SlicedMatrix.PARTS * slices);
        forEach(a.rows(), row -> {
            int position = whole(moved, row);
            int[] counts = new int[SlicedMatrix.PARTS];
            for (int k = 0; k < WIDTH; k++) {
                int column = whole(columns, (long) row * WIDTH + k);
                if (column >= 0 && column < a.rows() && column != row) {
                    counts[partOf(position, whole(moved, column), coarse)]++;
                }
            }
            for (int part = 0; part < SlicedMatrix.PARTS; part++) {
                int at = part * slices + position / SLICE_ROWS;
                if (most.get(at) < counts[part]) {
                    most.accumulateAndGet(at, counts[part], Math::max);
                }
            }
        });
        forEach(most.length(), i -> put(segment(widths), i, most.get(i)));
    }

    @Override
    public void slice(RowMatrix a, Buffer positions, Buffer coarseRows, SlicedMatrix to) {
        MemorySegment columns = segment(a.columns());
        MemorySegment values = segment(a.values());
        MemorySegment moved = segment(positions);
        MemorySegment coarse = segment(coarseRows);
        MemorySegment offsets = segment(to.offsets());
        MemorySegment newColumns = segment(to.columns());
        MemorySegment newValues = segment(to.values());
        forEach(a.rows(), row -> {
            int position = whole(moved, row);
            long lane = position % SLICE_ROWS;
            long[] next = new long[SlicedMatrix.PARTS];
            Arrays.setAll(next, part -> whole(offsets, (long) part * to.slices() + position / SLICE_ROWS));
            for (int k = 0; k < WIDTH; k++) {
                int column = whole(columns, (long) row * WIDTH + k);
                double value = real(values, (long) row * WIDTH + k);
                if (column == row) {
                    put(segment(to.diagonal()), position, value);
                } else if (column >= 0 && column < a.rows()) {
                    int other = whole(moved, column);
                    long entry = next[partOf(position, other, coarse)]++ * SLICE_ROWS + lane;
                    put(newColumns, entry, other);
                    put(newValues, entry, value);
                }
            }
            for (int part = 0; part < SlicedMatrix.PARTS; part++) {
                int end = whole(offsets, (long) part * to.slices() + position / SLICE_ROWS + 1);
                for (long k = next[part]; k < end; k++) {
                    put(newColumns, k * SLICE_ROWS + lane, position);
                }
            }
        });
    }

    @Override
    public void copyBorder(RowMatrix a, Border to) {
        forEach(to.count(), i -> {
            long first = (long) whole(segment(to.rows()), i) * WIDTH;
            long next = i;
            for (long entry = first; entry < first + WIDTH; entry++) {
                int column = whole(segment(a.columns()), entry);
                if (column >= a.rows()) {
                    put(segment(to.columns()), next, column - a.rows() + 1);
                    put(segment(to.values()), next, real(segment(a.values()), entry));
                    next += to.count();
                }
            }
        });
    }
}
