package dev.gatun.mpi;

import dev.gatun.generated.calls.MpiCalls.Form;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collectives among a rank's neighbours, in every form. {@link TopologyCommunicator} says what each does. */
final class NeighbourCollectives {
    private final CommHandle comm;
    private final int sources;
    private final int destinations;

    NeighbourCollectives(CommHandle comm, int sources, int destinations) {
        this.comm = comm;
        this.sources = sources;
        this.destinations = destinations;
    }

    @Nullable
    MpiRequest allGather(Form form, Data from, Data to) {
        try (CallArguments call = comm.enterCollective(form)) {
            MemorySegment sent = call.reads(from);
            MemorySegment received = Overlap.writes(call, from, sent, to);
            long each = Shares.each(to, sources);
            call.calls.neighborAllgather(
                    sent, from.count(), call.type(from), received, each, call.type(to), comm.value, call);
            return call.done();
        }
    }

    @Nullable
    MpiRequest allGather(Form form, Data from, Data to, Parts toParts) {
        try (CallArguments call = comm.enterCollective(form)) {
            toParts.check(to, sources, true);
            MemorySegment sent = call.reads(from);
            call.calls.neighborAllgatherv(
                    sent,
                    from.count(),
                    call.type(from),
                    Overlap.writes(call, from, sent, Parts.NONE, to, toParts),
                    call.counts(toParts.counts),
                    call.counts(toParts.offsets),
                    call.type(to),
                    comm.value,
                    call);
            return call.done();
        }
    }

    @Nullable
    MpiRequest allToAll(Form form, Data from, Data to) {
        try (CallArguments call = comm.enterCollective(form)) {
            MemorySegment sent = call.reads(from);
            call.calls.neighborAlltoall(
                    sent,
                    Shares.each(from, destinations),
                    call.type(from),
                    Overlap.writes(call, from, sent, to),
                    Shares.each(to, sources),
                    call.type(to),
                    comm.value,
                    call);
            return call.done();
        }
    }

    @Nullable
    MpiRequest allToAll(Form form, Data from, Parts fromParts, Data to, Parts toParts) {
        try (CallArguments call = comm.enterCollective(form)) {
            fromParts.check(from, destinations, false);
            toParts.check(to, sources, true);
            MemorySegment sent = call.reads(from);
            call.calls.neighborAlltoallv(
                    sent,
                    call.counts(fromParts.counts),
                    call.counts(fromParts.offsets),
                    call.type(from),
                    Overlap.writes(call, from, sent, fromParts, to, toParts),
                    call.counts(toParts.counts),
                    call.counts(toParts.offsets),
                    call.type(to),
                    comm.value,
                    call);
            return call.done();
        }
    }

    @Nullable
    MpiRequest allToAll(Form form, List<Slice> from, List<Slice> to) {
        try (CallArguments call = comm.enterCollective(form)) {
            SliceList sent = new SliceList(call, from, destinations, false);
            SliceList received = new SliceList(call, to, sources, true);
            sent.requireApartFrom(received);
            call.calls.neighborAlltoallw(
                    sent.base,
                    call.counts(sent.counts),
                    call.counts(sent.offsets).longs(),
                    sent.types,
                    received.base,
                    call.counts(received.counts),
                    call.counts(received.offsets).longs(),
                    received.types,
                    comm.value,
                    call);
            return call.done();
        }
    }
}
