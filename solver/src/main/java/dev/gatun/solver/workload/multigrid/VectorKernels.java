package dev.gatun.solver.workload.multigrid;

import static jdk.incubator.vector.DoubleVector.fromMemorySegment;

import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * The same operations in the same order, a vector at a time, where the rows lie.
 *
 * <p>No helper takes or returns a vector: it might not be inlined, and each vector would then be allocated.
 */
final class VectorKernels extends RowKernels {
    /** No wider than a line, whatever the machine has. */
    private static final VectorSpecies<Double> S = DoubleVector.SPECIES_PREFERRED.length() > Patch.LINE_CELLS
            ? DoubleVector.SPECIES_512
            : DoubleVector.SPECIES_PREFERRED;

    private static final ByteOrder ORDER = ByteOrder.nativeOrder();
    private static final int LANES = S.length();
    private static final long VECTOR = S.vectorByteSize();

    /** Lanes of two vectors laid end to end: every other one, and the two vectors' lanes by turns. */
    private static final DoubleVector EVENS = lanes(lane -> 2 * lane);

    private static final DoubleVector ODDS = lanes(lane -> 2 * lane + 1);
    private static final DoubleVector FIRST_PAIRS = lanes(lane -> lane / 2 + lane % 2 * LANES);
    private static final DoubleVector LAST_PAIRS = lanes(lane -> (LANES + lane) / 2 + lane % 2 * LANES);

    private final MemorySegment m;

    VectorKernels(MemorySegment memory) {
        super(memory);
        m = memory;
    }

    private static DoubleVector lanes(IntUnaryOperator source) {
        return DoubleVector.fromArray(
                S, IntStream.range(0, LANES).map(source).asDoubleStream().toArray(), 0);
    }

    static String description() {
        return S.vectorBitSize() + "-bit vector";
    }

    private static int covering(int count) {
        return (count + LANES - 1) / LANES;
    }

    @Override
    void inflow(long out, long up, long mid, long down, Links links, int count) {
        fourFlows(
                out,
                up,
                mid,
                down,
                links.here(Stencil.EAST),
                links.above(Stencil.SOUTH),
                links.here(Stencil.SOUTH),
                count);
        if (links.ninePoints()) {
            addFlows(
                    out,
                    mid,
                    up - CELL,
                    links.above(Stencil.FALLING) - CELL,
                    down + CELL,
                    links.here(Stencil.FALLING),
                    count);
            addFlows(
                    out,
                    mid,
                    up + CELL,
                    links.above(Stencil.RISING),
                    down - CELL,
                    links.here(Stencil.RISING) - CELL,
                    count);
            subtractProducts(out, links.here(Stencil.GROUND), mid, count);
        }
    }

    @Override
    void relax(long out, long up, long mid, long down, Links links, double damping, long rhs, int count) {
        inflow(out, up, mid, down, links, count);
        relax(out, mid, damping, links.here(Stencil.SCALE), rhs, out, count);
    }

    @Override
    void relaxFromZero(long out, long zeros, long scale, double damping, long rhs, int count) {
        relax(out, zeros, damping, scale, rhs, zeros, count);
    }

    private void fourFlows(long out, long up, long mid, long down, long east, long north, long south, int count) {
        for (int i = 0; i < covering(count); i++) {
            long c = i * VECTOR;
            DoubleVector own = fromMemorySegment(S, m, mid + c, ORDER);
            DoubleVector fromWest = fromMemorySegment(S, m, east - CELL + c, ORDER)
                    .mul(fromMemorySegment(S, m, mid - CELL + c, ORDER).sub(own));
            DoubleVector fromEast = fromMemorySegment(S, m, east + c, ORDER)
                    .mul(fromMemorySegment(S, m, mid + CELL + c, ORDER).sub(own));
            DoubleVector fromNorth = fromMemorySegment(S, m, north + c, ORDER)
                    .mul(fromMemorySegment(S, m, up + c, ORDER).sub(own));
            DoubleVector fromSouth = fromMemorySegment(S, m, south + c, ORDER)
                    .mul(fromMemorySegment(S, m, down + c, ORDER).sub(own));
            fromWest.add(fromEast).add(fromNorth.add(fromSouth)).intoMemorySegment(m, out + c, ORDER);
        }
    }

    private void addFlows(long out, long own, long a, long toA, long b, long toB, int count) {
        for (int i = 0; i < covering(count); i++) {
            long c = i * VECTOR;
            DoubleVector mine = fromMemorySegment(S, m, own + c, ORDER);
            DoubleVector fromA = fromMemorySegment(S, m, toA + c, ORDER)
                    .mul(fromMemorySegment(S, m, a + c, ORDER).sub(mine));
            DoubleVector fromB = fromMemorySegment(S, m, toB + c, ORDER)
                    .mul(fromMemorySegment(S, m, b + c, ORDER).sub(mine));
            fromMemorySegment(S, m, out + c, ORDER).add(fromA.add(fromB)).intoMemorySegment(m, out + c, ORDER);
        }
    }

    private void subtractProducts(long out, long a, long b, int count) {
        for (int i = 0; i < covering(count); i++) {
            long c = i * VECTOR;
            DoubleVector product = fromMemorySegment(S, m, a + c, ORDER).mul(fromMemorySegment(S, m, b + c, ORDER));
            fromMemorySegment(S, m, out + c, ORDER).sub(product).intoMemorySegment(m, out + c, ORDER);
        }
    }

