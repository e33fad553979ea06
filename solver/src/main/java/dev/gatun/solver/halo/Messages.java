package dev.gatun.solver.halo;

import dev.gatun.mpi.PersistentRequest;
import dev.gatun.solver.Waits;
import java.util.List;
import java.util.Optional;

/** The messages of one exchange, prepared once. */
final class Messages implements AutoCloseable {
    private final Waits waits;
    private final PersistentRequest[] requests;
    private final Waits.Call[] calls;

    Messages(Carrier carrier, List<Side> sides, Waits waits) {
        this.waits = waits;
        int count = sides.size();
        requests = new PersistentRequest[2 * count];
        calls = new Waits.Call[2 * count];
        for (int i = 0; i < count; i++) {
            Side side = sides.get(i);
            // Receives first, so that a message finds its place ready.
            requests[i] = carrier.prepareReceive(side.incoming(), side.peer());
            requests[count + i] = carrier.prepareSend(side.outgoing(), side.peer());
            calls[i] = new Waits.Call(carrier.waitCall() + " (halo exchange)", Optional.of(side.peer()));
            calls[count + i] = calls[i];
        }
    }

    void start() {
        for (PersistentRequest request : requests) {
            request.start();
        }
    }

    boolean test() {
        for (PersistentRequest request : requests) {
            if (!request.test()) {
                return false;
            }
        }
        return true;
    }

    /** Sends first: a small one is done at once, so that costs nothing while the answer is on its way. */
    void await() {
        for (int i = requests.length - 1; i >= 0; i--) {
            waits.enter(calls[i]);
            requests[i].await();
        }
        waits.leave();
    }

    @Override
    public void close() {
        for (PersistentRequest request : requests) {
            request.close();
        }
    }
}
