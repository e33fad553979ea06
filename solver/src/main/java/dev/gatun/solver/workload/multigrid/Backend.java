package dev.gatun.solver.workload.multigrid;

import dev.gatun.solver.rank.grid.Box;
import dev.gatun.solver.rank.grid.Decomposition;
import dev.gatun.solver.workload.jacobi.Plate;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Supplier;

/**
 * Where a solve's patches lie and its passes run: the host, or a GPU. Both give the same bits. Most passes are prepared,
 * and returned to be run later. On a GPU, running one only queues it, unless it has a result.
 */
sealed interface Backend extends AutoCloseable permits HostBackend, DeviceBackend {
    /** As {@link Updates#advance}. */
    @FunctionalInterface
    interface Advance {
        double run(double owed, double beta, double step);
    }

    /** Zeroed. It lasts until this is closed. */
    Patch allocate(Decomposition parts, int rank, int planes, Stretch rows);

    /** Gives the stored rows of a patch of one plane one value. */
    void fill(Patch patch, double value);

    void fill(Patch field, Plate plate);

    /** Prepares to fill the interior. */
    Consumer<Blend> blender(Patch field);

    /** Sets some of a plane's links on the finest level. The conductivity is read a cell beyond them, and multiplied by {@code unit}. */
    Runnable faces(Patch stencil, int plane, Box cells, Patch conductivity, double unit);

    /** As {@link Coarsening}, and as far into the neighbours' cells as the {@link Legs} use the smoother and the interpolation. */
    Runnable coarsening(Patch fine, Patch weights, Patch coarse);

    /** Gives a patch its values from a model of one rank, by {@link Stretch}. */
    Runnable stretching(Patch model, Patch patch);

    /** As {@link Legs#down}. */
    Runnable down(Level fine, Patch weights, Level coarse);

    /** As {@link Legs#up}. It gives this rank's shares of the products on the finest level, and zeros on another. */
    Supplier<Products> up(Level fine, Patch weights, Level coarse);

    /** As {@link Updates#turn}, given beta. */
    DoubleConsumer turn(Level level, Patch p);

    /** As {@link Updates#move}, given the step. */
    DoubleUnaryOperator move(Level level, Patch direction, Patch field);

    Advance advance(Level level, Patch p, Patch field);

    /** As {@link Updates#reduceResidual}, given alpha. */
    DoubleConsumer reduceResidual(Level level, Patch p);

    /** The same for the level's own solution, with an alpha of 1. */
    Runnable takeResidual(Level level);

    /** As {@link Updates#add}. */
    Runnable add(Level level, Patch correction);

    /** Sets the finest level's right-hand side to the field's own residual. What it returns waits for this rank's share of the field's energy. */
    Supplier<ReproducibleSum> residual(Level level, Patch field, Equation equation, int exponent);

    double largestMagnitude(Patch patch, Box cells);

    /** Whether all of this rank's interior is of this magnitude. */
    boolean hasOnly(Patch patch, double magnitude);

    /** Its like for algebraic levels, in the same memory. */
    SparseBackend<?, ?> sparse();

    /** Waits for all that is queued, by a halo too. */
    void await();

    @Override
    void close();
}
