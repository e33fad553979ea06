package example;

import dev.gatun.mpi.Communicator;
import dev.gatun.mpi.Mpi;
import dev.gatun.mpi.Op;
import dev.gatun.mpi.Target;
import dev.gatun.mpi.Window;

/** Sums squares. Every rank, 0 too, takes its next number from a counter in rank 0's memory. */
public final class SharedCounter {
    private static final int TASKS = 100;

    private SharedCounter() {}

    public static void main(String[] args) {
        Mpi mpi = Mpi.init();
        Communicator world = mpi.world();
        long taken = 0;
        long squares = 0;
        Window window = world.allocateWindow(world.rank() == 0 ? Long.BYTES : 0);
        Target counter = Target.at(0, 0);
        window.lockAll();
        long task;
        while ((task = window.getAndAccumulateLong(1, counter, Op.SUM)) < TASKS) {
            taken++;
            squares += task * task;
        }
        window.unlockAll();
        window.close();
        taken = world.allReduceLong(taken, Op.SUM);
        squares = world.allReduceLong(squares, Op.SUM);
        if (world.rank() == 0) {
            System.out.println(taken + " numbers taken, whose squares sum to " + squares);
        }
        mpi.finish();
    }
}
