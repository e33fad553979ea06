package dev.gatun.solver.sweep;

import dev.gatun.mpi.Buffer;
import dev.gatun.solver.problem.Bins;
import dev.gatun.solver.problem.Block;
import dev.gatun.solver.problem.Plate;
import dev.gatun.solver.problem.Rows;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Holds two copies of a block and advances it from one to the other, several steps in each pass over memory. A pass is
 * {@link #advanceEdges} and then {@link #advanceInterior}; it needs the current copy's ghost rows to be fresh.
 */
public interface Sweep extends AutoCloseable {
    /** Gets one row's cells, from ring to ring. */
    @FunctionalInterface
    interface RowVisitor {
        void visit(int row, MemorySegment cells);
    }

    Block block();

    List<? extends Buffer> copies();

    /** Which copy holds the latest complete step. */
    int current();

    /** How many steps the next pass should take: at least 1, and at most {@code remaining} and the block's depth. */
    int passSteps(long remaining);

    void initialise(Plate plate);

    /** Gives rows the values that {@code source} writes. */
    void write(Rows rows, RowVisitor source);

    void read(Rows rows, RowVisitor reader);

    /** Computes the rows that the neighbours need, in the other copy. */
    void advanceEdges(int steps);

    /**
     * Computes the other rows and swaps the copies.
     *
     * @param exchange called now and then on this thread, to move the halo along; true once it has arrived
     */
    void advanceInterior(int steps, BooleanSupplier exchange);

    /** Copies the current copy over the other, as fast as memory allows: the roofline of one step a pass. */
    void copy();

    /** Waits for work that is only queued. */
    void await();

    /** This block's share of the fingerprint. */
    long fingerprint();

    /** The greatest difference between the two copies: after a pass of one step, the largest change in it. */
    double largestChange();

    /** This block's shares of the bins' means, for each row of bins that holds any of its rows. */
    double[] shrink(Bins down, Bins across);

    @Override
    void close();
}
