package dev.gatun.mpi;

import dev.gatun.generated.calls.MpiCalls.Form;
import java.util.List;

/**
 * Ranks that know their neighbours, and have collectives among those alone. Shares are in the order of {@link #sources}
 * and {@link #destinations}. That of a {@link #NO_RANK} has its place, and is neither sent nor written. None of these
 * collectives takes {@link Data#IN_PLACE}.
 */
public abstract sealed class TopologyCommunicator extends Communicator
        permits CartesianCommunicator, GraphCommunicator {
    private final NeighbourCollectives neighbours;

    TopologyCommunicator(CommHandle comm, NeighbourCollectives neighbours) {
        super(comm, true);
        this.neighbours = neighbours;
    }

    /** The ranks that this one receives from. */
    public abstract int[] sources();

    /** The ranks that it sends to. */
    public abstract int[] destinations();

    /** Sends {@code from} to every destination, and lines the sources' up in {@code to}. */
    public final void neighbourAllGather(Data from, Data to) {
        neighbours.allGather(Form.BLOCKING, from, to);
    }

    /** As {@link #neighbourAllGather(Data, Data)}, with shares that differ. */
    public final void neighbourAllGather(Data from, Data to, Parts toParts) {
        neighbours.allGather(Form.BLOCKING, from, to, toParts);
    }

    /** Sends each destination its share of {@code from}, and lines what the sources send up in {@code to}. */
    public final void neighbourAllToAll(Data from, Data to) {
        neighbours.allToAll(Form.BLOCKING, from, to);
    }

    /** As {@link #neighbourAllToAll(Data, Data)}, with shares that differ. */
    public final void neighbourAllToAll(Data from, Parts fromParts, Data to, Parts toParts) {
        neighbours.allToAll(Form.BLOCKING, from, fromParts, to, toParts);
    }

    /**
     * As {@link #neighbourAllToAll(Data, Data)}, with a slice of its own type for each neighbour:
     * {@code MPI_Neighbor_alltoallw}. The slices of a list must lie in one buffer, which may be that of the other list.
     */
    public final void neighbourAllToAll(List<Slice> from, List<Slice> to) {
        neighbours.allToAll(Form.BLOCKING, from, to);
    }

    @Override
    public final NeighbourRequests<Request> nonBlocking() {
        return new NeighbourRequests<>(comm, neighbours, Request.class);
    }

    @Override
    public final NeighbourRequests<PersistentRequest> persistent() {
        return new NeighbourRequests<>(comm, neighbours, PersistentRequest.class);
    }
}
