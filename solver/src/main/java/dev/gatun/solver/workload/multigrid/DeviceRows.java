package dev.gatun.solver.workload.multigrid;

import dev.gatun.mpi.Buffer;
import dev.gatun.solver.rank.grid.DeviceSpace;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * The SparseRows of sparse_rows.h.
 *
 * @param entries each row's first, and its end
 * @param taken the length of the columns and the values, gaps included
 */
record DeviceRows(int rows, int taken, Buffer entries, Buffer columns, Buffer values) {
    static DeviceRows allocate(DeviceSpace space, int rows, Buffer entries, int taken) {
        return new DeviceRows(rows, taken, entries, space.ints(taken), space.doubles(taken));
    }

    Stream<Buffer> buffers() {
        return Stream.of(entries, columns, values);
    }

    MemorySegment struct() {
        return DeviceStructs.pointers(entries, columns, values);
    }

    SparseRows read(DeviceSpace space) {
        int[] ends = space.readInts(entries, 2 * rows);
        int[] allColumns = space.readInts(columns, taken);
        double[] allValues = new double[taken];
        space.read(values, 0, MemorySegment.ofArray(allValues));
        return new RowBuilder().build(0, rows, (row, into) -> {
            for (int at = ends[2 * row]; at < ends[2 * row + 1]; at++) {
                into.set(allColumns[at], allValues[at]);
            }
        });
    }

    /** A copy, with more rows below. */
    DeviceRows with(DeviceSpace space, SparseRows more) {
        int allRows = rows + more.rows();
        var all = allocate(space, allRows, space.ints(2L * allRows), Math.addExact(taken, more.entries()));
        int[] ends = new int[2 * more.rows()];
        for (int row = 0; row < more.rows(); row++) {
            ends[2 * row] = taken + more.start(row);
            ends[2 * row + 1] = taken + more.end(row);
        }
        join(space, entries, 2L * Integer.BYTES * rows, MemorySegment.ofArray(ends), all.entries);
        join(
                space,
                columns,
                (long) Integer.BYTES * taken,
                MemorySegment.ofArray(Arrays.copyOf(more.columns(), more.entries())),
                all.columns);
        join(
                space,
                values,
                (long) Double.BYTES * taken,
                MemorySegment.ofArray(Arrays.copyOf(more.values(), more.entries())),
                all.values);
        return all;
    }

    private static void join(DeviceSpace space, Buffer first, long bytes, MemorySegment rest, Buffer to) {
        space.stream().copy(first.whole(), to.slice(0, first.byteSize()));
        space.write(rest, to, bytes);
    }
}
