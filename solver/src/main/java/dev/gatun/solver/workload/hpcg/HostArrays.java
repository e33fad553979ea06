package dev.gatun.solver.workload.hpcg;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;

/** Reads and writes buffers as arrays, in fewer words than a segment takes. */
final class HostArrays {
    private HostArrays() {}

    static double real(MemorySegment array, long index) {
        return array.getAtIndex(JAVA_DOUBLE, index);
    }

    static int whole(MemorySegment array, long index) {
        return array.getAtIndex(JAVA_INT, index);
    }

    static void put(MemorySegment array, long index, double value) {
        array.setAtIndex(JAVA_DOUBLE, index, value);
    }

    static void put(MemorySegment array, long index, int value) {
        array.setAtIndex(JAVA_INT, index, value);
    }
}
