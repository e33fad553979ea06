package dev.gatun.solver.workload.hpcg;

import static dev.gatun.solver.workload.hpcg.HostArrays.real;
import static dev.gatun.solver.workload.hpcg.HostArrays.whole;
import static dev.gatun.solver.workload.hpcg.HostRows.SLICE_ROWS;

import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/**
 * The same, with a row in each lane. Every column index is read. Where a vector's turn out to follow one another, x is
 * loaded in one piece, as a GPU's memory system would: the Vector API cannot gather from native memory.
 */
final class VectorProducts extends SliceProducts {
    private static final VectorSpecies<Double> DOUBLES = DoubleVector.SPECIES_PREFERRED.length() > SLICE_ROWS
            ? DoubleVector.SPECIES_512
            : DoubleVector.SPECIES_PREFERRED;
    private static final VectorSpecies<Integer> INTS =
            IntVector.SPECIES_PREFERRED.withShape(VectorShape.forBitSize(DOUBLES.vectorBitSize() / 2));
    private static final int LANES = DOUBLES.length();
    private static final IntVector LANE_NUMBERS = IntVector.zero(INTS).addIndex(1);
    private static final ByteOrder ORDER = ByteOrder.nativeOrder();

    private final double[] gathered = new double[LANES];

    /** Not a constructor, so that the class is loaded only where there are vectors. */
    static SliceProducts create() {
        return new VectorProducts();
    }

    static String description() {
        return DOUBLES.vectorBitSize() + "-bit vector";
    }

    @Override
    void addSlice(
            MemorySegment columns,
            MemorySegment values,
            long first,
            int width,
            MemorySegment x,
            double[] sums,
            int at) {
        for (int lane = 0; lane < SLICE_ROWS; lane += LANES) {
            DoubleVector sum = DoubleVector.fromArray(DOUBLES, sums, at + lane);
            long entry = first + lane;
            for (int k = 0; k < width; k++, entry += SLICE_ROWS) {
                int column = whole(columns, entry);
                DoubleVector value = DoubleVector.fromMemorySegment(DOUBLES, values, entry * Double.BYTES, ORDER);
                if (IntVector.fromMemorySegment(INTS, columns, entry * Integer.BYTES, ORDER)
                        .eq(LANE_NUMBERS.add(column))
                        .allTrue()) {
                    sum = sum.add(
                            value.mul(DoubleVector.fromMemorySegment(DOUBLES, x, (long) column * Double.BYTES, ORDER)));
                } else {
                    for (int i = 0; i < LANES; i++) {
                        gathered[i] = real(x, whole(columns, entry + i));
                    }
                    sum = sum.add(value.mul(DoubleVector.fromArray(DOUBLES, gathered, 0)));
                }
            }
            sum.intoArray(sums, at + lane);
        }
    }
}
