package dev.gatun.mpi;

import java.lang.foreign.MemorySegment;
import java.util.List;

/** Refuses a call that would write what it reads. */
final class Overlap {
    private Overlap() {}

    /** Strided types may interleave, so they can be told to collide only if they begin together. */
    static void requireNone(Data from, MemorySegment sent, Data to, MemorySegment received) {
        if (sent.address() < received.address() + received.byteSize()
                && received.address() < sent.address() + sent.byteSize()
                && from.count() > 0
                && to.count() > 0
                && (sent.address() == received.address()
                        || (from.type().derivation == null && to.type().derivation == null))) {
            throw new IllegalArgumentException(
                    "what is sent overlaps what is received; a collective takes Data.IN_PLACE for that");
        }
    }

    /** Where {@code to} is written, once it is known to lie apart. */
    static MemorySegment writes(CallArguments call, Data from, MemorySegment sent, Data to) {
        MemorySegment received = call.writes(to);
        requireNone(from, sent, to, received);
        return received;
    }

    /** The same for a {@code v} form. A side with no parts is used whole. */
    static MemorySegment writes(
            CallArguments call, Data from, MemorySegment sent, Parts fromParts, Data to, Parts toParts) {
        MemorySegment received = call.writes(to, true);
        if (!CallArguments.isInPlace(from) && sent.asOverlappingSlice(received).isPresent()) {
            List<MemorySegment> written = toParts.within(to, received);
            for (MemorySegment out : fromParts.within(from, sent)) {
                written.forEach(in -> requireNone(from, out, to, in));
            }
        }
        return received;
    }
}
