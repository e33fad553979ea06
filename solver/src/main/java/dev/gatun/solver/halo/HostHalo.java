package dev.gatun.solver.halo;

import dev.gatun.mpi.Buffer;
import dev.gatun.mpi.Communicator;
import dev.gatun.solver.problem.Block;
import java.util.List;

/** MPI sends straight from and into a field in host memory. */
public final class HostHalo implements Halo {
    private final Messages[] byCopy;
    private Messages active;

    public HostHalo(Communicator world, Block block, List<? extends Buffer> copies) {
        byCopy = copies.stream()
                .map(copy -> new Messages(world, Side.of(block, copy, world.rank())))
                .toArray(Messages[]::new);
        active = byCopy[0];
    }

    @Override
    public void start(int copy) {
        active = byCopy[copy];
        active.start();
    }

    @Override
    public boolean poll() {
        return active.test();
    }

    @Override
    public void finish() {
        active.await();
    }

    @Override
    public void close() {
        for (Messages messages : byCopy) {
            messages.close();
        }
    }
}
