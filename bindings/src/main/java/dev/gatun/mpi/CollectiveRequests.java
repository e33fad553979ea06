package dev.gatun.mpi;

import dev.gatun.generated.calls.MpiCalls.Form;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Communicator}'s collectives as requests: see {@link Communicator#nonBlocking} and
 * {@link Communicator#persistent}. Each takes what the blocking one takes, but its data must be a {@link Slice},
 * {@link Data#IN_PLACE} or {@link Data#NONE}.
 *
 * <p>All ranks must use the same form of a collective. The communicator cannot be closed while a request is pending or,
 * if persistent, open. Such a request cannot be cancelled, and has no status.
 *
 * @param <R> the kind of request
 */
public sealed class CollectiveRequests<R extends Request> permits NeighbourRequests {
    final Form form;
    private final Class<R> kind;
    private final Collectives collectives;
    private final Reductions reductions;

    CollectiveRequests(CommHandle comm, Class<R> kind) {
        this.kind = kind;
        form = kind == PersistentRequest.class ? Form.PERSISTENT : Form.NON_BLOCKING;
        collectives = new Collectives(comm);
        reductions = new Reductions(comm);
    }

    final R made(@Nullable MpiRequest request) {
        return kind.cast(Objects.requireNonNull(request));
    }

    /** See {@link Communicator#barrier}. */
    public final R barrier() {
        return made(collectives.barrier(form));
    }

    /** See {@link Communicator#broadcast}. */
    public final R broadcast(Data data, int root) {
        return made(collectives.broadcast(form, data, root));
    }

    /** See {@link Communicator#reduce(Data, Data, Operation, int)}. */
    public final R reduce(Data from, Data to, Operation op, int root) {
        return made(reductions.reduce(form, from, to, op, root));
    }

    /** See {@link Communicator#allReduce(Data, Data, Operation)}. */
    public final R allReduce(Data from, Slice to, Operation op) {
        return made(reductions.combine(Reductions.Kind.ALL, form, from, to, op));
    }

    /** See {@link Communicator#scan(Data, Data, Operation)}. */
    public final R scan(Data from, Slice to, Operation op) {
        return made(reductions.combine(Reductions.Kind.SCAN, form, from, to, op));
    }

    /** See {@link Communicator#exclusiveScan}. */
    public final R exclusiveScan(Data from, Slice to, Operation op) {
        return made(reductions.combine(Reductions.Kind.EXCLUSIVE_SCAN, form, from, to, op));
    }

    /** See {@link Communicator#reduceScatter(Data, Data, Operation)}. */
    public final R reduceScatter(Data from, Slice to, Operation op) {
        return made(reductions.reduceScatter(form, from, to, op));
    }

    /** See {@link Communicator#reduceScatter(Data, Parts, Data, Operation)}. */
    public final R reduceScatter(Data from, Parts fromParts, Slice to, Operation op) {
        return made(reductions.reduceScatter(form, from, fromParts, to, op));
    }

    /** See {@link Communicator#gather(Data, Data, int)}. */
    public final R gather(Data from, Data to, int root) {
        return made(collectives.gather(form, from, to, root));
    }

    /** See {@link Communicator#gather(Data, Data, Parts, int)}. */
    public final R gather(Data from, Data to, Parts toParts, int root) {
        return made(collectives.gather(form, from, to, toParts, root));
    }

    /** See {@link Communicator#scatter(Data, Data, int)}. */
    public final R scatter(Data from, Data to, int root) {
        return made(collectives.scatter(form, from, to, root));
    }

    /** See {@link Communicator#scatter(Data, Parts, Data, int)}. */
    public final R scatter(Data from, Parts fromParts, Data to, int root) {
        return made(collectives.scatter(form, from, fromParts, to, root));
    }

    /** See {@link Communicator#allGather(Data, Data)}. */
    public final R allGather(Data from, Slice to) {
        return made(collectives.allGather(form, from, to));
    }

    /** See {@link Communicator#allGather(Data, Data, Parts)}. */
    public final R allGather(Data from, Slice to, Parts toParts) {
        return made(collectives.allGather(form, from, to, toParts));
    }

    /** See {@link Communicator#allToAll(Data, Data)}. */
    public final R allToAll(Data from, Slice to) {
        return made(collectives.allToAll(form, from, to));
    }

    /** See {@link Communicator#allToAll(Data, Parts, Data, Parts)}. */
    public final R allToAll(Data from, Parts fromParts, Slice to, Parts toParts) {
        return made(collectives.allToAll(form, from, fromParts, to, toParts));
    }

    /** See {@link Communicator#allToAll(List, List)}. */
    public final R allToAll(List<Slice> from, List<Slice> to) {
        return made(collectives.allToAll(form, from, to));
    }
}
