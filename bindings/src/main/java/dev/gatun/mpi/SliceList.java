package dev.gatun.mpi;

import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A slice for each peer, as the arrays of a {@code w} form. Their offsets are in bytes, from the lowest of them. */
final class SliceList {
    final MemorySegment base;
    final long[] counts;
    final long[] offsets;
    final MemorySegment types;
    private final List<Slice> slices;
    private final List<MemorySegment> memories;

    SliceList(CommHandle comm, CallArguments call, List<Slice> given, int peers, boolean written) {
        slices = List.copyOf(given);
        if (slices.size() != peers) {
            throw new IllegalArgumentException(slices.size() + " slices for " + peers + " ranks");
        }
        if (slices.stream().map(Slice::buffer).distinct().count() > 1) {
            throw new IllegalArgumentException("the slices of one side must lie in one buffer");
        }
        memories = slices.stream()
                .map(slice -> written ? call.writes(slice) : call.reads(slice))
                .toList();
        base = memories.stream()
                .min(Comparator.comparingLong(MemorySegment::address))
                .orElse(MemorySegment.NULL);
        counts = slices.stream().mapToLong(Slice::count).toArray();
        offsets = memories.stream()
                .mapToLong(memory -> memory.address() - base.address())
                .toArray();
        types = comm.typeArray(call, slices.stream().mapToLong(call::type).toArray());
    }

    ShortRings.Side side() {
        return new ShortRings.Side(
                base, counts, offsets, slices.stream().map(Slice::type).toList());
    }

    void requireApartFrom(SliceList written) {
        Overlap.requireNone(Stream.concat(pieces(false), written.pieces(true)));
    }

    private Stream<Overlap.Piece> pieces(boolean written) {
        return IntStream.range(0, slices.size())
                .mapToObj(i -> Overlap.Piece.of(memories.get(i), slices.get(i).type(), written));
    }
}
