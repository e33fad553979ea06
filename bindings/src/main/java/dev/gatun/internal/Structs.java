package dev.gatun.internal;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * UCX and libcudart add fields to their structs from release to release, and may read them all: so they get room to
 * spare.
 */
public final class Structs {
    public static final int BYTES = 512;

    private Structs() {}

    public static MemorySegment zeroed(Arena arena) {
        return arena.allocate(BYTES, Long.BYTES);
    }
}
