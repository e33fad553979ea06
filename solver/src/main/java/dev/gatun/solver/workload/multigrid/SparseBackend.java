package dev.gatun.solver.workload.multigrid;

import dev.gatun.solver.rank.grid.Field;
import java.util.List;
import java.util.function.Supplier;

/**
 * As a {@link Backend}, for algebraic levels. Their links are a matrix with no diagonal, which has a row for each of a rank's {@link Points}.
 * {@link Splitting} and {@link Interpolation} explain the set-up's passes.
 *
 * @param <V> a vector of doubles
 * @param <M> a sparse matrix
 */
sealed interface SparseBackend<V, M> permits HostSparseBackend, DeviceSparseBackend {
    /** A level, with what {@link #weigh} and {@link #decide} find of its points. */
    record Split<V, M>(M links, V thresholds, V priorities, V numbers, int own) {}

    /** Zeroed. */
    V vector(int size);

    /** Prepares to move the listed entries to or from {@code packed}. It waits. */
    Runnable packer(V vector, int[] places, double[] packed, Field.Direction direction);

    /** The listed rows. */
    SparseRows select(M matrix, int[] rows);

    /** The matrix with more rows below. It takes the place of the first. */
    M append(M matrix, SparseRows rows);

    void free(List<V> vectors, List<M> matrices);

    /** The rows of the ground and of this rank's own cells. */
    M finestLinks(FinestPoints cells, Patch stencil);

    /** Gives each own cell its number on the whole plate. */
    void seed(FinestPoints cells, V seeds);

    /** Sets the smoother's scales, the thresholds and the priorities, and leaves all but the ground undecided. */
    void weigh(Split<V, M> split, V seeds, V scales);

    /** Decides some more own points. True once none is left. */
    boolean decide(Split<V, M> split);

    /** Numbers the own coarse points from 1, and returns their count. {@code origins} gets the place that each has on this level. */
    int number(Split<V, M> split, V origins);

    M direct(Split<V, M> split);

    M interpolation(Split<V, M> split, M direct);

    /** The rows of the interpolation's transpose, for the ground and so many own coarse points. */
    M restriction(M links, M direct, M interpolation, V origins, int coarse);

    /** Galerkin's, with a row for each of the restriction's. */
    M coarseLinks(M links, M interpolation, M restriction);

    /** Prepares to copy this rank's cells into a vector. */
    Runnable load(FinestPoints cells, Patch from, V to);

    /** Prepares to copy a cycle's result back, and find this rank's shares of its products. */
    Supplier<Products> store(FinestPoints cells, M links, V rhs, V solution, Patch to);

    /** Prepares a damped Jacobi step from zero. */
    Runnable relaxFromZero(V scales, double damping, V rhs, V out);

    Runnable relax(M links, V scales, double damping, V rhs, V in, V out);

    Runnable residual(M links, V rhs, V in, V out);

    /** Prepares to set {@code out} to the product, or to add that to it. */
    Runnable multiply(M matrix, V in, V out, boolean adds);

    /** Prepares to run these in order, many times. */
    Runnable inOrder(List<Runnable> steps);
}
