package dev.gatun.mpi;

import dev.gatun.generated.calls.MpiCalls.Form;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collectives among a rank's neighbours, in every form. {@link TopologyCommunicator} says what each does. */
final class NeighbourCollectives {
    private final CommHandle comm;
    private final int sources;
    private final int destinations;
    private final @Nullable ShortRings shortRings;

    NeighbourCollectives(CommHandle comm, int sources, int destinations, @Nullable ShortRings shortRings) {
        this.comm = comm;
        this.shortRings = shortRings;
        comm.degree = Math.max(sources, destinations);
        this.sources = sources;
        this.destinations = destinations;
    }

    /** One side of a call whose shares are even. */
    private record Side(MemorySegment memory, long each, long type) {
        /**
         * Open MPI skips the whole call for a count of 0, so a side with no neighbours takes the other's. MPICH then wants
         * an address, though it touches nothing there.
         */
        Side orLike(Side other, int neighbours, CallArguments call) {
            return neighbours > 0 ? this : new Side(call.unusedAddress(), other.each, other.type);
        }
    }

    @Nullable
    MpiRequest allGather(Form form, Data from, Data to) {
        try (CallArguments call = comm.enterCollective(form)) {
            Side out = new Side(call.reads(from), from.count(), call.type(from));
            Side in = receiving(call, from, out, to);
            out = out.orLike(in, destinations, call);
            call.calls.neighborAllgather(out.memory, out.each, out.type, in.memory, in.each, in.type, comm.value, call);
            return call.done();
        }
    }

    private Side receiving(CallArguments call, Data from, Side out, Data to) {
        return new Side(Overlap.writes(call, from, out.memory, to), Shares.each(to, sources), call.type(to))
                .orLike(out, sources, call);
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
        if (shortRings != null) {
            return allToAll(form, from, evenly(from), to, evenly(to));
        }
        try (CallArguments call = comm.enterCollective(form)) {
            Side out = new Side(call.reads(from), Shares.each(from, destinations), call.type(from));
            Side in = receiving(call, from, out, to);
            out = out.orLike(in, destinations, call);
            call.calls.neighborAlltoall(out.memory, out.each, out.type, in.memory, in.each, in.type, comm.value, call);
            return call.done();
        }
    }

    @Nullable
    MpiRequest allToAll(Form form, Data from, Parts fromParts, Data to, Parts toParts) {
        try (CallArguments call = comm.enterCollective(form)) {
            fromParts.check(from, destinations, false);
            toParts.check(to, sources, true);
            MemorySegment sent = call.reads(from);
            MemorySegment received = Overlap.writes(call, from, sent, fromParts, to, toParts);
            if (shortRings != null) {
                return shortRings.allToAll(
                        call, ShortRings.Side.of(sent, from, fromParts), ShortRings.Side.of(received, to, toParts));
            }
            call.calls.neighborAlltoallv(
                    sent,
                    call.counts(fromParts.counts),
                    call.counts(fromParts.offsets),
                    call.type(from),
                    received,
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
            SliceList sent = new SliceList(comm, call, from, destinations, false);
            SliceList received = new SliceList(comm, call, to, sources, true);
            sent.requireApartFrom(received);
            if (shortRings != null) {
                return shortRings.allToAll(call, sent.side(), received.side());
            }
            call.calls.neighborAlltoallw(
                    sent.base,
                    call.counts(sent.counts, sources != destinations && comm.mpi.faults.mixesDegreesUp),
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

    private Parts evenly(Data data) {
        long[] counts = new long[sources];
        Arrays.fill(counts, Shares.each(data, sources));
        return Parts.ofLarge(counts);
    }
}
