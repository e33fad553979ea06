package dev.gatun.solver.workload.jacobi;

import dev.gatun.cuda.Dim3;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.rank.grid.Box;
import dev.gatun.solver.rank.grid.DeviceField;
import dev.gatun.solver.rank.grid.DeviceSpace;
import dev.gatun.solver.rank.grid.Range;

/** A square plate of {@code size} x {@code size} cells within a fixed ring, hot at one corner. */
public record Plate(int size, double corner, double fill) {
    public Extent grid() {
        return new Extent(size, size);
    }

    /** The starting value at row {@code i} and column {@code j}, both counted from the ring. */
    public double startingValue(int i, int j) {
        if (i == 0 || j == size + 1) {
            return 0;
        }
        if (i == size + 1) {
            return j == 0 ? corner : (corner * (size - j + 1)) / size;
        }
        return j == 0 ? (corner * i) / size : fill;
    }

    /** Writes the starting values into every copy of a rank's part of the field. */
    public void fill(DeviceField field) {
        DeviceSpace space = field.space();
        space.awaitAll();
        Box mine = field.owned();
        for (int copy = 0; copy < field.copies().size(); copy++) {
            space.gpu()
                    .kernel("jacobi", "jacobi_initialise")
                    .launch(
                            space.stream(),
                            DeviceField.gridOver(mine),
                            Dim3.of(DeviceField.THREADS),
                            field.pointer(copy, mine),
                            field.layout().rowPitch() / Double.BYTES,
                            mine.rows().first(),
                            mine.rows().count(),
                            mine.columns().first(),
                            mine.columns().count(),
                            size,
                            corner,
                            fill);
        }
        space.await();
    }

    public Range range() {
        return new Range(0, 0).with(corner).with(fill);
    }

    @Override
    public String toString() {
        return grid() + ", corner " + Text.exact(corner) + ", fill " + Text.exact(fill);
    }
}
