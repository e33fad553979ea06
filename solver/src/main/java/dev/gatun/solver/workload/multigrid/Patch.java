package dev.gatun.solver.workload.multigrid;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.gatun.mpi.HostBuffer;
import dev.gatun.solver.grid.Box;
import dev.gatun.solver.grid.Decomposition;
import dev.gatun.solver.grid.Field;
import dev.gatun.solver.grid.FieldSpec;
import dev.gatun.solver.grid.HostField;
import dev.gatun.solver.grid.Layout;
import dev.gatun.solver.grid.Span;
import dev.gatun.solver.host.Workers;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/**
 * One rank's part of some planes of doubles over a level. Rows and columns count from the level's ring. What lies
 * outside the interior starts as zero, so that kernels need no cases for the sides.
 */
final class Patch {
    /** The deepest that anything reads into a neighbour's cells. */
    static final int GHOST_CELLS = 6;

    /** The cells in a cache line, and in the widest vector. A rank's first column starts one. */
    static final int LINE_CELLS = 8;

    /** Kernels compute up to two lines beyond their cells, and read a cell beyond that. */
    private static final int MARGIN_CELLS = 3 * LINE_CELLS;

    private final Field field;
    private final MemorySegment cells;
    private final Stretch rows;
    private final int firstRow;
    private final int lastRow;
    private final int planes;
    private final long start;
    private final long origin;
    private final long rowBytes;
    private final long planeBytes;

    /** It takes its {@link #bytes} of {@code memory} from {@code start} on. Only the model's rows are stored. */
    Patch(MemorySegment memory, long start, Workers workers, Decomposition parts, int rank, int planes, Stretch rows) {
        this.rows = rows;
        Box stored = stored(parts, rank, planes, rows);
        FieldSpec flat = parts.field();
        Span all = stored.planes();
        Layout layout = Layout.dense(stored, Double.BYTES);
        field = new HostField(
                new FieldSpec(
                        flat.name(),
                        flat.type(),
                        flat.whole().with(0, all),
                        flat.interior().with(0, all)),
                parts.owned(rank).with(0, all),
                layout,
                List.of(HostBuffer.wrapWithUncheckedLifetime(memory.asSlice(start, layout.byteSize()))),
                workers);
        cells = memory;
        this.start = start;
        this.planes = planes;
        firstRow = stored.rows().first();
        lastRow = stored.rows().end() - 1;
        origin = start + field.layout().offset(0, 0, 0);
        rowBytes = field.layout().rowPitch();
        planeBytes = field.layout().planePitch();
    }

    static double bytes(Decomposition parts, int rank, int planes, Stretch rows) {
        return (double) stored(parts, rank, planes, rows).cells() * Double.BYTES;
    }

    private static Box stored(Decomposition parts, int rank, int planes, Stretch rows) {
        Span columns = parts.interior(rank).columns();
        // An odd number of lines, so that rows do not fight over the same cache sets.
        int lines = Math.ceilDiv(columns.count() + 2 * MARGIN_CELLS, LINE_CELLS) | 1;
        int first = columns.first() - MARGIN_CELLS;
        Span mine = parts.interior(rank).rows();
        Span withRing = new Span(0, rows.modelCells() + 2);
        return new Box(
                new Span(0, planes),
                rows.cells() == rows.modelCells()
                        ? withRing.intersect(new Span(mine.first() - GHOST_CELLS, mine.end() + GHOST_CELLS))
                        : withRing,
                new Span(first, first + lines * LINE_CELLS));
    }

    Field field() {
        return field;
    }

    int planes() {
        return planes;
    }

    long planeBytes() {
        return planeBytes;
    }

    static int wholeLines(int cells) {
        return (cells + LINE_CELLS - 1) / LINE_CELLS * LINE_CELLS;
    }

    /** This rank's interior cells, and so many layers of its neighbours'. */
    Box interiorAnd(int layers) {
        Box mine = field.interior();
        return field.spec()
                .interior()
                .intersect(new Box(
                        mine.planes(), mine.rows().grown(layers), mine.columns().grown(layers)));
    }

    /** Where in the memory a cell of the first plane lies. A row beyond those that are stored is the nearest that is. */
    long at(int row, int column) {
        return origin + Math.max(firstRow, Math.min(rows.of(row), lastRow)) * rowBytes + (long) column * Double.BYTES;
    }

    long at(int plane, int row, int column) {
        return at(row, column) + plane * planeBytes;
    }

    /** From elsewhere in the memory. */
    void copyIn(long from, int row, Span columns) {
        MemorySegment.copy(cells, from, cells, at(row, columns.first()), (long) columns.count() * Double.BYTES);
    }

    void read(int plane, int row, int column, double[] to, int count) {
        MemorySegment.copy(cells, JAVA_DOUBLE, at(plane, row, column), to, 0, count);
    }

    void write(int plane, int row, int column, double[] from, int first, int count) {
        MemorySegment.copy(from, first, cells, JAVA_DOUBLE, at(plane, row, column), count);
    }

    /** Gives all that is stored one value. */
    void fill(double value) {
        fill(start, field.layout().stored().cells(), value);
    }

    private void fill(long at, long count, double value) {
        double[] some = new double[Math.clamp(count, 0, Window.MAX_CELLS)];
        Arrays.fill(some, value);
        for (long done = 0; done < count; done += some.length) {
            MemorySegment.copy(
                    some, 0, cells, JAVA_DOUBLE, at + done * Double.BYTES, (int) Math.min(some.length, count - done));
        }
    }

    /** Takes its values from a model of one rank, by {@link Stretch}. */
    void stretch(Patch model) {
        Layout layout = field.layout();
        Box modelInterior = model.field.spec().interior();
        var down = new Stretch(rows.modelCells(), modelInterior.rows().count());
        var across = new Stretch(
                field.spec().interior().columns().count(),
                modelInterior.columns().count());
        Span stored = layout.stored().columns();
        double[] modelRow = new double[across.modelCells() + 2];
        layout.stored().forEachRow((plane, row) -> {
            model.read(plane, down.of(row), 0, modelRow, modelRow.length);
            Span middle = across.middle().intersect(stored);
            if (middle.count() > 0) {
                fill(
                        start + layout.offset(plane, row, middle.first()),
                        middle.count(),
                        modelRow[across.of(middle.first())]);
            }
            for (Span end : across.ends()) {
                Span part = end.intersect(stored);
                if (part.count() > 0) {
                    MemorySegment.copy(
                            modelRow,
                            across.of(part.first()),
                            cells,
                            JAVA_DOUBLE,
                            start + layout.offset(plane, row, part.first()),
                            part.count());
                }
            }
        });
    }
}
