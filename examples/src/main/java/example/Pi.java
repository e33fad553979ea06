package example;

import dev.gatun.mpi.Communicator;
import dev.gatun.mpi.Mpi;
import dev.gatun.mpi.Op;

/** Integrates 4 / (1 + x^2) from 0 to 1, each rank taking every size-th strip. */
public final class Pi {
    private static final int STRIPS = 1_000_000;

    private Pi() {}

    public static void main(String[] args) {
        Mpi mpi = Mpi.init();
        Communicator world = mpi.world();
        double mine = 0;
        for (int strip = world.rank(); strip < STRIPS; strip += world.size()) {
            double x = (strip + 0.5) / STRIPS;
            mine += 4 / (1 + x * x) / STRIPS;
        }
        double pi = world.allReduceDouble(mine, Op.SUM);
        if (world.rank() == 0) {
            System.out.println("pi is about " + pi + ", by " + world.size() + " ranks");
        }
        mpi.finish();
    }
}
