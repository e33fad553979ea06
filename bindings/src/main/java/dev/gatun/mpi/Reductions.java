package dev.gatun.mpi;

import static dev.gatun.mpi.Frame.count;

import java.lang.foreign.MemorySegment;

/** Collectives that combine items. {@link Communicator} says what each does. */
final class Reductions {
    private final Channel channel;
    private final Engine mpi;

    Reductions(Channel channel) {
        this.channel = channel;
        mpi = channel.mpi;
    }

    void reduce(Data from, Data to, Op op, int root) {
        try (Frame frame = channel.enter()) {
            boolean receives = channel.member(root) == channel.rank;
            Data mine = Frame.isInPlace(from) ? to : from;
            MemorySegment received = receives ? frame.writes(to) : MemorySegment.NULL;
            MemorySegment sent = receives ? contribution(frame, from, to, received) : frame.reads(mine);
            frame.done(
                    "MPI_Reduce",
                    mpi.calls.reduce(
                            sent,
                            received,
                            count(mine.count()),
                            frame.type(mine),
                            mpi.handles.of(op, mine.type()),
                            root,
                            channel.handle));
        }
    }

    void allReduce(Data from, Data to, Op op) {
        try (Frame frame = channel.enter()) {
            MemorySegment received = frame.writes(to);
            frame.done(
                    "MPI_Allreduce",
                    mpi.calls.allreduce(
                            contribution(frame, from, to, received),
                            received,
                            count(to.count()),
                            frame.type(to),
                            mpi.handles.of(op, to.type()),
                            channel.handle));
        }
    }

    void scan(Data from, Data to, Op op) {
        try (Frame frame = channel.enter()) {
            MemorySegment received = frame.writes(to);
            frame.done(
                    "MPI_Scan",
                    mpi.calls.scan(
                            contribution(frame, from, to, received),
                            received,
                            count(to.count()),
                            frame.type(to),
                            mpi.handles.of(op, to.type()),
                            channel.handle));
        }
    }

    private static MemorySegment contribution(Frame frame, Data from, Data to, MemorySegment received) {
        MemorySegment sent = frame.readsUnlessInPlace(from);
        if (!Frame.isInPlace(from)) {
            if (from.count() != to.count() || !from.type().equals(to.type())) {
                throw new IllegalArgumentException("cannot reduce " + from.count() + " x " + from.type() + " into "
                        + to.count() + " x " + to.type());
            }
            Frame.requireApart(from, sent, to, received);
        }
        return sent;
    }
}
