package example;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.gatun.mpi.Communicator;
import dev.gatun.mpi.Datatype;
import dev.gatun.mpi.HostBuffer;
import dev.gatun.mpi.Mpi;
import dev.gatun.mpi.Op;
import dev.gatun.mpi.Target;
import dev.gatun.mpi.Window;
import java.lang.foreign.MemorySegment;

/**
 * Adds the transpose of A to B and 1 to A, several times, by one-sided calls: the transpose of the Parallel Research
 * Kernels. Each rank has a band of rows of both matrices. The result is checked against a formula.
 */
public final class Transpose {
    private static final int BAND = 24;
    private static final int ROUNDS = 5;

    private Transpose() {}

    public static void main(String[] args) {
        Mpi mpi = Mpi.init();
        Communicator world = mpi.world();
        int order = BAND * world.size();
        int cells = BAND * order;
        long wrong;
        try (HostBuffer a = HostBuffer.allocate((long) cells * Double.BYTES)) {
            Window b = world.allocateWindow(a.byteSize());
            MemorySegment mine = a.segment();
            for (int i = 0; i < cells; i++) {
                mine.setAtIndex(JAVA_DOUBLE, i, (double) world.rank() * cells + i);
            }
            for (int round = 0; round < ROUNDS; round++) {
                addTranspose(world, a, b, order);
                for (int i = 0; i < cells; i++) {
                    mine.setAtIndex(JAVA_DOUBLE, i, mine.getAtIndex(JAVA_DOUBLE, i) + 1);
                }
            }
            wrong = world.allReduceLong(countWrong(b.segment(), BAND * world.rank(), order), Op.SUM);
            b.close();
        }
        if (wrong != 0) {
            throw new IllegalStateException(wrong + " elements of B are wrong");
        }
        if (world.rank() == 0) {
            System.out.println("order " + order + ", " + ROUNDS + " transposes: every element is right");
        }
        mpi.finish();
    }

    private static void addTranspose(Communicator world, HostBuffer a, Window b, int order) {
        int corner = BAND * world.rank();
        MemorySegment own = b.segment();
        for (long row = 0; row < BAND; row++) {
            for (long column = 0; column < BAND; column++) {
                double added = a.segment().getAtIndex(JAVA_DOUBLE, column * order + corner + row);
                long cell = row * order + corner + column;
                own.setAtIndex(JAVA_DOUBLE, cell, own.getAtIndex(JAVA_DOUBLE, cell) + added);
            }
        }

        // The other blocks are read by rows and written by columns, so MPI transposes them and nothing is packed here.
        Datatype byRows = Datatype.DOUBLE.vector(BAND, BAND, order);
        Datatype column = Datatype.DOUBLE.vector(BAND, 1, order).resized(Double.BYTES);
        b.fence();
        for (int phase = 1; phase < world.size(); phase++) {
            // Each rank begins with another target, so that none has all origins at once.
            int rank = (world.rank() + phase) % world.size();
            Target target = Target.at(rank, block(world.rank()), BAND, column);
            b.accumulate(a.slice(block(rank), 1, byRows), target, Op.SUM);
        }
        b.fence();
    }

    private static long block(int index) {
        return (long) index * BAND * Double.BYTES;
    }

    private static long countWrong(MemorySegment b, int firstRow, int order) {
        long wrong = 0;
        for (int row = 0; row < BAND; row++) {
            for (int column = 0; column < order; column++) {
                // Whole numbers of this size add exactly.
                double first = (double) column * order + firstRow + row;
                double expected = ROUNDS * first + ROUNDS * (ROUNDS - 1) / 2.0;
                if (b.getAtIndex(JAVA_DOUBLE, (long) row * order + column) != expected) {
                    wrong++;
                }
            }
        }
        return wrong;
    }
}
