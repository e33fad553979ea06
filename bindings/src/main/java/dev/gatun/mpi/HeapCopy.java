package dev.gatun.mpi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The native stand-in for heap memory that a call writes.
 *
 * @param before what it first held, where there are gaps that other threads may be writing meanwhile
 */
record HeapCopy(
        MemorySegment heap, MemorySegment copy, @Nullable MemorySegment before) {
    static HeapCopy of(MemorySegment heap, boolean hasGaps, Scratch scratch) {
        MemorySegment copy = scratch.copy(heap);
        return new HeapCopy(heap, copy, hasGaps ? scratch.copy(copy) : null);
    }

    void writeBack() {
        if (before == null) {
            heap.copyFrom(copy);
            return;
        }
        for (long at = 0; at < copy.byteSize(); at++) {
            byte value = copy.get(JAVA_BYTE, at);
            if (value != before.get(JAVA_BYTE, at)) {
                heap.set(JAVA_BYTE, at, value);
            }
        }
    }
}
