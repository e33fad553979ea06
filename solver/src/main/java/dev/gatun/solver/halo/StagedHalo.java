package dev.gatun.solver.halo;

import dev.gatun.cuda.Context;
import dev.gatun.cuda.PinnedBuffer;
import dev.gatun.cuda.Stream;
import dev.gatun.mpi.Buffer;
import dev.gatun.mpi.Communicator;
import dev.gatun.solver.problem.Block;
import java.util.ArrayList;
import java.util.List;

/** GPU rows travel through pinned host memory, which every MPI can send. */
public final class StagedHalo implements Halo {
    private enum Phase {
        LEAVING_GPU,
        TRAVELLING,
        DONE
    }

    private final Stream stream;
    private final List<List<Side>> deviceSides;
    private final PinnedBuffer staging;
    private final List<Side> hostSides = new ArrayList<>();
    private final Messages messages;
    private Phase phase = Phase.DONE;
    private int copy;

    /** Copies are queued on {@code stream}, behind the edges. */
    public StagedHalo(Communicator world, Block block, List<? extends Buffer> copies, Context context, Stream stream) {
        this.stream = stream;
        deviceSides = copies.stream()
                .map(field -> Side.of(block, field, world.rank()))
                .toList();
        long bytes = block.bytes(block.depth());
        staging = context.allocatePinned(4 * bytes);
        for (Side side : deviceSides.getFirst()) {
            long at = 2 * bytes * hostSides.size();
            hostSides.add(new Side(side.peer(), staging.slice(at, bytes), staging.slice(at + bytes, bytes)));
        }
        messages = new Messages(world, hostSides);
    }

    @Override
    public void start(int copy) {
        this.copy = copy;
        for (int i = 0; i < hostSides.size(); i++) {
            stream.copy(
                    deviceSides.get(copy).get(i).outgoing(), hostSides.get(i).outgoing());
        }
        phase = Phase.LEAVING_GPU;
    }

    @Override
    public boolean poll() {
        // Receiving waits for the stream too: the last exchange's rows may still be on their way to the GPU.
        if (phase == Phase.LEAVING_GPU && stream.isIdle()) {
            messages.start();
            phase = Phase.TRAVELLING;
        }
        if (phase == Phase.TRAVELLING && messages.test()) {
            for (int i = 0; i < hostSides.size(); i++) {
                stream.copy(
                        hostSides.get(i).incoming(),
                        deviceSides.get(copy).get(i).incoming());
            }
            phase = Phase.DONE;
        }
        return phase == Phase.DONE;
    }

    @Override
    public void finish() {
        while (!poll()) {
            if (phase == Phase.LEAVING_GPU) {
                stream.await();
            } else {
                messages.await();
            }
        }
    }

    @Override
    public void close() {
        stream.await();
        messages.close();
        staging.close();
    }
}
