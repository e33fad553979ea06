package dev.gatun.solver.workload.multigrid;

import dev.gatun.solver.grid.Box;
import dev.gatun.solver.grid.HostSpace;
import dev.gatun.solver.grid.Span;

/** Shares cells among threads, in tiles whose rows fit those of {@link Rows}. No result may depend on them. */
final class Tiles {
    /** A kernel may take this many cells more on either side. */
    static final int MARGIN = 6;

    static final int MAX_COLUMNS = Rows.LENGTH - 2 * MARGIN;

    /** Taller tiles repeat less of their neighbours' work. */
    private static final int MIN_ROWS = 32;

    private static final int MAX_ROWS = 256;
    private static final int TILES_A_THREAD = 4;

    @FunctionalInterface
    interface Task {
        void run(int worker, Box tile);
    }

    private Tiles() {}

    static void forEach(HostSpace space, Box cells, int maxColumns, Task task) {
        int strips = Math.ceilDiv(cells.columns().count(), maxColumns);
        int height = Math.clamp(
                (long) cells.rows().count() * strips / ((long) TILES_A_THREAD * space.threads()), MIN_ROWS, MAX_ROWS);
        int bands = Math.ceilDiv(cells.rows().count(), height);
        space.inPieces(
                new Span(0, Math.multiplyExact(bands, strips)),
                1,
                (worker, tile, _) -> task.run(
                        worker,
                        new Box(
                                new Span(0, 1),
                                cells.rows().share(tile / strips, bands),
                                cells.columns().share(tile % strips, strips))));
    }
}
