package dev.gatun.mpi;

import dev.gatun.ucx.Ucx;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Keeps MPICH before 4.2 from hanging in MPI_Finalize over UCX's TCP. There a rank waits until each peer that it has sent
 * to acknowledges, and then enters a PMI barrier, where it acknowledges nothing more. So none may get that far before all
 * have asked it: each must owe every other an answer, and none may answer from an earlier call.
 */
final class Farewell {
    private static final int TAG = 32_767;
    private static final Duration TIME_TO_LEAVE_MPI = Duration.ofMillis(250);

    private Farewell() {}

    static void prepare(Mpi mpi) {
        Communicator world = mpi.world();
        if (world.size() == 1 || !mpi.libraryVersion().matches("(?s)MPICH Version:\\s*(3|4\\.[01])\\D.*ch4:ucx.*")) {
            return;
        }
        if (Arrays.stream(world.allGather(mayUseTcp() ? 1 : 0)).sum() == 0) {
            return;
        }
        for (int distance = 1; distance < world.size(); distance++) {
            try (HostBuffer nothing = HostBuffer.allocate(0);
                    Request send = world.prepareSend(nothing.whole(), (world.rank() + distance) % world.size(), TAG);
                    Request receive = world.prepareReceive(
                            nothing.whole(), Math.floorMod(world.rank() - distance, world.size()), TAG)) {
                receive.start();
                send.start();
                send.await();
                receive.await();
            }
        }
        world.barrier();
        long end = System.nanoTime() + TIME_TO_LEAVE_MPI.toNanos();
        while (end - System.nanoTime() > 0) {
            LockSupport.parkNanos(end - System.nanoTime());
        }
    }

    private static boolean mayUseTcp() {
        List<String> lanes = Ucx.loaded().stream()
                .flatMap(ucx -> ucx.otherContexts().stream())
                .flatMap(context -> context.endpoints().stream())
                .flatMap(endpoint -> endpoint.lanes().stream())
                .toList();
        return lanes.isEmpty() || lanes.stream().anyMatch(lane -> lane.startsWith("tcp"));
    }
}
