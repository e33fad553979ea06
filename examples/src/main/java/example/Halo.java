package example;

import dev.gatun.mpi.CartesianCommunicator;
import dev.gatun.mpi.Data;
import dev.gatun.mpi.Datatype;
import dev.gatun.mpi.HostBuffer;
import dev.gatun.mpi.Mpi;
import dev.gatun.mpi.Request;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Each rank has a tile of its own number, with a rim of -1 that its four neighbours fill in. Rows wrap around. */
public final class Halo {
    private static final int N = 3;
    private static final int WIDTH = N + 2;

    private Halo() {}

    public static void main(String[] args) {
        Mpi mpi = Mpi.init();
        try (CartesianCommunicator grid = mpi.world().cartesian(new int[] {0, 0}, new boolean[] {false, true});
                HostBuffer tile = HostBuffer.allocate(at(WIDTH, 0))) {
            tile.segment().fill((byte) -1);
            for (int cell = 0; cell < N * N; cell++) {
                tile.segment().set(ValueLayout.JAVA_INT, at(1 + cell / N, 1 + cell % N), grid.rank());
            }

            Datatype row = Datatype.INT.vector(1, N, N);
            Datatype column = Datatype.INT.vector(N, 1, WIDTH);
            List<Request> requests = new ArrayList<>();
            for (int way : new int[] {-1, 1}) {
                int out = way < 0 ? 1 : N;
                int in = way < 0 ? N + 1 : 0;
                var rows = grid.shift(0, way);
                var columns = grid.shift(1, way);
                requests.add(grid.startSendReceive(
                        tile.slice(at(out, 1), 1, row),
                        rows.destination(),
                        out,
                        tile.slice(at(in, 1), 1, row),
                        rows.source(),
                        out));
                requests.add(grid.startSendReceive(
                        tile.slice(at(1, out), 1, column),
                        columns.destination(),
                        N + out,
                        tile.slice(at(1, in), 1, column),
                        columns.source(),
                        N + out));
            }
            Request.awaitAll(requests);

            int[] tiles = new int[grid.size() * WIDTH * WIDTH];
            grid.gather(tile.as(Datatype.INT), Data.of(tiles), 0);
            for (int i = 0; grid.rank() == 0 && i < WIDTH; i++) {
                System.out.println(Arrays.toString(Arrays.copyOfRange(tiles, i * WIDTH, (i + 1) * WIDTH)));
            }
        }
        mpi.finish();
    }

    private static long at(int row, int column) {
        return ((long) row * WIDTH + column) * Integer.BYTES;
    }
}
