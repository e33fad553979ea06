package dev.gatun.solver.halo;

import dev.gatun.mpi.Communicator;
import dev.gatun.mpi.Request;
import java.util.List;
import java.util.stream.Stream;

/** The MPI messages of one exchange, prepared once. */
final class Messages implements AutoCloseable {
    private static final int TAG = 1;

    private final Request[] requests;

    Messages(Communicator world, List<Side> sides) {
        // Receives first, so that a message finds its place ready.
        requests = Stream.concat(
                        sides.stream().map(side -> world.prepareReceive(side.incoming(), side.peer(), TAG)),
                        sides.stream().map(side -> world.prepareSend(side.outgoing(), side.peer(), TAG)))
                .toArray(Request[]::new);
    }

    void start() {
        for (Request request : requests) {
            request.start();
        }
    }

    boolean test() {
        for (Request request : requests) {
            if (!request.test()) {
                return false;
            }
        }
        return true;
    }

    void await() {
        for (Request request : requests) {
            request.await();
        }
    }

    @Override
    public void close() {
        for (Request request : requests) {
            request.close();
        }
    }
}
