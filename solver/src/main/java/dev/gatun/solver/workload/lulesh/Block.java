package dev.gatun.solver.workload.lulesh;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;

/** Runs a {@link Formula.Program} on some elements, in plain Java. Each of its values is a row, with a lane for each element. */
class Block {
    /** Fewer would leave more of the rows in the first cache, but spend longer between operations. */
    static final int LANES = 256;

    final double[] rows;

    private final Formula.Program program;

    Block(Formula.Program program) {
        this.program = program;
        rows = new double[program.rows() * LANES];
        program.constants().forEach((row, value) -> IntStream.range(0, LANES).forEach(lane -> set(row, lane, value)));
    }

    /** The inputs are the first rows. */
    final void set(int row, int lane, double value) {
        rows[row * LANES + lane] = value;
    }

    final double get(int row, int lane) {
        return rows[row * LANES + lane];
    }

    /** Fills a row with {@code from[offset + indexes[lane]]}. */
    final void gather(int row, MemorySegment from, long offset, int[] indexes, int count) {
        for (int lane = 0; lane < count; lane++) {
            set(row, lane, from.getAtIndex(JAVA_DOUBLE, offset + indexes[lane]));
        }
    }

    final void load(int row, MemorySegment from, long first, int count) {
        MemorySegment.copy(from, JAVA_DOUBLE, first * Double.BYTES, rows, row * LANES, count);
    }

    /** The row that holds an output. */
    final int output(int number) {
        return program.outputs().get(number);
    }

    final void store(int output, MemorySegment to, long first, int count) {
        MemorySegment.copy(rows, output(output) * LANES, to, JAVA_DOUBLE, first * Double.BYTES, count);
    }

    final double least(int output, int count) {
        int row = output(output);
        double least = Double.POSITIVE_INFINITY;
        for (int lane = 0; lane < count; lane++) {
            least = get(row, lane) < least ? get(row, lane) : least;
        }
        return least;
    }

    final void run(int stage, int count) {
        for (Formula.Instruction instruction : program.stages().get(stage)) {
            run(instruction, count);
        }
    }

    void run(Formula.Instruction op, int count) {
        for (int lane = 0; lane < count; lane++) {
            double a = get(op.a(), lane);
            double b = get(op.b(), lane);
            set(
                    op.to(),
                    lane,
                    switch (op.operation()) {
                        case ADD -> a + b;
                        case SUBTRACT -> a - b;
                        case MULTIPLY -> a * b;
                        case DIVIDE -> a / b;
                        case PLUS_PRODUCT -> Math.fma(b, get(op.c(), lane), a);
                        case MINUS_PRODUCT -> Math.fma(-b, get(op.c(), lane), a);
                        case ROOT -> Math.sqrt(a);
                        case ABS -> Math.abs(a);
                        case PICK -> get(a < b ? op.c() : op.d(), lane);
                    });
        }
    }
}
