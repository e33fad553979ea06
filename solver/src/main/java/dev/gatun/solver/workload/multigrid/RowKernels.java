package dev.gatun.solver.workload.multigrid;

import static dev.gatun.solver.workload.multigrid.Window.MAX_CELLS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.MemorySegment;

/**
 * A cycle's operations, on stretches of rows that are named by their byte offsets in the {@link HostMemory}. Those that say so go on to the end of a whole
 * line of cells. Each thread has its own.
 *
 * <p>It runs {@link RowLoops} on copies of the rows. Until it is optimised, code that reads native memory cell by cell is fifty times slower than this, so
 * these kernels finish a small problem before the vector ones would be compiled.
 */
sealed class RowKernels permits VectorKernels {
    static final long CELL = Double.BYTES;

    /** A stretch of a row's links: where it lies in the stencil's first plane, and where that of the row above does. */
    record Links(long here, long above, long planeBytes, boolean ninePoints) {
        static Links of(Patch stencil, int row, int column) {
            return new Links(
                    stencil.at(row, column),
                    stencil.at(row - 1, column),
                    stencil.planeBytes(),
                    stencil.planes() == Stencil.NINE_POINT_PLANES);
        }

        long here(int plane) {
            return here + plane * planeBytes;
        }

        long above(int plane) {
            return above + plane * planeBytes;
        }
    }

    private final MemorySegment memory;
    private final double[][] copies = new double[5][2 * MAX_CELLS];

    /** By plane: the copies of the last links that were used. With one material, nearly all rows have the same. */
    private final double[][] linksHere = new double[Stencil.GROUND + 1][MAX_CELLS];

    private final double[][] linksAbove = new double[Stencil.GROUND + 1][MAX_CELLS];
    private long copiedHere = -1;
    private long copiedAbove;
    private int copiedCount;

    RowKernels(MemorySegment memory) {
        this.memory = memory;
    }

    private double[] load(int slot, long from, int count) {
        return load(copies[slot], from, count);
    }

    private double[] load(double[] to, long from, int count) {
        MemorySegment.copy(memory, JAVA_DOUBLE, from, to, 0, count);
        return to;
    }

    private void store(double[] cells, long to, int count) {
        MemorySegment.copy(cells, 0, memory, JAVA_DOUBLE, to, count);
    }

    /** A stencil does not change once a kernel has read it. */
    private void load(Links links, int count) {
        if (links.here() == copiedHere && links.above() == copiedAbove && count == copiedCount) {
            return;
        }
        for (int plane = Stencil.SCALE; plane <= (links.ninePoints() ? Stencil.GROUND : Stencil.SOUTH); plane++) {
            // Links to the west are held by the cell there.
            long west = plane == Stencil.EAST || plane == Stencil.RISING ? CELL : 0;
            load(linksHere[plane], links.here(plane) - west, count + 1);
            if (plane >= Stencil.SOUTH && plane <= Stencil.RISING) {
                load(linksAbove[plane], links.above(plane) - (plane == Stencil.FALLING ? CELL : 0), count);
            }
        }
        copiedHere = links.here();
        copiedAbove = links.above();
        copiedCount = count;
    }

    /** The heat that flows into each cell, which is -A u. By whole lines. */
    void inflow(long out, long up, long mid, long down, Links links, int count) {
        store(inflow(up, mid, down, links, count), out, count);
    }

    /** It leaves the copy of {@code mid} in slot 1. */
    private double[] inflow(long up, long mid, long down, Links links, int count) {
        load(links, count);
        double[] result = copies[0];
        double[] own = load(1, mid - CELL, count + 2);
        double[] north = load(2, up - CELL, count + 2);
        double[] south = load(3, down - CELL, count + 2);
        RowLoops.flowsAcross(result, own, linksHere[Stencil.EAST], count);
        RowLoops.addUpright(result, north, own, south, linksAbove[Stencil.SOUTH], linksHere[Stencil.SOUTH], count);
        if (links.ninePoints()) {
            RowLoops.addDiagonal(
                    result, north, own, south, linksAbove[Stencil.FALLING], linksHere[Stencil.FALLING], count);
            RowLoops.addDiagonal(
                    result, south, own, north, linksHere[Stencil.RISING], linksAbove[Stencil.RISING], count);
            RowLoops.subtractGround(result, own, linksHere[Stencil.GROUND], count);
        }
        return result;
    }

    /** A damped Jacobi step: mid + damping x scale x (rhs + inflow). By whole lines. */
    void relax(long out, long up, long mid, long down, Links links, double damping, long rhs, int count) {
        double[] result = inflow(up, mid, down, links, count);
        RowLoops.relax(result, copies[1], damping, linksHere[Stencil.SCALE], load(2, rhs, count), count);
        store(result, out, count);
    }

    /** The same from a row of {@code zeros}, into which nothing flows. */
    void relaxFromZero(long out, long zeros, long scale, double damping, long rhs, int count) {
        double[] result = load(0, zeros, count);
        RowLoops.relax(result, load(1, zeros, count + 1), damping, load(2, scale, count), load(3, rhs, count), count);
        store(result, out, count);
    }

    /** a x ofA + b x ofB. By whole lines. */
    void weigh(long out, long a, long ofA, long b, long ofB, int count) {
        RowLoops.weigh(load(0, a, count), load(1, ofA, count), load(2, b, count), load(3, ofB, count), count);
        store(copies[0], out, count);
    }

    /** Adds to cell i the weighted sum of fine cells 2i - 1, 2i and 2i + 1. By whole lines. */
    void addGathered(long out, long fine, long before, long own, long after, int count) {
        RowLoops.addGathered(
                load(0, out, count),
                load(1, fine - CELL, 2 * count + 1),
                load(2, before, count),
                load(3, own, count),
                load(4, after, count),
                count);
        store(copies[0], out, count);
    }

    /** Adds cell i of {@code even} to fine cell 2i, and that of {@code odd} to the next. By whole lines. */
    void addInterleaved(long fine, long even, long odd, int count) {
        RowLoops.addInterleaved(load(0, fine, 2 * count), load(1, even, count), load(2, odd, count), count);
        store(copies[0], fine, 2 * count);
    }

    void copy(long out, long from, int count) {
        MemorySegment.copy(memory, from, memory, out, count * CELL);
    }

    /** a + factor x b. */
    void addTimes(long out, long a, double factor, long b, int count) {
        RowLoops.addTimes(load(0, a, count), factor, load(1, b, count), count);
        store(copies[0], out, count);
    }

    double largestMagnitude(long cells, int count) {
        return RowLoops.largestMagnitude(load(0, cells, count), count);
    }

    /** Does a {@link ReproducibleSum.Slicer}'s work on the products of a and b. */
    double sliceProducts(long a, long b, int count, double[] rounders, double[] sums) {
        RowLoops.multiply(load(0, a, count), load(1, b, count), count);
        return ReproducibleSum.slice(copies[0], count, rounders, sums);
    }
}
