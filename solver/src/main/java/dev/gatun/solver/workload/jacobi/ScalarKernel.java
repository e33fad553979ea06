package dev.gatun.solver.workload.jacobi;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.MemorySegment;

/**
 * The problem's formula as written, one step a pass: the fallback, and what the tuned sweeps are tested against. It works on copies of the rows, since
 * native memory is slow to read cell by cell until the code is optimised.
 */
final class ScalarKernel implements TileKernel {
    private static final int MAX_COLUMNS = 2048;

    private final Block block;
    private final double[][] rows = new double[3][MAX_COLUMNS + 2];
    private final double[] out = new double[MAX_COLUMNS];

    ScalarKernel(Block block) {
        this.block = block;
    }

    @Override
    public void advance(MemorySegment from, MemorySegment to, Tile tile, int steps) {
        if (steps != 1) {
            throw new IllegalArgumentException("the scalar sweep takes one step a pass, not " + steps);
        }
        long pitch = block.bytes(1);
        for (int first = tile.columns().first(); first < tile.columns().end(); first += MAX_COLUMNS) {
            int cells = Math.min(MAX_COLUMNS, tile.columns().end() - first);
            long at = block.offset(tile.rows().first() - 1, first);
            for (int read = 0; read < tile.rows().count() + 2; read++, at += pitch) {
                MemorySegment.copy(from, JAVA_DOUBLE, at - Double.BYTES, rows[read % 3], 0, cells + 2);
                if (read >= 2) {
                    advanceRow(rows[(read - 2) % 3], rows[(read - 1) % 3], rows[read % 3], out, cells);
                    MemorySegment.copy(out, 0, to, JAVA_DOUBLE, at - pitch, cells);
                }
            }
        }
    }

    private static void advanceRow(double[] up, double[] here, double[] down, double[] out, int cells) {
        for (int i = 0; i < cells; i++) {
            out[i] = (((up[i + 1] + here[i]) + here[i + 2]) + down[i + 1]) * 0.25;
        }
    }
}
