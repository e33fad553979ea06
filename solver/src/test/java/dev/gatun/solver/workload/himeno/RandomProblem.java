package dev.gatun.solver.workload.himeno;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.gatun.mpi.HostBuffer;
import dev.gatun.solver.rank.grid.Box;
import dev.gatun.solver.rank.grid.CellType;
import dev.gatun.solver.rank.grid.Decomposition;
import dev.gatun.solver.rank.grid.DeviceField;
import dev.gatun.solver.rank.grid.Field;
import dev.gatun.solver.rank.grid.FieldSpec;
import dev.gatun.solver.rank.grid.Fingerprint;
import dev.gatun.solver.rank.grid.Layout;
import dev.gatun.solver.rank.grid.RankGrid;
import dev.gatun.solver.rank.grid.Span;
import java.lang.foreign.MemorySegment;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Random values for p and for every coefficient, on a box of a random shape, with the sweep written once more over plain
 * arrays. The benchmark's own coefficients multiply the diagonal neighbours by zero, and would hide any fault in them.
 */
final class RandomProblem {
    final Decomposition parts;
    private final Box whole;
    private final float[][] c;
    private float[] p;
    double gosa;

    RandomProblem(Random random, RankGrid ranks) {
        whole = Box.of(
                ranks.planes() + 2 + random.nextInt(9),
                ranks.rows() + 2 + random.nextInt(9),
                ranks.columns() + 2 + random.nextInt(random.nextBoolean() ? 20 : 100 * ranks.columns()));
        parts = new Decomposition(FieldSpec.bounded("p", CellType.F4, whole), ranks);
        c = Stream.generate(() -> values(random)).limit(Coefficients.COUNT).toArray(float[][]::new);
        p = values(random);
    }

    private float[] values(Random random) {
        float[] values = new float[(int) whole.cells()];
        for (int n = 0; n < values.length; n++) {
            values[n] = random.nextFloat(-1, 1);
        }
        return values;
    }

    void sweep() {
        float[] next = p.clone();
        int j = whole.columns().count();
        int i = j * whole.rows().count();
        gosa = 0;
        parts.field().interior().forEachRow((plane, row) -> {
            for (int n = plane * i + row * j + 1; n < plane * i + row * j + j - 1; n++) {
                float s = c[0][n] * p[n + i]
                        + c[1][n] * p[n + j]
                        + c[2][n] * p[n + 1]
                        + c[4][n] * (p[n + i + j] - p[n + i - j] - p[n - i + j] + p[n - i - j])
                        + c[5][n] * (p[n + j + 1] - p[n - j + 1] - p[n + j - 1] + p[n - j - 1])
                        + c[6][n] * (p[n + i + 1] - p[n - i + 1] - p[n + i - 1] + p[n - i - 1])
                        + c[7][n] * p[n - i]
                        + c[8][n] * p[n - j]
                        + c[9][n] * p[n - 1]
                        + c[11][n];
                float d = (s * c[3][n] - p[n]) * c[10][n];
                next[n] = p[n] + 0.8f * d;
                gosa += (double) d * d;
            }
        });
        p = next;
    }

    float[] p(Box box) {
        float[] cells = new float[(int) box.cells()];
        int first = box.columns().first();
        box.forEachRow((plane, row) -> System.arraycopy(
                p,
                (int) whole.index(plane, row, first),
                cells,
                (int) box.index(plane, row, first),
                box.columns().count()));
        return cells;
    }

    long fingerprint() {
        float[] cells = p(parts.field().interior());
        return IntStream.range(0, cells.length)
                .mapToLong(n -> Fingerprint.term(Integer.toUnsignedLong(Float.floatToRawIntBits(cells[n])), n + 1L))
                .sum();
    }

    /** Gives a sweep its own cells, and no ghost cells. */
    void load(HimenoSweep sweep) {
        Field field = sweep.field();
        field.write(field.owned(), MemorySegment.ofArray(p(field.owned())));
        Layout layout = field.layout();
        Coefficients arrays = field instanceof DeviceField ? Coefficients.byRow(layout) : Coefficients.byArray(layout);
        Span columns = layout.stored().columns();
        try (HostBuffer host = HostBuffer.allocate(sweep.coefficients().byteSize())) {
            layout.stored().forEachRow((plane, row) -> {
                for (int x = 0; x < c.length; x++) {
                    MemorySegment.copy(
                            c[x],
                            (int) whole.index(plane, row, columns.first()),
                            host.segment(),
                            JAVA_FLOAT,
                            arrays.offset(x, plane, row, columns.first()),
                            columns.count());
                }
            });
            if (field instanceof DeviceField device) {
                device.space().stream().copy(host.whole(), sweep.coefficients().whole());
                device.space().stream().await();
            } else {
                ((HostBuffer) sweep.coefficients()).segment().copyFrom(host.segment());
            }
        }
    }
}
