package dev.gatun.solver.sweep;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.gatun.mpi.HostBuffer;
import dev.gatun.solver.Workers;
import dev.gatun.solver.problem.Bins;
import dev.gatun.solver.problem.Block;
import dev.gatun.solver.problem.Fingerprint;
import dev.gatun.solver.problem.Plate;
import dev.gatun.solver.problem.Rows;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.atomic.DoubleAccumulator;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Keeps a block in host memory, and shares its tiles among threads. */
public final class CpuSweep implements Sweep {
    private final Block block;
    private final int depth;
    private final List<HostBuffer> copies;
    private final Workers workers;
    private final List<TileKernel> kernels;
    private final List<Tile> edgeTiles;
    private final List<Tile> interiorTiles;
    private int current;

    public CpuSweep(Block block, CpuTiling tiling, int threads) {
        this.block = block;
        depth = Math.min(block.depth(), tiling.depth());
        copies = List.of(HostBuffer.allocate(block.byteSize()), HostBuffer.allocate(block.byteSize()));
        workers = new Workers(threads);
        kernels = Stream.<TileKernel>generate(() ->
                        tiling.vectorised() ? new VectorKernel(block, tiling.maxCells()) : new ScalarKernel(block))
                .limit(threads)
                .toList();
        edgeTiles = tiling.cut(block.edges(), block.columns(), threads);
        interiorTiles = tiling.cut(List.of(block.interior()), block.columns(), threads);
    }

    @Override
    public Block block() {
        return block;
    }

    @Override
    public List<HostBuffer> copies() {
        return copies;
    }

    @Override
    public int current() {
        return current;
    }

    @Override
    public int passSteps(long remaining) {
        // Even passes: a short last one would cost as much memory traffic as a full one.
        return (int) Math.ceilDiv(remaining, Math.ceilDiv(remaining, depth));
    }

    @Override
    public void initialise(Plate plate) {
        inParallel(
                block.rowsWithRing(),
                rows -> write(rows, (row, cells) -> {
                    int i = block.fieldRow(row);
                    for (int j = 0; j < block.columns() + 2; j++) {
                        cells.setAtIndex(JAVA_DOUBLE, j, plate.startingValue(i, j));
                    }
                }));
    }

    @Override
    public void write(Rows rows, RowVisitor source) {
        for (int row = rows.first(); row < rows.end(); row++) {
            MemorySegment cells = cells(current, row);
            source.visit(row, cells);
            // The other copy needs only the ring, but writing it all maps its pages before the clock starts.
            cells(1 - current, row).copyFrom(cells);
        }
    }

    @Override
    public void read(Rows rows, RowVisitor reader) {
        for (int row = rows.first(); row < rows.end(); row++) {
            reader.visit(row, cells(current, row));
        }
    }

    @Override
    public void advanceEdges(int steps) {
        advance(edgeTiles, steps, () -> true);
    }

    @Override
    public void advanceInterior(int steps, BooleanSupplier exchange) {
        advance(interiorTiles, steps, exchange);
        current = 1 - current;
    }

    private void advance(List<Tile> tiles, int steps, BooleanSupplier chore) {
        MemorySegment from = copies.get(current).segment();
        MemorySegment to = copies.get(1 - current).segment();
        workers.run(tiles.size(), (worker, i) -> kernels.get(worker).advance(from, to, tiles.get(i), steps), () -> {
            var _ = chore.getAsBoolean();
        });
    }

    @Override
    public void copy() {
        inParallel(
                new Rows(0, block.rows()),
                rows -> MemorySegment.copy(
                        copies.get(current).segment(),
                        block.rowStart(rows.first()),
                        copies.get(1 - current).segment(),
                        block.rowStart(rows.first()),
                        block.bytes(rows.count())));
    }

    @Override
    public void await() {}

    @Override
    public long fingerprint() {
        LongAdder sum = new LongAdder();
        inParallel(
                new Rows(0, block.rows()),
                rows -> read(rows, (row, cells) -> {
                    long before = (long) (block.rowOffset() + row) * block.columns();
                    long share = 0;
                    for (int j = 1; j <= block.columns(); j++) {
                        share += Fingerprint.term(cells.getAtIndex(JAVA_DOUBLE, j), before + j);
                    }
                    sum.add(share);
                }));
        return sum.sum();
    }

    @Override
    public double largestChange() {
        DoubleAccumulator largest = new DoubleAccumulator(Math::max, 0);
        inParallel(
                new Rows(0, block.rows()),
                rows -> read(
                        rows, (row, cells) -> largest.accumulate(largestDifference(cells, cells(1 - current, row)))));
        return largest.get();
    }

    private double largestDifference(MemorySegment now, MemorySegment before) {
        double largest = 0;
        for (int j = 1; j <= block.columns(); j++) {
            double change = Math.abs(now.getAtIndex(JAVA_DOUBLE, j) - before.getAtIndex(JAVA_DOUBLE, j));
            // Math.max would chain each cell to the last, for the sake of NaN.
            if (change > largest) {
                largest = change;
            }
        }
        return largest;
    }

    @Override
    public double[] shrink(Bins down, Bins across) {
        Rows mine = block.fieldRows();
        Rows binRows = down.holding(mine);
        double[] shares = new double[binRows.count() * across.count()];
        workers.run(binRows.count(), (_, index) -> {
            int top = down.start(binRows.first() + index);
            int bottom = down.start(binRows.first() + index + 1);
            for (int i = Math.max(top, mine.first()); i < Math.min(bottom, mine.end()); i++) {
                addShares(cells(current, i - block.fieldRow(0)), bottom - top, across, shares, index * across.count());
            }
        });
        return shares;
    }

    /** Each cell is weighted before it is added, since a plain sum could overflow. */
    private static void addShares(MemorySegment cells, int binHeight, Bins across, double[] shares, int first) {
        for (int bin = 0, j = 0; bin < across.count(); bin++) {
            int end = across.start(bin + 1);
            double weight = 1 / ((double) binHeight * (end - j));
            double share = shares[first + bin];
            for (; j < end; j++) {
                share += cells.getAtIndex(JAVA_DOUBLE, j) * weight;
            }
            shares[first + bin] = share;
        }
    }

    private MemorySegment cells(int copy, int row) {
        return copies.get(copy).segment().asSlice(block.offset(row, -1), block.rowBytes());
    }

    private void inParallel(Rows rows, Consumer<Rows> work) {
        workers.run(workers.size(), (_, part) -> work.accept(rows.share(part, workers.size())));
    }

    @Override
    public void close() {
        workers.close();
        kernels.forEach(TileKernel::close);
        copies.forEach(HostBuffer::close);
    }
}
