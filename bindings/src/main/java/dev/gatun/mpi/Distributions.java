package dev.gatun.mpi;

import static dev.gatun.mpi.Frame.count;
import static dev.gatun.mpi.Frame.isInPlace;

import java.lang.foreign.MemorySegment;

/** Collectives that move items about. {@link Communicator} says what each does. */
final class Distributions {
    private final Channel channel;
    private final MpiCalls calls;
    private final long comm;

    Distributions(Channel channel) {
        this.channel = channel;
        calls = channel.mpi.calls;
        comm = channel.handle;
    }

    void barrier() {
        try (Frame frame = channel.enter()) {
            frame.done("MPI_Barrier", calls.barrier(comm));
        }
    }

    void broadcast(Data data, int root) {
        try (Frame frame = channel.enter()) {
            frame.done(
                    "MPI_Bcast",
                    calls.bcast(
                            isRoot(root) ? frame.reads(data) : frame.writes(data),
                            count(data.count()),
                            frame.type(data),
                            root,
                            comm));
        }
    }

    void gather(Data from, Data to, int root) {
        try (Frame frame = channel.enter()) {
            Data all = isRoot(root) ? to : Data.NONE;
            MemorySegment sent = isRoot(root) ? frame.readsUnlessInPlace(from) : frame.reads(from);
            int each = isRoot(root) ? share(all, from) : 0;
            frame.done(
                    "MPI_Gather",
                    calls.gather(
                            sent,
                            count(from.count()),
                            frame.type(from),
                            apart(frame, from, sent, all),
                            each,
                            frame.type(all),
                            root,
                            comm));
        }
    }

    void gather(Data from, Data to, Parts parts, int root) {
        try (Frame frame = channel.enter()) {
            Data all = isRoot(root) ? checked(to, parts, true, from) : Data.NONE;
            MemorySegment sent = isRoot(root) ? frame.readsUnlessInPlace(from) : frame.reads(from);
            frame.done(
                    "MPI_Gatherv",
                    calls.gatherv(
                            sent,
                            count(from.count()),
                            frame.type(from),
                            apart(frame, from, sent, Parts.NONE, all, parts),
                            frame.ints(parts.counts),
                            frame.ints(parts.offsets),
                            frame.type(all),
                            root,
                            comm));
        }
    }

    void scatter(Data from, Data to, int root) {
        try (Frame frame = channel.enter()) {
            Data all = isRoot(root) ? from : Data.NONE;
            MemorySegment sent = frame.reads(all);
            int each = isRoot(root) ? share(all, to) : 0;
            frame.done(
                    "MPI_Scatter",
                    calls.scatter(
                            sent,
                            each,
                            frame.type(all),
                            keeps(to, root) ? channel.mpi.constants.inPlace : apart(frame, all, sent, to),
                            count(to.count()),
                            frame.type(to),
                            root,
                            comm));
        }
    }

    void scatter(Data from, Parts parts, Data to, int root) {
        try (Frame frame = channel.enter()) {
            Data all = isRoot(root) ? checked(from, parts, false, to) : Data.NONE;
            MemorySegment sent = frame.reads(all);
            frame.done(
                    "MPI_Scatterv",
                    calls.scatterv(
                            sent,
                            frame.ints(parts.counts),
                            frame.ints(parts.offsets),
                            frame.type(all),
                            keeps(to, root)
                                    ? channel.mpi.constants.inPlace
                                    : apart(frame, all, sent, parts, to, Parts.NONE),
                            count(to.count()),
                            frame.type(to),
                            root,
                            comm));
        }
    }

    void allGather(Data from, Data to) {
        try (Frame frame = channel.enter()) {
            MemorySegment sent = frame.readsUnlessInPlace(from);
            frame.done(
                    "MPI_Allgather",
                    calls.allgather(
                            sent,
                            count(from.count()),
                            frame.type(from),
                            apart(frame, from, sent, to),
                            share(to, from),
                            frame.type(to),
                            comm));
        }
    }

    void allGather(Data from, Data to, Parts parts) {
        try (Frame frame = channel.enter()) {
            MemorySegment sent = frame.readsUnlessInPlace(from);
            frame.done(
                    "MPI_Allgatherv",
                    calls.allgatherv(
                            sent,
                            count(from.count()),
                            frame.type(from),
                            apart(frame, from, sent, Parts.NONE, checked(to, parts, true, from), parts),
                            frame.ints(parts.counts),
                            frame.ints(parts.offsets),
                            frame.type(to),
                            comm));
        }
    }

    void allToAll(Data from, Data to) {
        try (Frame frame = channel.enter()) {
            MemorySegment sent = frame.readsUnlessInPlace(from);
            int each = share(from, Data.IN_PLACE);
            frame.done(
                    "MPI_Alltoall",
                    calls.alltoall(
                            sent,
                            each,
                            frame.type(from),
                            apart(frame, from, sent, to),
                            share(to, isInPlace(from) ? from : from.range(0, each)),
                            frame.type(to),
                            comm));
        }
    }

    void allToAll(Data from, Parts fromParts, Data to, Parts toParts) {
        try (Frame frame = channel.enter()) {
            Data own = from;
            if (!isInPlace(from)) {
                fromParts.check(from, channel.size, false);
                own = from.range(0, fromParts.count(channel.rank));
            }
            // MPI ignores them in place, but some read them all the same.
            Parts sentParts = isInPlace(from) ? toParts : fromParts;
            MemorySegment sent = frame.readsUnlessInPlace(from);
            frame.done(
                    "MPI_Alltoallv",
                    calls.alltoallv(
                            sent,
                            frame.ints(sentParts.counts),
                            frame.ints(sentParts.offsets),
                            frame.type(from),
                            apart(frame, from, sent, fromParts, checked(to, toParts, true, own), toParts),
                            frame.ints(toParts.counts),
                            frame.ints(toParts.offsets),
                            frame.type(to),
                            comm));
        }
    }

    private boolean isRoot(int root) {
        return channel.member(root) == channel.rank;
    }

    private boolean keeps(Data to, int root) {
        return isRoot(root) && isInPlace(to);
    }

    private static MemorySegment apart(Frame frame, Data from, MemorySegment sent, Data to) {
        MemorySegment received = frame.writes(to);
        Frame.requireApart(from, sent, to, received);
        return received;
    }

    private static MemorySegment apart(
            Frame frame, Data from, MemorySegment sent, Parts fromParts, Data to, Parts toParts) {
        MemorySegment received = frame.writes(to, true);
        Frame.requireApart(from, sent, fromParts, to, received, toParts);
        return received;
    }

    /** The items of {@code all} that are each rank's. They must be as much as {@code own}. */
    private int share(Data all, Data own) {
        if (all.count() % channel.size != 0) {
            throw new IllegalArgumentException(
                    all.count() + " items cannot be shared evenly by " + channel.size + " ranks");
        }
        requireAlike(all.count() / channel.size, all.type(), own);
        return count(all.count() / channel.size);
    }

    private Data checked(Data all, Parts parts, boolean written, Data own) {
        parts.check(all, channel.size, written);
        requireAlike(parts.count(channel.rank), all.type(), own);
        return all;
    }

    private static void requireAlike(long items, Datatype type, Data own) {
        if (!isInPlace(own)
                && (items * type.size() != own.count() * own.type().size()
                        || (items > 0 && type.index != own.type().index))) {
            throw new IllegalArgumentException("this rank's share is " + items + " x " + type + " on one side, and "
                    + own.count() + " x " + own.type() + " on the other");
        }
    }
}
