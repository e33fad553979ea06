package dev.gatun.solver.workload.jacobi;

import dev.gatun.cuda.Dim3;
import dev.gatun.cuda.Kernel;
import dev.gatun.cuda.KernelCall;
import dev.gatun.mpi.Buffer;
import dev.gatun.solver.grid.GpuDevice;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The kernels of jacobi.cu that take any cells through any number of steps, in tiles that stay in registers. */
final class TileKernels {
    /** A block of threads. Each keeps 8 rows of 4 cells. */
    record Shape(int threads, int threadsAcross) {
        /** 64 x 64 cells: the quickest through a step. */
        static final Shape SMALL = new Shape(128, 16);

        static final Shape WIDE = new Shape(256, 32);
        static final Shape TALL = new Shape(256, 16);
        /** 128 x 128 cells: the least lost to a deep margin. */
        static final Shape LARGE = new Shape(512, 32);

        /** How many cover some cells. */
        long count(Tile cells, int steps) {
            int margins = 2 * (steps + steps % 2);
            return (long) Math.ceilDiv(cells.rows().count(), 8 * threads / threadsAcross - margins)
                    * Math.ceilDiv(cells.columns().count(), 4 * threadsAcross - margins);
        }
    }

    /** Beyond these, a wide tile is mostly margin. */
    static final int WIDE_STEPS = 12;

    private static final int SHARED_BYTES_A_THREAD = 128;
    private static final int MAX_REGIONS = 4;
    private static final int REGION_INTS = 5;

    private final Kernel plain;
    private final Kernel watched;
    private final int multiprocessors;

    TileKernels(GpuDevice gpu) {
        multiprocessors = gpu.context().device().multiprocessors();
        plain = gpu.kernel("jacobi", "tiles");
        watched = gpu.kernel("jacobi", "watched_tiles");
        plain.allowSharedMemory(SHARED_BYTES_A_THREAD * Shape.LARGE.threads());
        watched.allowSharedMemory(SHARED_BYTES_A_THREAD * Shape.LARGE.threads());
    }

    /** Whether so few small tiles cover these cells that the time of one step is all that counts. */
    static boolean suitSmallTiles(List<Tile> regions, int steps, int multiprocessors) {
        long count = 0;
        for (Tile region : regions) {
            count += Shape.SMALL.count(region, steps);
        }
        return count <= 2L * multiprocessors;
    }

    /**
     * One launch for one to four regions, each from an even column on.
     *
     * @param change if present, a long that it raises to the bits of the last step's greatest change
     */
    KernelCall call(Block block, List<Tile> regions, int steps, Buffer from, Buffer to, @Nullable Buffer change) {
        Shape shape = suitSmallTiles(regions, steps, multiprocessors)
                ? Shape.SMALL
                : steps > WIDE_STEPS && regions.size() == 1 ? Shape.LARGE : Shape.WIDE;
        int[] table = new int[MAX_REGIONS * REGION_INTS];
        long most = 0;
        int at = 0;
        for (Tile region : regions) {
            Shape turned = shape == Shape.WIDE && Shape.TALL.count(region, steps) < shape.count(region, steps)
                    ? Shape.TALL
                    : shape;
            most = Math.max(most, turned.count(region, steps));
            table[at++] = region.rows().first();
            table[at++] = region.rows().end();
            table[at++] = region.columns().first();
            table[at++] = region.columns().end();
            table[at++] = turned.threadsAcross();
        }
        List<Object> arguments = new ArrayList<>(List.of(
                from.slice(block.offset(0, 0), Double.BYTES),
                to.slice(block.offset(0, 0), Double.BYTES),
                block.pitch(),
                MemorySegment.ofArray(table),
                MemorySegment.ofArray(
                        new int[] {block.topRing(), block.bottomRing(), block.leftRing(), block.rightRing()}),
                steps));
        if (change != null) {
            arguments.add(change);
        }
        return (change == null ? plain : watched)
                .prepare(Dim3.of(Math.toIntExact(most), regions.size()), Dim3.of(shape.threads()), arguments.toArray())
                .withSharedMemory(SHARED_BYTES_A_THREAD * shape.threads());
    }
}
