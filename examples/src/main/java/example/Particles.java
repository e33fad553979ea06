package example;

import static java.lang.foreign.MemoryLayout.PathElement.groupElement;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.gatun.mpi.Communicator;
import dev.gatun.mpi.Data;
import dev.gatun.mpi.Datatype;
import dev.gatun.mpi.Mpi;
import dev.gatun.mpi.Parts;
import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;

/** Rank r makes r + 1 particles, each a struct, and rank 0 gathers and prints them all. */
public final class Particles {
    private static final StructLayout PARTICLE = MemoryLayout.structLayout(
            JAVA_INT.withName("id"),
            MemoryLayout.paddingLayout(4),
            JAVA_DOUBLE.withName("x"),
            JAVA_DOUBLE.withName("y"));
    private static final Datatype TYPE = Datatype.of(PARTICLE);
    private static final long ID = PARTICLE.byteOffset(groupElement("id"));
    private static final long X = PARTICLE.byteOffset(groupElement("x"));
    private static final long Y = PARTICLE.byteOffset(groupElement("y"));

    private Particles() {}

    public static void main(String[] args) {
        Mpi mpi = Mpi.init();
        Communicator world = mpi.world();
        try (Arena arena = Arena.ofConfined()) {
            int count = world.rank() + 1;
            MemorySegment mine = arena.allocate(PARTICLE, count);
            for (int i = 0; i < count; i++) {
                MemorySegment particle = mine.asSlice(i * PARTICLE.byteSize(), PARTICLE);
                particle.set(JAVA_INT, ID, 10 * world.rank() + i);
                particle.set(JAVA_DOUBLE, X, world.rank() + 0.5);
                particle.set(JAVA_DOUBLE, Y, i + 0.25);
            }

            // The other ranks keep counts of 0, and so allocate nothing.
            int[] counts = new int[world.size()];
            world.gather(Data.of(new int[] {count}), Data.of(counts), 0);
            Parts parts = Parts.of(counts);
            MemorySegment all = arena.allocate(PARTICLE, parts.span());
            world.gather(Data.of(mine, TYPE), Data.of(all, TYPE), parts, 0);

            all.elements(PARTICLE).map(Particles::describe).forEach(System.out::println);
        }
        mpi.finish();
    }

    private static String describe(MemorySegment particle) {
        return "particle %s at (%s, %s)"
                .formatted(particle.get(JAVA_INT, ID), particle.get(JAVA_DOUBLE, X), particle.get(JAVA_DOUBLE, Y));
    }
}
