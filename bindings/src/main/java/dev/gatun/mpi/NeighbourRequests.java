package dev.gatun.mpi;

import java.util.List;

/**
 * A {@link TopologyCommunicator}'s collectives as requests.
 *
 * @param <R> the kind of request
 */
public final class NeighbourRequests<R extends Request> extends CollectiveRequests<R> {
    private final NeighbourCollectives neighbours;

    NeighbourRequests(CommHandle comm, NeighbourCollectives neighbours, Class<R> kind) {
        super(comm, kind);
        this.neighbours = neighbours;
    }

    /** See {@link TopologyCommunicator#neighbourAllGather(Data, Data)}. */
    public R neighbourAllGather(Data from, Data to) {
        return made(neighbours.allGather(form, from, to));
    }

    /** See {@link TopologyCommunicator#neighbourAllGather(Data, Data, Parts)}. */
    public R neighbourAllGather(Data from, Data to, Parts toParts) {
        return made(neighbours.allGather(form, from, to, toParts));
    }

    /** See {@link TopologyCommunicator#neighbourAllToAll(Data, Data)}. */
    public R neighbourAllToAll(Data from, Data to) {
        return made(neighbours.allToAll(form, from, to));
    }

    /** See {@link TopologyCommunicator#neighbourAllToAll(Data, Parts, Data, Parts)}. */
    public R neighbourAllToAll(Data from, Parts fromParts, Data to, Parts toParts) {
        return made(neighbours.allToAll(form, from, fromParts, to, toParts));
    }

    /** See {@link TopologyCommunicator#neighbourAllToAll(List, List)}. */
    public R neighbourAllToAll(List<Slice> from, List<Slice> to) {
        return made(neighbours.allToAll(form, from, to));
    }
}
