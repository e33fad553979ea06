package example;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.gatun.mpi.CartesianCommunicator;
import dev.gatun.mpi.Data;
import dev.gatun.mpi.Datatype;
import dev.gatun.mpi.HostBuffer;
import dev.gatun.mpi.Mpi;
import dev.gatun.mpi.MpiFile;
import dev.gatun.mpi.Op;
import dev.gatun.mpi.PersistentRequest;
import dev.gatun.mpi.Slice;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * Heat spreads from three sources over a plate with cold edges: the stencil of the Advanced MPI tutorial. Halfway, the
 * ranks save the plate in the file that is named, and go on from it on another grid. The result is checked against a
 * serial run.
 */
public final class Heat {
    private static final int N = 24;
    private static final int STEPS = 40;
    private static final int[][] SOURCES = {{N / 2, N / 2}, {N / 3, N / 3}, {N * 4 / 5, N * 8 / 9}};

    private Heat() {}

    public static void main(String[] args) {
        if (args.length != 1) {
            throw new IllegalArgumentException("name the checkpoint file to write");
        }
        Mpi mpi = Mpi.init();
        double[] plate = new double[N * N];
        try (CartesianCommunicator square = mpi.world().cartesian(new int[] {0, 0}, new boolean[2]);
                CartesianCommunicator strips = mpi.world().cartesian(new int[] {1, 0}, new boolean[2])) {
            MpiFile file = mpi.world().openFile(Path.of(args[0]), CREATE, READ, WRITE, TRUNCATE_EXISTING);
            advance(square, file, false);
            advance(strips, file, true);
            file.setView(0, Datatype.DOUBLE, Datatype.DOUBLE);
            file.readAll(Data.of(plate));
            file.close();
        }
        // Each cell's arithmetic is in the same order, so the bits must agree.
        if (mpi.world().allReduceLong(Arrays.equals(plate, serial()) ? 0 : 1, Op.SUM) != 0) {
            throw new IllegalStateException("the plate differs from the serial run's");
        }
        if (mpi.world().rank() == 0) {
            System.out.println("heat " + Math.round(Arrays.stream(plate).sum()) + " after " + STEPS
                    + " steps, as in the serial run");
        }
        mpi.finish();
    }

    /** Runs half of the steps, from a cold plate or from the file, and saves the plate. */
    private static void advance(CartesianCommunicator grid, MpiFile file, boolean resume) {
        int[] ranks = grid.dimensions();
        int[] place = grid.coordinates();
        int top = N * place[0] / ranks[0];
        int left = N * place[1] / ranks[1];
        int rows = N * (place[0] + 1) / ranks[0] - top;
        int columns = N * (place[1] + 1) / ranks[1] - left;
        int width = columns + 2;
        Datatype row = Datatype.DOUBLE.contiguous(columns);
        Datatype column = Datatype.DOUBLE.vector(rows, 1, width);
        int[] part = {rows, columns};
        file.setView(0, Datatype.DOUBLE, Datatype.DOUBLE.subarray(new int[] {N, N}, part, new int[] {top, left}));

        try (HostBuffer tile = HostBuffer.allocate((rows + 2L) * width * Double.BYTES)) {
            Slice inside = at(tile, width + 1, Datatype.DOUBLE.vector(rows, columns, width));
            if (resume) {
                file.readAtAll(0, inside);
            }
            // A grid's neighbours are in the order above, below, left, right.
            List<Slice> edges = List.of(
                    at(tile, width + 1, row),
                    at(tile, rows * width + 1, row),
                    at(tile, width + 1, column),
                    at(tile, width + columns, column));
            List<Slice> rim = List.of(
                    at(tile, 1, row),
                    at(tile, (rows + 1) * width + 1, row),
                    at(tile, width, column),
                    at(tile, width + columns + 1, column));
            try (PersistentRequest exchange = grid.persistent().neighbourAllToAll(edges, rim)) {
                for (int step = 0; step < STEPS / 2; step++) {
                    exchange.start();
                    exchange.await();
                    double[] old = tile.segment().toArray(JAVA_DOUBLE);
                    for (int cell = 0; cell < rows * columns; cell++) {
                        int y = cell / columns;
                        int x = cell % columns;
                        int i = (y + 1) * width + x + 1;
                        double around = old[i - width] + old[i + width] + old[i - 1] + old[i + 1];
                        tile.segment().setAtIndex(JAVA_DOUBLE, i, old[i] / 2 + around / 8 + source(top + y, left + x));
                    }
                }
            }
            file.writeAtAll(0, inside);
        }
        // Other ranks read these cells next.
        file.sync();
        grid.barrier();
        file.sync();
    }

    private static Slice at(HostBuffer tile, int cell, Datatype type) {
        return tile.slice((long) cell * Double.BYTES, 1, type);
    }

    private static int source(int y, int x) {
        return Arrays.stream(SOURCES).anyMatch(place -> place[0] == y && place[1] == x) ? 100 : 0;
    }

    private static double[] serial() {
        double[][] now = new double[N + 2][N + 2];
        for (int step = 0; step < STEPS; step++) {
            double[][] next = new double[N + 2][N + 2];
            for (int y = 1; y <= N; y++) {
                for (int x = 1; x <= N; x++) {
                    double around = now[y - 1][x] + now[y + 1][x] + now[y][x - 1] + now[y][x + 1];
                    next[y][x] = now[y][x] / 2 + around / 8 + source(y - 1, x - 1);
                }
            }
            now = next;
        }
        return Arrays.stream(now, 1, N + 1)
                .flatMapToDouble(row -> Arrays.stream(row, 1, N + 1))
                .toArray();
    }
}
