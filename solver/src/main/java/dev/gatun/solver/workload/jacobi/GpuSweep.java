package dev.gatun.solver.workload.jacobi;

import dev.gatun.mpi.Buffer;
import dev.gatun.solver.rank.grid.DeviceField;
import dev.gatun.solver.rank.grid.DeviceResults;
import dev.gatun.solver.rank.grid.DeviceSpace;
import dev.gatun.solver.rank.grid.Field;
import dev.gatun.solver.rank.grid.GpuDevice;
import dev.gatun.solver.workload.driver.StencilStreams;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Keeps a block on a GPU. */
public final class GpuSweep implements Sweep {
    /** A lone rank's passes follow one another within a launch, up to so many steps and cell updates: progress must go on. */
    private static final int LAUNCH_STEPS = 10_000;

    private static final long LAUNCH_UPDATES = 10_000_000_000L;
    /** A run that ends by the clock asks for ever new numbers of steps. */
    private static final int MAX_KEPT_PASSES = 64;

    private final DeviceSpace space;
    private final Block block;
    private final GpuTiles tiles;
    private final Optional<Relay> relay;
    private final DeviceField field;
    private final StencilStreams streams;
    private final DeviceResults tally;
    private final Map<Integer, GpuPass> passes = new HashMap<>();

    private long stepsToWatched;

    public GpuSweep(GpuDevice gpu, Block block, GpuTiling tiling) {
        if (block.depth() > Relay.STEPS) {
            throw new IllegalArgumentException("no kernel takes " + block.depth() + " steps");
        }
        space = new DeviceSpace(gpu);
        this.block = block;
        relay = tiling.relay()
                .filter(kind -> block.depth() == Relay.STEPS && Relay.fits(kind, block.rows(), block.columns()))
                .map(kind -> Relay.load(gpu, kind));
        field = new DeviceField(block.grid().field(), block.box(block.owned()), block.layout(), 2, space);
        streams = new StencilStreams(field);
        tally = new DeviceResults(space, GpuTiles.TALLY_BYTES / Long.BYTES);
        tiles = new GpuTiles(gpu, block, tally.onDevice());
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
        int depth = block.depth();
        int inLaunch = block.isWhole() && relay.isEmpty()
                ? Math.clamp(LAUNCH_UPDATES / block.grid().cells() / depth, 1, LAUNCH_STEPS / depth)
                : 1;
        return (int) Math.min(remaining, (long) inLaunch * depth);
    }

    @Override
    public void initialise(Plate plate) {
        plate.fill(field);
    }

    @Override
    public void watchLastOf(long steps) {
        stepsToWatched = steps;
    }

    @Override
    public void advanceEdges(int steps) {
        if (steps == stepsToWatched || steps > block.depth()) {
            space.zero(tally.onDevice());
        }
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
            tally.fetch();
        }
        stepsToWatched -= steps;
        if (Math.ceilDiv(steps, block.depth()) % 2 == 1) {
            field.makeNextCurrent();
        }
    }

    private GpuPass pass(int steps) {
        boolean watched = stepsToWatched == steps;
        int key = 4 * steps + (watched ? 2 : 0) + field.current();
        GpuPass pass = passes.get(key);
        if (pass == null) {
            Buffer from = field.copies().get(field.current());
            Buffer to = field.copies().get(field.next());
            pass = relay.isPresent() && steps == Relay.STEPS && !watched
                    ? GpuPass.relayed(tiles, relay.get(), block, from, to)
                    : GpuPass.tiled(tiles, block, steps, watched, from, to);
            if (passes.size() == MAX_KEPT_PASSES) {
                passes.clear();
            }
            passes.put(key, pass);
        }
        return pass;
    }

    @Override
    public void copy() {
        space.copy(field.copies().get(field.current()), field.copies().get(field.next()));
    }

    @Override
    public void await() {
        space.awaitAll();
    }

    @Override
    public double largestChange() {
        await();
        return Double.longBitsToDouble(tally.await()[0]);
    }

    @Override
    public void close() {
        space.close();
    }
}
