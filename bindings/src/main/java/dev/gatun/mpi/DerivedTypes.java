package dev.gatun.mpi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** MPI's own types for derived {@link Datatype}s, each made on first use. */
final class DerivedTypes {
    /** Past so many, those not in use are freed, lest a program that makes a type for each step fill the memory. */
    static final int MOST_KEPT = 1024;

    private static final int FEW = 128;

    private final Map<Datatype, NativeHandle> made = new ConcurrentHashMap<>();
    private final AtomicInteger madeSinceFreeing = new AtomicInteger();

    NativeHandle acquire(Datatype type, Derivation how, CallArguments call) {
        while (true) {
            NativeHandle known = made.get(type);
            if (known != null && known.tryAcquire()) {
                return known;
            }
            int most = call.mpi.faults.needsFewTypes ? FEW : MOST_KEPT;
            if (madeSinceFreeing.incrementAndGet() > Math.max(most, made.size() / 2)) {
                madeSinceFreeing.set(0);
                freeUnused(call);
            }
            NativeHandle fresh = new NativeHandle("datatype", make(type, how, call));
            if (made.putIfAbsent(type, fresh) != null) {
                call.calls.typeFree(call.scratch.holding(fresh.value));
            }
        }
    }

    private static long make(Datatype type, Derivation how, CallArguments call) {
        MemorySegment place = call.scratch.holding(0);
        how.constructor().call(call, place);
        call.calls.typeCommit(place);
        long handle = place.get(JAVA_LONG, 0);

        // Every bounds check rests on our own arithmetic, so MPI must agree with it.
        MemorySegment size = call.scratch.holding(0);
        MemorySegment extent = call.scratch.holding(0);
        call.calls.typeSizeX(handle, size);
        call.calls.typeGetExtentX(handle, call.scratch.holding(0), extent);
        if (size.get(JAVA_LONG, 0) != type.size()
                || (type.size() > 0
                        && (extent.get(JAVA_LONG, 0) != type.extent()
                                || usedBytes(handle, call).end() > type.span))) {
            call.calls.typeFree(place);
            throw new MpiException("this MPI gives " + type + " another size or extent than the standard does");
        }
        // Only resizing makes such a type.
        if (type.size() > 0
                && type.size() == type.extent()
                && type.lowerBound() == 0
                && usedBytes(handle, call).start() > 0
                && call.mpi.internals.messageLayer().equals(Optional.of("pml ucx"))) {
            call.calls.typeFree(place);
            throw new MpiException("Open MPI over UCX can overlook the gap that " + type
                    + " begins with: begin the slice there instead");
        }
        return handle;
    }

    /** From an item's first byte of data to its last: its true bounds. */
    record Bytes(long start, long end) {}

    static Bytes usedBytes(long type, CallArguments call) {
        MemorySegment start = call.scratch.holding(0);
        MemorySegment length = call.scratch.holding(0);
        call.calls.typeGetTrueExtentX(type, start, length);
        return new Bytes(start.get(JAVA_LONG, 0), start.get(JAVA_LONG, 0) + length.get(JAVA_LONG, 0));
    }

    /** Also at the end, where MPICH lists what is left as leaks. */
    void freeUnused(CallArguments call) {
        made.forEach((type, handle) -> {
            if (handle.tryReserve()) {
                made.remove(type);
                call.calls.typeFree(call.scratch.holding(handle.value));
            }
        });
    }
}
