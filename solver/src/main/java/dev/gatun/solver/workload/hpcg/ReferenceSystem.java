package dev.gatun.solver.workload.hpcg;

import dev.gatun.mpi.Buffer;
import dev.gatun.solver.rank.grid.Field;
import dev.gatun.solver.rank.grid.MemorySpace;
import java.util.List;
import java.util.function.Supplier;

/** The solver as HPCG defines it, step for step and in natural order. It sets the residual that the fast one must reach. */
final class ReferenceSystem {
    private ReferenceSystem() {}

    static LinearSystem of(Backend backend, Problem problem) {
        Problem.Level finest = problem.levels.getFirst();
        Supplier<Buffer> vector = () -> backend.space().doubles(finest.a().rows());
        Buffer r = vector.get();
        Buffer z = vector.get();
        Buffer p = vector.get();
        Buffer ap = vector.get();
        Runnable multiply = Problem.multiplier(backend, finest, p, ap);
        return new LinearSystem(problem.b, r, z, p, ap, multiply, cycle(backend, problem.levels, r, z));
    }

    private static Runnable cycle(Backend backend, List<Problem.Level> levels, Buffer r, Buffer x) {
        MemorySpace space = backend.space();
        Problem.Level level = levels.getFirst();
        Runnable smooth = level.afterSwap(
                x, backend.rows().smoother(level.a(), r, x, level.halo().incoming()));
        Steps cycle = new Steps(() -> space.zero(x), smooth);
        if (levels.size() > 1) {
            int[] injected = space.readInts(level.injectedRows(), level.injected());
            Buffer fine = space.doubles(level.a().rows());
            Buffer coarseR = space.doubles(level.injected());
            Buffer coarseX = space.doubles(level.injected());
            cycle.add(
                    Problem.multiplier(backend, level, x, fine),
                    () -> backend.solver().add(r, -1, fine, fine),
                    space.packer(fine, 1, injected, coarseR, Field.Direction.PACK),
                    cycle(backend, levels.subList(1, levels.size()), coarseR, coarseX),
                    () -> space.zero(fine),
                    space.packer(fine, 1, injected, coarseX, Field.Direction.UNPACK),
                    () -> backend.solver().add(x, 1, fine, x),
                    smooth);
        }
        return cycle;
    }
}
