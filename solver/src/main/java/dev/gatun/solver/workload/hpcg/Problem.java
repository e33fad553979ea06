package dev.gatun.solver.workload.hpcg;

import dev.gatun.mpi.Buffer;
import dev.gatun.solver.rank.grid.MemorySpace;
import dev.gatun.solver.rank.halo.IndexedHalo;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The benchmark's matrices, halos and right-hand side, as they are made: in natural order. */
final class Problem {
    /** {@code injectedRows} has this level's row for each of the next coarser one's, of which there are {@code injected}. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Level(RowMatrix a, IndexedHalo halo, int[] sentRows, Buffer injectedRows, int injected) {
        /** Prepares to swap the halo of x, and then to do work that reads it. */
        Runnable afterSwap(Buffer x, Runnable work) {
            return new Steps(halo.sender(x, sentRows), halo::finish, work);
        }
    }

    final List<Level> levels = new ArrayList<>();
    final Buffer b;

    /** On all ranks together, by level. */
    final List<Long> nonzeros = new ArrayList<>();

    Problem(Backend backend, List<Geometry> geometries, Function<Geometry, IndexedHalo> openHalo) {
        MemorySpace space = backend.space();
        List<Buffer> rowSums = new ArrayList<>();
        for (Geometry geometry : geometries) {
            boolean coarsest = levels.size() == geometries.size() - 1;
            Level level = new Level(
                    RowMatrix.allocate(space, geometry.rows()),
                    openHalo.apply(geometry),
                    geometry.sentRows(),
                    coarsest ? space.ints(0) : backend.rows().injectedRows(geometry),
                    coarsest ? 0 : geometry.coarser().rows());
            levels.add(level);
            backend.rows().generate(geometry, level.a());
            // The coarsest level may have an odd number of rows, and vectors are taken in pairs.
            int even = geometry.rows() + geometry.rows() % 2;
            Buffer ones = space.doubles(even);
            Buffer sums = space.doubles(even);
            backend.solver().fill(1, ones);
            multiplier(backend, level, ones, sums).run();
            level.halo().settle();
            // A full row sums to 0, and each entry that it lacks adds 1.
            nonzeros.add(backend.team()
                    .sum((long) RowMatrix.WIDTH * geometry.rows()
                            - (long) backend.solver().dot(ones, sums)));
            space.free(ones);
            rowSums.add(sums);
        }
        // The solution is all ones.
        b = rowSums.getFirst();
    }

    static Runnable multiplier(Backend backend, Level level, Buffer x, Buffer y) {
        return level.afterSwap(
                x, backend.rows().multiplier(level.a(), x, level.halo().incoming(), y));
    }

    void freeMatrices(MemorySpace space) {
        levels.forEach(level -> space.free(level.a().columns(), level.a().values()));
    }
}
