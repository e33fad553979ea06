package dev.gatun.mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.gatun.generated.calls.MpiCalls.Form;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Messages between two ranks. {@link Communicator} says what each call does. */
final class Messaging {
    private final CommHandle comm;
    private final MpiRuntime mpi;

    Messaging(CommHandle comm) {
        this.comm = comm;
        mpi = comm.mpi;
    }

    @Nullable
    MpiRequest send(Form form, Data data, int destination, int tag, SendMode mode) {
        try (CallArguments call = comm.enter(form)) {
            MemorySegment sent = call.reads(data);
            long type = call.type(data);
            int peer = comm.destination(destination);
            switch (mode) {
                case STANDARD -> call.calls.send(sent, data.count(), type, peer, mpi.tag(tag), comm.value, call);
                case SYNCHRONOUS -> call.calls.ssend(sent, data.count(), type, peer, mpi.tag(tag), comm.value, call);
                case READY -> call.calls.rsend(sent, data.count(), type, peer, mpi.tag(tag), comm.value, call);
                case BUFFERED -> {
                    SendBuffer buffer = mpi.sendBuffer.get();
                    if (buffer == null) {
                        throw new IllegalStateException("a buffered send needs Mpi.attachSendBuffer first");
                    }
                    call.keep(buffer.handle);
                    call.calls.bsend(sent, data.count(), type, peer, mpi.tag(tag), comm.value, call);
                }
            }
            return call.done();
        }
    }

    Status receive(Data data, int source, int tag) {
        try (CallArguments call = comm.enter()) {
            post(call, call.writes(data), data, source, tag);
            return received(call);
        }
    }

    MpiRequest receive(Form form, Slice data, int source, int tag) {
        try (CallArguments call = comm.enter(form)) {
            post(call, call.writes(data), data, source, tag);
            return new MpiRequest(call, call.made(receiveFrom(source)), null, null);
        }
    }

    private void post(CallArguments call, MemorySegment memory, Data data, int source, int tag) {
        call.calls.recv(
                memory, data.count(), call.type(data), comm.source(source), comm.tagToMatch(tag), comm.value, call);
    }

    private static NativeRequest.Kind receiveFrom(int source) {
        return source == Communicator.NO_RANK ? NativeRequest.Kind.FROM_NOBODY : NativeRequest.Kind.RECEIVE;
    }

    private static Status received(CallArguments call) {
        call.done();
        return Statuses.ofMessage(call.status(), call);
    }

    Status sendReceive(Data from, int destination, int sendTag, Data to, int source, int receiveTag) {
        try (CallArguments call = comm.enter()) {
            MemorySegment sent = call.reads(from);
            call.calls.sendrecv(
                    sent,
                    from.count(),
                    call.type(from),
                    comm.destination(destination),
                    mpi.tag(sendTag),
                    Overlap.writes(call, from, sent, to),
                    to.count(),
                    call.type(to),
                    comm.source(source),
                    comm.tagToMatch(receiveTag),
                    comm.value,
                    call.status());
            return received(call);
        }
    }

    Status sendReceiveInPlace(Data data, int destination, int sendTag, int source, int receiveTag) {
        try (CallArguments call = comm.enter()) {
            call.calls.sendrecvReplace(
                    call.writes(data),
                    data.count(),
                    call.type(data),
                    comm.destination(destination),
                    mpi.tag(sendTag),
                    comm.source(source),
                    comm.tagToMatch(receiveTag),
                    comm.value,
                    call.status());
            return received(call);
        }
    }

    /** The send is checked before the receive begins, so that a refusal takes no message. */
    MpiRequest exchange(Form form, Slice from, int destination, int sendTag, Slice to, int source, int receiveTag) {
        try (CallArguments call = comm.enter(form)) {
            MemorySegment sent = call.reads(from);
            long type = call.type(from);
            int peer = comm.destination(destination);
            int tag = mpi.tag(sendTag);
            if (from.count() > Integer.MAX_VALUE) {
                // Fails if this MPI has no large counts.
                call.calls.send(sent, from.count(), type, mpi.constants.noRank, tag, comm.value);
            }
            post(call, Overlap.writes(call, from, sent, to), to, source, receiveTag);
            NativeRequest receive = call.made(receiveFrom(source));
            try {
                call.calls.send(sent, from.count(), type, peer, tag, comm.value, call);
            } catch (RuntimeException e) {
                if (form == Form.PERSISTENT) {
                    receive.free();
                } else {
                    receive.abandon(e);
                }
                throw e;
            }
            return new MpiRequest(call, receive, call.made(NativeRequest.Kind.SILENT), null);
        }
    }

    Status probe(int source, int tag) {
        try (CallArguments call = comm.enter()) {
            call.calls.probe(comm.source(source), comm.tagToMatch(tag), comm.value, call.status());
            return received(call);
        }
    }

    Optional<Status> tryProbe(int source, int tag) {
        try (CallArguments call = comm.enter()) {
            call.calls.iprobe(comm.source(source), comm.tagToMatch(tag), comm.value, call.result(), call.status());
            return call.resultAsInt() == 0 ? Optional.empty() : Optional.of(received(call));
        }
    }

    Message match(int source, int tag) {
        try (CallArguments call = mpi.enter(Form.BLOCKING, comm.handle, true)) {
            call.calls.mprobe(comm.source(source), comm.tagToMatch(tag), comm.value, call.result(), call.status());
            return new Message(call, call.resultAsLong());
        }
    }

    Optional<Message> tryMatch(int source, int tag) {
        try (CallArguments call = mpi.enter(Form.BLOCKING, comm.handle, true)) {
            MemorySegment found = call.scratch.holding(0);
            call.calls.improbe(
                    comm.source(source), comm.tagToMatch(tag), comm.value, found, call.result(), call.status());
            return found.get(JAVA_INT, 0) == 0 ? Optional.empty() : Optional.of(new Message(call, call.resultAsLong()));
        }
    }
}
