package dev.gatun.solver.workload.multigrid;

import dev.gatun.mpi.Op;
import dev.gatun.solver.rank.grid.Box;
import dev.gatun.solver.rank.grid.Field;
import dev.gatun.solver.rank.job.Team;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * A field that runs smoothly between the fixed sides: Coons's patch. Full multigrid needs such a start, since no coarse level can hold a jump beside
 * the ring. A cell is the sum of four products of its row's terms and its column's.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Blend(Axis down, Axis across, double[] top, double[] bottom, double[] left, double[] right) {
    static final int TERMS = 4;

    /** The weights of an axis's two sides in each of its cells, which count from 0. */
    record Axis(boolean firstFixed, boolean lastFixed, int cells) {
        static Axis of(Ring ring, Side first, Side last, int cells) {
            return new Axis(!ring.insulated().contains(first), !ring.insulated().contains(last), cells);
        }

        /** A bit for the first, and one for the last. */
        int fixedEnds() {
            return (firstFixed ? 1 : 0) | (lastFixed ? 2 : 0);
        }

        double ofFirst(int cell) {
            return !firstFixed ? 0 : lastFixed ? (cells - cell) / (cells + 1.0) : 1;
        }

        double ofLast(int cell) {
            return !lastFixed ? 0 : firstFixed ? (cell + 1) / (cells + 1.0) : 1;
        }
    }

    /** All ranks must call it. */
    static Blend of(Team team, Ring ring) {
        Box interior = ring.field().spec().interior();
        return new Blend(
                Axis.of(ring, Side.TOP, Side.BOTTOM, interior.rows().count()),
                Axis.of(ring, Side.LEFT, Side.RIGHT, interior.columns().count()),
                side(team, ring, Side.TOP),
                side(team, ring, Side.BOTTOM),
                side(team, ring, Side.LEFT),
                side(team, ring, Side.RIGHT));
    }

    Terms terms() {
        double[] ofRows = new double[TERMS * left.length];
        double[] ofColumns = new double[TERMS * top.length];
        for (int row = 0; row < left.length; row++) {
            double ofTop = down.ofFirst(row);
            double ofBottom = down.ofLast(row);
            ofRows[TERMS * row] = ofTop;
            ofRows[TERMS * row + 1] = ofBottom;
            // The left and right give only what the top and bottom leave to be made up.
            ofRows[TERMS * row + 2] = left[row] - (ofTop * top[0] + ofBottom * bottom[0]);
            ofRows[TERMS * row + 3] = right[row] - (ofTop * top[top.length - 1] + ofBottom * bottom[top.length - 1]);
        }
        for (int column = 0; column < top.length; column++) {
            ofColumns[TERMS * column] = top[column];
            ofColumns[TERMS * column + 1] = bottom[column];
            ofColumns[TERMS * column + 2] = across.ofFirst(column);
            ofColumns[TERMS * column + 3] = across.ofLast(column);
        }
        return new Terms(ofRows, ofColumns);
    }

    /** The whole of it, on every rank. An insulated one is zeros. */
    private static double[] side(Team team, Ring ring, Side side) {
        Field field = ring.field();
        Box line = side.ring(field.spec().interior());
        Box mine = line.intersect(field.owned());
        long[] bits = new long[(int) line.cells()];
        if (mine.cells() > 0 && !ring.insulated().contains(side)) {
            long first = line.index(0, mine.rows().first(), mine.columns().first());
            field.read(mine, MemorySegment.ofArray(bits).asSlice(first * Long.BYTES));
        }
        team.reduce(bits, Op.BITWISE_OR);
        return MemorySegment.ofArray(bits).toArray(ValueLayout.JAVA_DOUBLE);
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Terms(double[] ofRows, double[] ofColumns) {
        /** Rows and columns count from the ring. */
        void write(int row, int firstColumn, double[] cells) {
            int i = TERMS * (row - 1);
            for (int cell = 0; cell < cells.length; cell++) {
                int j = TERMS * (firstColumn + cell - 1);
                cells[cell] = (ofRows[i] * ofColumns[j] + ofRows[i + 1] * ofColumns[j + 1])
                        + (ofRows[i + 2] * ofColumns[j + 2] + ofRows[i + 3] * ofColumns[j + 3]);
            }
        }
    }
}
