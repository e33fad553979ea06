package dev.gatun.solver.workload.multigrid;

import dev.gatun.solver.grid.HostSpace;
import java.util.List;
import java.util.concurrent.atomic.DoubleAccumulator;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The solver's passes over a level, shared among threads. */
final class HostKernels {
    private record Worker(Legs legs, Updates updates, ExactResidual residual) {}

    private final HostSpace space;
    private final List<Worker> workers;

    HostKernels(HostSpace space) {
        this.space = space;
        workers = forEachThread(() -> new Worker(new Legs(), new Updates(), new ExactResidual()));
    }

    private <T> List<T> forEachThread(Supplier<T> make) {
        return Stream.generate(make).limit(space.threads()).toList();
    }

    private void overTiles(Level level, Tiles.Task task) {
        Tiles.forEach(space, level.interior(), Tiles.MAX_COLUMNS, task);
    }

    void down(Level fine, Patch weights, Level coarse) {
        overTiles(fine, (worker, tile) -> workers.get(worker).legs().down(fine, weights, coarse, tile));
    }

    /** Returns each thread's products if they are wanted, and otherwise none. */
    List<Products> up(Level fine, Patch weights, Level coarse, boolean withProducts) {
        List<Products> products = withProducts ? forEachThread(Products::new) : List.of();
        overTiles(
                fine,
                (worker, tile) -> workers.get(worker)
                        .legs()
                        .up(fine, weights, coarse, tile, withProducts ? products.get(worker) : null));
        return products;
    }

    /** Sets p to the level's solution + beta x p, and adds {@code step} x p to the field. Returns the field's largest magnitude. */
    double advance(Level level, double beta, Patch p, double step, Patch field) {
        DoubleAccumulator largest = new DoubleAccumulator(Math::max, 0);
        overTiles(
                level,
                (worker, tile) -> largest.accumulate(
                        workers.get(worker).updates().advance(level.solution(), beta, p, step, field, tile)));
        return largest.get();
    }

    /** Takes alpha x A p from the finest level's right-hand side. */
    void reduceResidual(Level level, double alpha, Patch p) {
        overTiles(level, (worker, tile) -> workers.get(worker).updates().reduceResidual(level, alpha, p, tile));
    }

    /** Sets the finest level's right-hand side to the field's own residual. Returns each thread's share of the field's energy. */
    List<ReproducibleSum> residual(Level level, Patch field, Equation equation) {
        List<ReproducibleSum> energies = forEachThread(ReproducibleSum::new);
        overTiles(
                level,
                (worker, tile) ->
                        workers.get(worker).residual().find(level, field, equation, tile, energies.get(worker)));
        return energies;
    }
}
