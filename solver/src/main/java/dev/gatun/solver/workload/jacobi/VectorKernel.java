package dev.gatun.solver.workload.jacobi;

import java.lang.foreign.MemorySegment;

/** Streams tiles through a {@link Wavefront}, whose ring need hold only the rows that the front is on. */
final class VectorKernel implements TileKernel {
    private final Block block;
    private final RowRing ring;

    /** Takes tiles up to {@code maxCells} wide, the cells read on either side included. */
    VectorKernel(Block block, int maxCells) {
        this.block = block;
        ring = new RowRing(2 * block.depth() + Wavefront.FRONT_ROWS + 1, maxCells);
    }

    @Override
    public void advance(MemorySegment from, MemorySegment to, Tile tile, int steps) {
        new Wavefront(block, ring, from, tile, 0, steps).stream(to);
    }

    @Override
    public void close() {
        ring.close();
    }
}
