package dev.gatun.solver.workload.multigrid;

import dev.gatun.solver.grid.Decomposition;
import dev.gatun.solver.grid.Field;
import dev.gatun.solver.grid.HostSpace;
import dev.gatun.solver.grid.Span;
import dev.gatun.solver.halo.Halo;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** Allocates a solve's patches and opens their halos, and closes them all at the end. */
final class Patches implements AutoCloseable {
    private final HostSpace space;
    private final BiFunction<Field, List<Decomposition.Neighbour>, Halo> opener;
    private final List<Field> fields = new ArrayList<>();
    private final List<Halo> halos = new ArrayList<>();

    Patches(int threads, BiFunction<Field, List<Decomposition.Neighbour>, Halo> opener) {
        this.opener = opener;
        space = new HostSpace(threads);
    }

    HostSpace space() {
        return space;
    }

    /** With {@code uniform} rows, those that are alike are stored once. */
    static Stretch rows(Decomposition parts, boolean uniform) {
        int rows = parts.field().interior().rows().count();
        return uniform ? Stretch.toModel(rows) : Stretch.none(rows);
    }

    static double bytes(Decomposition parts, int rank, int planes, Stretch rows) {
        return (double) Patch.stored(parts, rank, planes, rows).cells() * Double.BYTES;
    }

    Patch allocate(Decomposition parts, int rank, int planes, Stretch rows) {
        Patch patch = new Patch(space, parts, rank, planes, rows);
        fields.add(patch.field());
        return patch;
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
        fields.forEach(Field::close);
        space.close();
    }
}
