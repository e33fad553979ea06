package dev.gatun.solver.problem;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;

/** Reads some rows of a stored field as doubles, a band at a time, and no others. */
public final class RowReader implements AutoCloseable {
    private static final long BAND_BYTES = 1 << 20;

    /** In Fortran's order a band takes a read for each column, so it had better be tall. */
    private static final long COLUMN_BAND_BYTES = 32 << 20;

    private final FileChannel channel;
    private final StoredField field;
    private final Rows wanted;
    private final int width;
    private final int cellBytes;
    private final int bandRows;
    private final Arena arena = Arena.ofConfined();
    private final MemorySegment memory;
    private final ByteBuffer bytes;
    private Rows band = new Rows(0, 0);

    /** Rows count from the ring. */
    public RowReader(FileChannel channel, StoredField field, Rows wanted) {
        this.channel = channel;
        this.field = field;
        this.wanted = wanted;
        width = field.grid().columns() + 2;
        cellBytes = field.type().bytes();
        bandRows =
                Math.clamp((field.byColumns() ? COLUMN_BAND_BYTES : BAND_BYTES) / cellBytes / width, 1, wanted.count());
        memory = arena.allocate((long) bandRows * width * cellBytes, Long.BYTES);
        bytes = memory.asByteBuffer().order(field.bigEndian() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    }

    public void read(int row, MemorySegment cells) {
        if (row < band.first() || row >= band.end()) {
            load(new Rows(row, Math.min(row + bandRows, wanted.end())));
        }
        int first = (row - band.first()) * (field.byColumns() ? 1 : width) * cellBytes;
        int stride = (field.byColumns() ? band.count() : 1) * cellBytes;
        if (field.type() == CellType.F8 && stride == Double.BYTES) {
            MemorySegment.copy(memory, JAVA_DOUBLE.withOrder(bytes.order()), first, cells, JAVA_DOUBLE, 0, width);
            return;
        }
        for (int j = 0; j < width; j++) {
            cells.setAtIndex(JAVA_DOUBLE, j, field.type().read(bytes, first + j * stride));
        }
    }

    private void load(Rows rows) {
        band = rows;
        if (!field.byColumns()) {
            fill(0, rows.count() * width, (long) rows.first() * width);
            return;
        }
        for (int j = 0; j < width; j++) {
            fill(j * rows.count(), rows.count(), j * (field.grid().rows() + 2L) + rows.first());
        }
    }

    private void fill(int at, int count, long fromCell) {
        ByteBuffer part = bytes.slice(at * cellBytes, count * cellBytes);
        try {
            while (part.hasRemaining()) {
                if (channel.read(part, field.offset() + fromCell * cellBytes + part.position()) < 0) {
                    throw new EOFException("it is truncated");
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        arena.close();
    }
}
