package dev.gatun.solver.workload.multigrid;

import static dev.gatun.solver.workload.multigrid.Window.MAX_CELLS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.MemorySegment;

/**
 * Works on copies of the rows. Until it is optimised, code that reads native memory cell by cell is fifty times slower
 * than this, so these kernels finish a small problem before the vector ones would be compiled.
 */
sealed class HeapKernels implements RowKernels permits VectorKernels {
    private final MemorySegment memory;
    private final double[][] copies = new double[6][2 * MAX_CELLS];

    HeapKernels(MemorySegment memory) {
        this.memory = memory;
    }

    private double[] load(int slot, long from, int count) {
        MemorySegment.copy(memory, JAVA_DOUBLE, from, copies[slot], 0, count);
        return copies[slot];
    }

    private void store(double[] cells, long to, int count) {
        MemorySegment.copy(cells, 0, memory, JAVA_DOUBLE, to, count);
    }

    @Override
    public void inflow(long out, long up, long mid, long down, long east, long north, long south, int count) {
        double[] row = load(1, mid - CELL, count + 2);
        double[] across = load(2, east - CELL, count + 1);
        double[] result = copies[0];
        for (int i = 0; i < count; i++) {
            result[i] = across[i] * (row[i] - row[i + 1]) + across[i + 1] * (row[i + 2] - row[i + 1]);
        }
        addFlows(result, mid, up, north, down, south, count);
        store(result, out, count);
    }

    @Override
    public void addFlows(long out, long own, long a, long toA, long b, long toB, int count) {
        addFlows(load(0, out, count), own, a, toA, b, toB, count);
        store(copies[0], out, count);
    }

    private void addFlows(double[] result, long own, long a, long toA, long b, long toB, int count) {
        double[] mine = load(1, own, count);
        double[] one = load(2, a, count);
        double[] toOne = load(3, toA, count);
        double[] other = load(4, b, count);
        double[] toOther = load(5, toB, count);
        for (int i = 0; i < count; i++) {
            result[i] += toOne[i] * (one[i] - mine[i]) + toOther[i] * (other[i] - mine[i]);
        }
    }

    @Override
    public void subtractProducts(long out, long a, long b, int count) {
        double[] result = load(0, out, count);
        double[] one = load(1, a, count);
        double[] other = load(2, b, count);
        for (int i = 0; i < count; i++) {
            result[i] -= one[i] * other[i];
        }
        store(result, out, count);
    }

    @Override
    public void relax(long out, long u, double damping, long scale, long rhs, long inflow, int count) {
        double[] result = load(0, u, count);
        double[] scales = load(1, scale, count);
        double[] given = load(2, rhs, count);
        double[] flows = load(3, inflow, count);
        for (int i = 0; i < count; i++) {
            result[i] += damping * scales[i] * (given[i] + flows[i]);
        }
        store(result, out, count);
    }

    @Override
    public void weigh(long out, long a, long ofA, long b, long ofB, int count) {
        double[] result = load(0, a, count);
        double[] ofOne = load(1, ofA, count);
        double[] other = load(2, b, count);
        double[] ofOther = load(3, ofB, count);
        for (int i = 0; i < count; i++) {
            result[i] = result[i] * ofOne[i] + other[i] * ofOther[i];
        }
        store(result, out, count);
    }

    @Override
    public void addGathered(long out, long fine, long before, long own, long after, int count) {
        double[] result = load(0, out, count);
        double[] cells = load(1, fine - CELL, 2 * count + 1);
        double[] ofBefore = load(2, before, count);
        double[] ofOwn = load(3, own, count);
        double[] ofAfter = load(4, after, count);
        for (int i = 0; i < count; i++) {
            result[i] += cells[2 * i] * ofBefore[i] + cells[2 * i + 1] * ofOwn[i] + cells[2 * i + 2] * ofAfter[i];
        }
        store(result, out, count);
    }

    @Override
    public void addInterleaved(long fine, long even, long odd, int count) {
        double[] result = load(0, fine, 2 * count);
        double[] evens = load(1, even, count);
        double[] odds = load(2, odd, count);
        for (int i = 0; i < count; i++) {
            result[2 * i] += evens[i];
            result[2 * i + 1] += odds[i];
        }
        store(result, fine, 2 * count);
    }

    @Override
    public void copy(long out, long from, int count) {
        MemorySegment.copy(memory, from, memory, out, count * CELL);
    }

    @Override
    public void addTimes(long out, long a, double factor, long b, int count) {
        double[] result = load(0, a, count);
        double[] other = load(1, b, count);
        for (int i = 0; i < count; i++) {
            result[i] += factor * other[i];
        }
        store(result, out, count);
    }

    @Override
    public double largestMagnitude(long cells, int count) {
        double[] values = load(0, cells, count);
        double largest = 0;
        for (int i = 0; i < count; i++) {
            largest = Math.max(largest, Math.abs(values[i]));
        }
        return largest;
    }

    @Override
    public double sliceProducts(long a, long b, int count, double[] rounders, double[] sums) {
        double[] one = load(0, a, count);
        double[] other = load(1, b, count);
        for (int i = 0; i < count; i++) {
            one[i] *= other[i];
        }
        return ReproducibleSum.slice(one, count, rounders, sums);
    }
}
