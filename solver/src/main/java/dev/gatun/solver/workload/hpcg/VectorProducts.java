package dev.gatun.solver.workload.hpcg;

import static dev.gatun.solver.workload.hpcg.HostRows.SLICE_ROWS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/**
 * The same, with a row in each lane. Vectors cannot gather from native memory, so where the lanes' columns turn out to follow
 * one another they are loaded at once, and elsewhere one by one.
 */
final class VectorProducts extends SliceProducts {
    private static final VectorSpecies<Double> DOUBLES = DoubleVector.SPECIES_PREFERRED.length() > SLICE_ROWS
            ? DoubleVector.SPECIES_512
            : DoubleVector.SPECIES_PREFERRED;
    private static final int LANES = DOUBLES.length();
    private static final VectorSpecies<Integer> INTS =
            VectorSpecies.of(int.class, VectorShape.forBitSize(LANES * Integer.SIZE));
    private static final IntVector STEPS = IntVector.zero(INTS).addIndex(1);
    private static final ByteOrder ORDER = ByteOrder.nativeOrder();

    /** A cache line of its own. */
    private final MemorySegment gathered =
            Arena.ofAuto().allocate(SLICE_ROWS * Double.BYTES, SLICE_ROWS * Double.BYTES);

    /** Not a constructor, so that the class is loaded only where there are vectors. */
    static SliceProducts create() {
        return new VectorProducts();
    }

    static String description() {
        return DOUBLES.vectorBitSize() + "-bit vector";
    }

    @Override
    void addSlice(
            MemorySegment columns, MemorySegment values, long first, long end, MemorySegment x, double[] sums, int at) {
        for (int lane = 0; lane < SLICE_ROWS; lane += LANES) {
            DoubleVector sum = DoubleVector.fromArray(DOUBLES, sums, at + lane);
            for (long i = first + lane; i < end; i += SLICE_ROWS) {
                MemorySegment from = x;
                int column = columns.getAtIndex(JAVA_INT_UNALIGNED, i);
                IntVector wanted = IntVector.fromMemorySegment(INTS, columns, i * Integer.BYTES, ORDER);
                if (!wanted.sub(STEPS).eq(column).allTrue()) {
                    from = gather(columns, i, x);
                    column = 0;
                }
                sum = sum.add(DoubleVector.fromMemorySegment(DOUBLES, values, i * Double.BYTES, ORDER)
                        .mul(DoubleVector.fromMemorySegment(DOUBLES, from, (long) column * Double.BYTES, ORDER)));
            }
            sum.intoArray(sums, at + lane);
        }
    }

    private MemorySegment gather(MemorySegment columns, long first, MemorySegment x) {
        for (int lane = 0; lane < LANES; lane++) {
            gathered.setAtIndex(
                    JAVA_DOUBLE_UNALIGNED,
                    lane,
                    x.getAtIndex(JAVA_DOUBLE_UNALIGNED, columns.getAtIndex(JAVA_INT_UNALIGNED, first + lane)));
        }
        return gathered;
    }
}
