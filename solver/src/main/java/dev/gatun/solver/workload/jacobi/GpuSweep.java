package dev.gatun.solver.workload.jacobi;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.gatun.cuda.DeviceBuffer;
import dev.gatun.cuda.PinnedBuffer;
import dev.gatun.mpi.Buffer;
import dev.gatun.solver.driver.StencilStreams;
import dev.gatun.solver.grid.DeviceField;
import dev.gatun.solver.grid.Field;
import dev.gatun.solver.grid.GpuDevice;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Keeps a block on a GPU. */
public final class GpuSweep implements Sweep {
    private final GpuDevice gpu;
    private final Block block;
    private final TileKernels tiles;
    private final Optional<Relay> relay;
    private final DeviceField field;
    private final StencilStreams streams;
    private final DeviceBuffer change;
    private final PinnedBuffer changeOnHost;
    /** By whether it is watched, by its steps, and by the copy that it reads. */
    private final @Nullable GpuPass[][][] passes;

    private long stepsToWatched;

    public GpuSweep(GpuDevice gpu, Block block, GpuTiling tiling) {
        if (block.depth() > Relay.STEPS) {
            throw new IllegalArgumentException("no kernel takes " + block.depth() + " steps");
        }
        this.gpu = gpu;
        this.block = block;
        tiles = new TileKernels(gpu);
        relay = tiling.relay()
                .filter(kind -> block.depth() == Relay.STEPS && Relay.fits(kind, block.rows(), block.columns()))
                .map(kind -> Relay.load(gpu, kind));
        field = new DeviceField(block.grid().field(), block.box(block.owned()), block.layout(), 2, gpu);
        streams = new StencilStreams(field);
        change = field.allocate(Long.BYTES);
        changeOnHost = gpu.context().allocatePinned(Long.BYTES);
        passes = new GpuPass[2][block.depth() + 1][2];
        var _ = pass(block.depth());
    }

    @Override
    public Block block() {
        return block;
    }

    @Override
    public Field field() {
        return field;
    }

    @Override
    public int maxSteps() {
        return block.depth();
    }

    @Override
    public int passSteps(long remaining) {
        return (int) Math.min(remaining, block.depth());
    }

    @Override
    public void initialise(Plate plate) {
        plate.fill(gpu, field);
    }

    @Override
    public void watchLastOf(long steps) {
        stepsToWatched = steps;
        streams.core().fill(change.whole(), (byte) 0);
    }

    @Override
    public void advanceEdges(int steps) {
        GpuPass pass = pass(steps);
        if (pass.relayed()) {
            streams.launchEdgesFirst(pass.edges());
        } else {
            streams.launchEdges(pass.edges());
        }
    }

    @Override
    public void advanceCore(int steps, BooleanSupplier exchange) {
        streams.launchCore(pass(steps).core(), exchange);
        if (stepsToWatched == steps) {
            streams.coreWaits();
            streams.core().copy(change.whole(), changeOnHost.whole());
        }
        stepsToWatched -= steps;
        field.makeNextCurrent();
    }

    private GpuPass pass(int steps) {
        boolean watched = stepsToWatched == steps;
        @Nullable GpuPass[] byCopy = passes[watched ? 1 : 0][steps];
        GpuPass pass = byCopy[field.current()];
        if (pass == null) {
            Buffer from = field.copies().get(field.current());
            Buffer to = field.copies().get(field.next());
            pass = relay.isPresent() && steps == Relay.STEPS && !watched
                    ? GpuPass.relayed(tiles, relay.get(), block, from, to)
                    : GpuPass.tiled(tiles, block, steps, from, to, watched ? change : null);
            byCopy[field.current()] = pass;
        }
        return pass;
    }

    @Override
    public void copy() {
        streams.core()
                .copy(
                        field.copies().get(field.current()).whole(),
                        field.copies().get(field.next()).whole());
    }

    @Override
    public void await() {
        streams.await();
    }

    @Override
    public double largestChange() {
        await();
        return changeOnHost.segment().get(JAVA_DOUBLE, 0);
    }

    @Override
    public void close() {
        streams.close();
        change.close();
        changeOnHost.close();
        field.close();
    }
}
