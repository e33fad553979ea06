package dev.gatun.mpi;

import static dev.gatun.mpi.Frame.count;

import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** Messages between two ranks. {@link Communicator} says what each call does. */
final class Messaging {
    private final Channel channel;
    private final Engine mpi;
    private final long comm;

    Messaging(Channel channel) {
        this.channel = channel;
        mpi = channel.mpi;
        comm = channel.handle;
    }

    void send(Data data, int destination, int tag) {
        try (Frame frame = channel.enter()) {
            frame.done(
                    "MPI_Send",
                    mpi.calls.send(
                            frame.reads(data),
                            count(data.count()),
                            frame.type(data),
                            channel.destination(destination),
                            mpi.tag(tag),
                            comm));
        }
    }

    Status receive(Data data, int source, int tag) {
        try (Frame frame = channel.enter()) {
            frame.done(
                    "MPI_Recv",
                    mpi.calls.recv(
                            frame.writes(data),
                            count(data.count()),
                            frame.type(data),
                            channel.source(source),
                            channel.tagToMatch(tag),
                            comm,
                            frame.status));
            return frame.read(frame.status);
        }
    }

    Status sendReceive(Data from, int destination, int sendTag, Data to, int source, int receiveTag) {
        try (Frame frame = channel.enter()) {
            MemorySegment sent = frame.reads(from);
            MemorySegment received = frame.writes(to);
            Frame.requireApart(from, sent, to, received);
            frame.done(
                    "MPI_Sendrecv",
                    mpi.calls.sendrecv(
                            sent,
                            count(from.count()),
                            frame.type(from),
                            channel.destination(destination),
                            mpi.tag(sendTag),
                            received,
                            count(to.count()),
                            frame.type(to),
                            channel.source(source),
                            channel.tagToMatch(receiveTag),
                            comm,
                            frame.status));
            return frame.read(frame.status);
        }
    }

    Status probe(int source, int tag) {
        try (Frame frame = channel.enter()) {
            frame.done(
                    "MPI_Probe", mpi.calls.probe(channel.source(source), channel.tagToMatch(tag), comm, frame.status));
            return frame.read(frame.status);
        }
    }

    Optional<Status> tryProbe(int source, int tag) {
        try (Frame frame = channel.enter()) {
            frame.done(
                    "MPI_Iprobe",
                    mpi.calls.iprobe(
                            channel.source(source), channel.tagToMatch(tag), comm, frame.result(), frame.status));
            return frame.resultAsInt() == 0 ? Optional.empty() : Optional.of(frame.read(frame.status));
        }
    }

    /** A transfer whose arguments have passed every check. */
    record Plan(Slice data, MemorySegment pointer, int count, long type, int peer, int tag, boolean receives) {}

    Plan toSend(Slice data, int destination, int tag) {
        try (Frame frame = channel.enter()) {
            return new Plan(
                    data,
                    frame.reads(data),
                    count(data.count()),
                    frame.type(data),
                    channel.destination(destination),
                    mpi.tag(tag),
                    false);
        }
    }

    Plan toReceive(Slice data, int source, int tag) {
        try (Frame frame = channel.enter()) {
            return new Plan(
                    data,
                    frame.writes(data),
                    count(data.count()),
                    frame.type(data),
                    channel.source(source),
                    channel.tagToMatch(tag),
                    true);
        }
    }

    PersistentRequest start(Plan plan) {
        return new MpiRequest(channel, plan, false);
    }

    PersistentRequest prepare(Plan plan) {
        return new MpiRequest(channel, plan, true);
    }

    /** Both are checked before either begins, so that a refusal leaves nothing pending. */
    PersistentRequest exchange(Plan send, Plan receive, boolean persistent) {
        Frame.requireApart(send.data(), send.pointer(), receive.data(), receive.pointer());
        return new MpiRequest(channel, receive, send, persistent);
    }
}
