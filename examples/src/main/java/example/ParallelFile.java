package example;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.gatun.mpi.Communicator;
import dev.gatun.mpi.Data;
import dev.gatun.mpi.Datatype;
import dev.gatun.mpi.Mpi;
import dev.gatun.mpi.MpiFile;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Each rank writes two columns of a row-major matrix into the file that is named. Rank 0 then reads its rows. */
public final class ParallelFile {
    private static final int ROWS = 3;
    private static final int COLUMNS_EACH = 2;

    private ParallelFile() {}

    public static void main(String[] args) {
        if (args.length != 1) {
            throw new IllegalArgumentException("name the file to write");
        }
        Path path = Path.of(args[0]);
        Mpi mpi = Mpi.init();
        Communicator world = mpi.world();
        int columns = COLUMNS_EACH * world.size();

        int[] mine = IntStream.range(0, ROWS * COLUMNS_EACH)
                .map(i -> 10 * world.rank() + i)
                .toArray();
        int[] matrix = {ROWS, columns};
        int[] part = {ROWS, COLUMNS_EACH};
        int[] corner = {0, COLUMNS_EACH * world.rank()};
        MpiFile file = world.openFile(path, CREATE, WRITE, TRUNCATE_EXISTING);
        file.setView(0, Datatype.INT, Datatype.INT.subarray(matrix, part, corner));
        file.writeAll(Data.of(mine));
        file.close();

        // Closing need not wait for the other ranks.
        world.barrier();
        if (world.rank() == 0) {
            MpiFile whole = mpi.self().openFile(path);
            int[] row = new int[columns];
            while (whole.read(Data.of(row)) == columns) {
                System.out.println(Arrays.toString(row));
            }
            whole.close();
        }
        mpi.finish();
    }
}
