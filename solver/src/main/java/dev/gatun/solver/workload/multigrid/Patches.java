package dev.gatun.solver.workload.multigrid;

import dev.gatun.mpi.HostBuffer;
import dev.gatun.solver.grid.Decomposition;
import dev.gatun.solver.grid.Field;
import dev.gatun.solver.grid.Span;
import dev.gatun.solver.halo.Halo;
import dev.gatun.solver.host.Workers;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** A solve's threads, its halos, and one block of memory from which its patches are cut. It closes them all at the end. */
final class Patches implements AutoCloseable {
    private final Workers workers;
    private final HostBuffer memory;
    private final BiFunction<Field, List<Decomposition.Neighbour>, Halo> opener;
    private final List<Halo> halos = new ArrayList<>();
    private long reserved;

    Patches(long bytes, int threads, BiFunction<Field, List<Decomposition.Neighbour>, Halo> opener) {
        this.opener = opener;
        memory = HostBuffer.allocate(bytes);
        workers = new Workers(threads);
    }

    Workers workers() {
        return workers;
    }

    MemorySegment memory() {
        return memory.segment();
    }

    /** Returns where so many zeroed bytes, which must be whole lines, begin. */
    long reserve(long bytes) {
        reserved += bytes;
        return reserved - bytes;
    }

    /** With {@code uniform} rows, those that are alike are stored once. */
    static Stretch rows(Decomposition parts, boolean uniform) {
        int rows = parts.field().interior().rows().count();
        return uniform ? Stretch.toModel(rows) : Stretch.none(rows);
    }

    Patch allocate(Decomposition parts, int rank, int planes, Stretch rows) {
        return new Patch(
                memory(), reserve((long) Patch.bytes(parts, rank, planes, rows)), workers, parts, rank, planes, rows);
    }

    /** Of one plane, with all its rows. */
    Patch allocate(Decomposition parts, int rank) {
        return allocate(parts, rank, 1, rows(parts, false));
    }

    /** All ranks of {@code parts} must call it. */
    Halo halo(Patch patch, Decomposition parts, int rank, int depth) {
        if (parts.ranks().size() == 1) {
            return Halo.NONE;
        }
        Span planes = new Span(0, patch.planes());
        halos.add(opener.apply(
                patch.field(),
                parts.neighbours(rank, depth, Decomposition.Reach.EDGES).stream()
                        .map(flat -> new Decomposition.Neighbour(
                                flat.peer(),
                                flat.send().with(0, planes),
                                flat.receive().with(0, planes)))
                        .toList()));
        return halos.getLast();
    }

    @Override
    public void close() {
        halos.forEach(Halo::close);
        workers.close();
        memory.close();
    }
}