    private void relax(long out, long u, double damping, long scale, long rhs, long inflow, int count) {
        for (int i = 0; i < covering(count); i++) {
            long c = i * VECTOR;
            DoubleVector residual =
                    fromMemorySegment(S, m, rhs + c, ORDER).add(fromMemorySegment(S, m, inflow + c, ORDER));
            DoubleVector change =
                    fromMemorySegment(S, m, scale + c, ORDER).mul(damping).mul(residual);
            fromMemorySegment(S, m, u + c, ORDER).add(change).intoMemorySegment(m, out + c, ORDER);
        }
    }

    @Override
    void weigh(long out, long a, long ofA, long b, long ofB, int count) {
        for (int i = 0; i < covering(count); i++) {
            long c = i * VECTOR;
            DoubleVector one = fromMemorySegment(S, m, a + c, ORDER).mul(fromMemorySegment(S, m, ofA + c, ORDER));
            DoubleVector other = fromMemorySegment(S, m, b + c, ORDER).mul(fromMemorySegment(S, m, ofB + c, ORDER));
            one.add(other).intoMemorySegment(m, out + c, ORDER);
        }
    }

    @Override
    void addGathered(long out, long fine, long before, long own, long after, int count) {
        for (int i = 0; i < covering(count); i++) {
            long c = i * VECTOR;
            DoubleVector low = fromMemorySegment(S, m, fine + 2 * c, ORDER);
            DoubleVector high = fromMemorySegment(S, m, fine + VECTOR + 2 * c, ORDER);
            DoubleVector left = EVENS.selectFrom(
                    fromMemorySegment(S, m, fine - CELL + 2 * c, ORDER),
                    fromMemorySegment(S, m, fine - CELL + VECTOR + 2 * c, ORDER));
            DoubleVector sum = left.mul(fromMemorySegment(S, m, before + c, ORDER))
                    .add(EVENS.selectFrom(low, high).mul(fromMemorySegment(S, m, own + c, ORDER)))
                    .add(ODDS.selectFrom(low, high).mul(fromMemorySegment(S, m, after + c, ORDER)));
            fromMemorySegment(S, m, out + c, ORDER).add(sum).intoMemorySegment(m, out + c, ORDER);
        }
    }

    @Override
    void addInterleaved(long fine, long even, long odd, int count) {
        for (int i = 0; i < covering(count); i++) {
            long c = i * VECTOR;
            long at = fine + 2 * c;
            DoubleVector evens = fromMemorySegment(S, m, even + c, ORDER);
            DoubleVector odds = fromMemorySegment(S, m, odd + c, ORDER);
            fromMemorySegment(S, m, at, ORDER)
                    .add(FIRST_PAIRS.selectFrom(evens, odds))
                    .intoMemorySegment(m, at, ORDER);
            fromMemorySegment(S, m, at + VECTOR, ORDER)
                    .add(LAST_PAIRS.selectFrom(evens, odds))
                    .intoMemorySegment(m, at + VECTOR, ORDER);
        }
    }

    @Override
    void addTimes(long out, long a, double factor, long b, int count) {
        int vectors = count / LANES;
        for (int i = 0; i < vectors; i++) {
            long c = i * VECTOR;
            fromMemorySegment(S, m, a + c, ORDER)
                    .add(fromMemorySegment(S, m, b + c, ORDER).mul(factor))
                    .intoMemorySegment(m, out + c, ORDER);
        }
        long done = vectors * VECTOR;
        if (count % LANES > 0) {
            super.addTimes(out + done, a + done, factor, b + done, count % LANES);
        }
    }

    @Override
    double largestMagnitude(long cells, int count) {
        int vectors = count / LANES;
        double ofRest = count % LANES > 0 ? super.largestMagnitude(cells + vectors * VECTOR, count % LANES) : 0;
        DoubleVector largest = DoubleVector.broadcast(S, ofRest);
        for (int i = 0; i < vectors; i++) {
            largest = largest.max(
                    fromMemorySegment(S, m, cells + i * VECTOR, ORDER).abs());
        }
        return largest.reduceLanes(VectorOperators.MAX);
    }

    @Override
    double sliceProducts(long a, long b, int count, double[] rounders, double[] sums) {
        int vectors = count / LANES;
        long done = vectors * VECTOR;
        double ofRest = count % LANES > 0 ? super.sliceProducts(a + done, b + done, count % LANES, rounders, sums) : 0;
        double high = rounders[0];
        double middle = rounders[1];
        double low = rounders[2];
        DoubleVector largest = DoubleVector.broadcast(S, ofRest);
        DoubleVector highs = DoubleVector.zero(S);
        DoubleVector middles = highs;
        DoubleVector lows = highs;
        for (int i = 0; i < vectors; i++) {
            DoubleVector term =
                    fromMemorySegment(S, m, a + i * VECTOR, ORDER).mul(fromMemorySegment(S, m, b + i * VECTOR, ORDER));
            DoubleVector ofHigh = term.add(high).sub(high);
            DoubleVector rest = term.sub(ofHigh);
            DoubleVector ofMiddle = rest.add(middle).sub(middle);
            largest = largest.max(term.abs());
            highs = highs.add(ofHigh);
            middles = middles.add(ofMiddle);
            lows = lows.add(rest.sub(ofMiddle).add(low).sub(low));
        }
        sums[0] += highs.reduceLanes(VectorOperators.ADD);
        sums[1] += middles.reduceLanes(VectorOperators.ADD);
        sums[2] += lows.reduceLanes(VectorOperators.ADD);
        return largest.reduceLanes(VectorOperators.MAX);
    }
}
