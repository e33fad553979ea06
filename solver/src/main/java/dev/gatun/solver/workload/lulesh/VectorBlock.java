package dev.gatun.solver.workload.lulesh;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorSpecies;

/** The same, a vector at a time. Each operation has a method of its own, small enough to be compiled whole and soon. */
final class VectorBlock extends Block {
    private static final VectorSpecies<Double> DOUBLES = DoubleVector.SPECIES_PREFERRED;
    private static final int STRIDE = DOUBLES.length();

    private VectorBlock(Formula.Program program) {
        super(program);
    }

    /** Not a constructor, so that the class is loaded only where there are vectors. */
    static Block create(Formula.Program program) {
        return new VectorBlock(program);
    }

    static String description() {
        return DOUBLES.vectorBitSize() + "-bit vector";
    }

    @Override
    void run(Formula.Instruction op, int count) {
        int to = op.to() * LANES;
        int a = op.a() * LANES;
        int b = op.b() * LANES;
        int c = op.c() * LANES;
        switch (op.operation()) {
            case ADD -> add(to, a, b, count);
            case SUBTRACT -> subtract(to, a, b, count);
            case MULTIPLY -> multiply(to, a, b, count);
            case DIVIDE -> divide(to, a, b, count);
            case PLUS_PRODUCT -> plusProduct(to, a, b, c, count);
            case MINUS_PRODUCT -> minusProduct(to, a, b, c, count);
            case ROOT -> root(to, a, count);
            case ABS -> abs(to, a, count);
            case PICK -> pick(to, a, b, c, op.d() * LANES, count);
        }
    }

    private DoubleVector at(int offset) {
        return DoubleVector.fromArray(DOUBLES, rows, offset);
    }

    private void add(int to, int a, int b, int count) {
        for (int i = 0; i < count; i += STRIDE) {
            at(a + i).add(at(b + i)).intoArray(rows, to + i);
        }
    }

    private void subtract(int to, int a, int b, int count) {
        for (int i = 0; i < count; i += STRIDE) {
            at(a + i).sub(at(b + i)).intoArray(rows, to + i);
        }
    }

    private void multiply(int to, int a, int b, int count) {
        for (int i = 0; i < count; i += STRIDE) {
            at(a + i).mul(at(b + i)).intoArray(rows, to + i);
        }
    }

    private void divide(int to, int a, int b, int count) {
        for (int i = 0; i < count; i += STRIDE) {
            at(a + i).div(at(b + i)).intoArray(rows, to + i);
        }
    }

    private void plusProduct(int to, int a, int b, int c, int count) {
        for (int i = 0; i < count; i += STRIDE) {
            at(b + i).fma(at(c + i), at(a + i)).intoArray(rows, to + i);
        }
    }

    private void minusProduct(int to, int a, int b, int c, int count) {
        for (int i = 0; i < count; i += STRIDE) {
            at(b + i).neg().fma(at(c + i), at(a + i)).intoArray(rows, to + i);
        }
    }

    private void root(int to, int a, int count) {
        for (int i = 0; i < count; i += STRIDE) {
            at(a + i).sqrt().intoArray(rows, to + i);
        }
    }

    private void abs(int to, int a, int count) {
        for (int i = 0; i < count; i += STRIDE) {
            at(a + i).abs().intoArray(rows, to + i);
        }
    }

    private void pick(int to, int a, int b, int c, int d, int count) {
        for (int i = 0; i < count; i += STRIDE) {
            at(d + i).blend(at(c + i), at(a + i).lt(at(b + i))).intoArray(rows, to + i);
        }
    }
}
