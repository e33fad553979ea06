package dev.gatun.solver.workload.hpcg;

import static dev.gatun.solver.workload.hpcg.HostRows.SLICE_ROWS;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorSpecies;

/** The same, with a row in each lane. */
final class VectorProducts extends SliceProducts {
    private static final VectorSpecies<Double> DOUBLES = DoubleVector.SPECIES_PREFERRED.length() > SLICE_ROWS
            ? DoubleVector.SPECIES_512
            : DoubleVector.SPECIES_PREFERRED;
    private static final int LANES = DOUBLES.length();

    /** Not a constructor, so that the class is loaded only where there are vectors. */
    static SliceProducts create() {
        return new VectorProducts();
    }

    static String description() {
        return DOUBLES.vectorBitSize() + "-bit vector";
    }

    @Override
    void sum(int first, int end, double[] sums, int at) {
        for (int lane = 0; lane < SLICE_ROWS; lane += LANES) {
            DoubleVector sum = DoubleVector.fromArray(DOUBLES, sums, at + lane);
            for (int i = first + lane; i < end; i += SLICE_ROWS) {
                sum = sum.add(DoubleVector.fromArray(DOUBLES, products, i));
            }
            sum.intoArray(sums, at + lane);
        }
    }
}
