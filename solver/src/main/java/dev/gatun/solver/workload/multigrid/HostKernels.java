package dev.gatun.solver.workload.multigrid;

import dev.gatun.solver.grid.Box;
import dev.gatun.solver.host.Workers;
import java.util.List;
import java.util.concurrent.atomic.DoubleAccumulator;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The solver's passes over a level, shared among threads. */
final class HostKernels {
    private record Worker(RowKernels kernels, Scratch scratch, ExactResidual residual) {
        Legs legs(Level fine, Patch weights, Level coarse, Box tile) {
            return new Legs(kernels, scratch, fine, weights, coarse, tile);
        }

        Updates updates(Level level, Box tile) {
            return new Updates(kernels, scratch, level, tile);
        }
    }

    private final Workers threads;
    private final List<Worker> workers;

    HostKernels(Patches patches, boolean vectorised) {
        threads = patches.workers();
        workers = forEachThread(() -> new Worker(
                vectorised ? new VectorKernels(patches.memory()) : new HeapKernels(patches.memory()),
                new Scratch(patches),
                new ExactResidual()));
    }

    private <T> List<T> forEachThread(Supplier<T> make) {
        return Stream.generate(make).limit(threads.size()).toList();
    }

    private void overTiles(Level level, Tiles.Task task) {
        Tiles.forEach(threads, level.interior(), Tiles.MAX_COLUMNS, task);
    }

    void down(Level fine, Patch weights, Level coarse) {
        overTiles(
                fine,
                (worker, tile) ->
                        workers.get(worker).legs(fine, weights, coarse, tile).down());
    }

    /** Returns each thread's products if they are wanted, and otherwise none. */
    List<Products> up(Level fine, Patch weights, Level coarse, boolean withProducts) {
        List<Products> products = withProducts ? forEachThread(Products::new) : List.of();
        overTiles(
                fine,
                (worker, tile) -> workers.get(worker)
                        .legs(fine, weights, coarse, tile)
                        .up(withProducts ? products.get(worker) : null));
        return products;
    }

    /** As {@link Updates#advance}. */
    double advance(Level level, double beta, Patch p, double step, Patch field) {
        DoubleAccumulator largest = new DoubleAccumulator(Math::max, 0);
        overTiles(
                level,
                (worker, tile) -> largest.accumulate(
                        workers.get(worker).updates(level, tile).advance(beta, p, step, field)));
        return largest.get();
    }

    /** As {@link Updates#reduceResidual}. */
    void reduceResidual(Level level, double alpha, Patch p) {
        overTiles(
                level,
                (worker, tile) -> workers.get(worker).updates(level, tile).reduceResidual(alpha, p));
    }

    /** Sets the finest level's right-hand side to the field's own residual. Returns each thread's share of the field's energy. */
    List<ReproducibleSum> residual(Level level, Patch field, Equation equation, int exponent) {
        List<ReproducibleSum> energies = forEachThread(ReproducibleSum::new);
        overTiles(
                level,
                (worker, tile) -> workers.get(worker)
                        .residual()
                        .find(level, field, equation, exponent, tile, energies.get(worker)));
        return energies;
    }

    double largestMagnitude(Patch patch, Box cells) {
        DoubleAccumulator largest = new DoubleAccumulator(Math::max, 0);
        Tiles.forEach(
                threads,
                cells,
                Tiles.MAX_COLUMNS,
                (worker, tile) -> tile.forEachRow((_, row) -> largest.accumulate(workers.get(worker)
                        .kernels()
                        .largestMagnitude(
                                patch.at(row, tile.columns().first()),
                                tile.columns().count()))));
        return largest.get();
    }
}
