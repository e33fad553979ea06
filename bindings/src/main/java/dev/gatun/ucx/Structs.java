package dev.gatun.ucx;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** UCX adds fields to its structs from release to release, and may read them all: so they get room to spare. */
final class Structs {
    static final int BYTES = 512;

    private Structs() {}

    static MemorySegment zeroed(Arena arena) {
        return arena.allocate(BYTES, Long.BYTES);
    }
}
