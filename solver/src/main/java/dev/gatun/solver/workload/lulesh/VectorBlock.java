package dev.gatun.solver.workload.lulesh;

import java.nio.ByteOrder;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorSpecies;

/** The same, a vector at a time. Each operation has a method of its own, small enough to be compiled whole and soon. */
final class VectorBlock extends Block {
    private static final VectorSpecies<Double> DOUBLES = DoubleVector.SPECIES_PREFERRED;
    private static final int STRIDE = DOUBLES.vectorByteSize();
    private static final ByteOrder ORDER = ByteOrder.nativeOrder();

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
        int bytes = count * Double.BYTES;
        long to = op.to() * ROW_BYTES;
        long a = op.a() * ROW_BYTES;
        long b = op.b() * ROW_BYTES;
        long c = op.c() * ROW_BYTES;
        switch (op.operation()) {
            case ADD -> add(to, a, b, bytes);
            case SUBTRACT -> subtract(to, a, b, bytes);
            case MULTIPLY -> multiply(to, a, b, bytes);
            case DIVIDE -> divide(to, a, b, bytes);
            case PLUS_PRODUCT -> plusProduct(to, a, b, c, bytes);
            case MINUS_PRODUCT -> minusProduct(to, a, b, c, bytes);
            case ROOT -> root(to, a, bytes);
            case ABS -> abs(to, a, bytes);
            case PICK -> pick(to, a, b, c, op.d() * ROW_BYTES, bytes);
        }
    }

    private DoubleVector at(long offset) {
        return DoubleVector.fromMemorySegment(DOUBLES, rows, offset, ORDER);
    }

    private void add(long to, long a, long b, int bytes) {
        for (int i = 0; i < bytes; i += STRIDE) {
            at(a + i).add(at(b + i)).intoMemorySegment(rows, to + i, ORDER);
        }
    }

    private void subtract(long to, long a, long b, int bytes) {
        for (int i = 0; i < bytes; i += STRIDE) {
            at(a + i).sub(at(b + i)).intoMemorySegment(rows, to + i, ORDER);
        }
    }

    private void multiply(long to, long a, long b, int bytes) {
        for (int i = 0; i < bytes; i += STRIDE) {
            at(a + i).mul(at(b + i)).intoMemorySegment(rows, to + i, ORDER);
        }
    }

    private void divide(long to, long a, long b, int bytes) {
        for (int i = 0; i < bytes; i += STRIDE) {
            at(a + i).div(at(b + i)).intoMemorySegment(rows, to + i, ORDER);
        }
    }

    private void plusProduct(long to, long a, long b, long c, int bytes) {
        for (int i = 0; i < bytes; i += STRIDE) {
            at(b + i).fma(at(c + i), at(a + i)).intoMemorySegment(rows, to + i, ORDER);
        }
    }

    private void minusProduct(long to, long a, long b, long c, int bytes) {
        for (int i = 0; i < bytes; i += STRIDE) {
            at(b + i).neg().fma(at(c + i), at(a + i)).intoMemorySegment(rows, to + i, ORDER);
        }
    }

    private void root(long to, long a, int bytes) {
        for (int i = 0; i < bytes; i += STRIDE) {
            at(a + i).sqrt().intoMemorySegment(rows, to + i, ORDER);
        }
    }

    private void abs(long to, long a, int bytes) {
        for (int i = 0; i < bytes; i += STRIDE) {
            at(a + i).abs().intoMemorySegment(rows, to + i, ORDER);
        }
    }

    private void pick(long to, long a, long b, long c, long d, int bytes) {
        for (int i = 0; i < bytes; i += STRIDE) {
            at(d + i).blend(at(c + i), at(a + i).lt(at(b + i))).intoMemorySegment(rows, to + i, ORDER);
        }
    }
}
