package dev.gatun.solver.workload.hpcg;

import dev.gatun.cuda.Kernel;
import dev.gatun.mpi.Buffer;
import dev.gatun.mpi.Slice;
import dev.gatun.solver.rank.grid.DeviceSpace;
import java.util.ArrayList;
import java.util.List;

/** By the kernels of hpcg_rows.cu. */
final class DeviceRows implements RowKernels {
    private static final int THREADS = 256;
    private static final int WARP = 32;
    private static final int SEARCH_THREADS = 1024;

    /** Launched before asking whether the search is over. */
    private static final int FRONTS_AT_ONCE = 64;

    /** As in the kernels' Search. */
    private static final int SEARCH_INTS = 4;

    private static final int FRONT = 0;
    private static final int IS_OVER = 3;

    /** The rows in an order in which those between two bounds depend only on earlier ones. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Wavefronts(Buffer rows, int[] bounds) {}

    private final DeviceSpace space;

    DeviceRows(DeviceSpace space) {
        this.space = space;
        // The driver compiles the PTX now, and not while set-up is timed.
        var _ = kernel("generate");
    }

    private Kernel kernel(String name) {
        return space.gpu().kernel("hpcg_rows", "hpcg_" + name);
    }

    private Runnable call(String name, long threads, Object... arguments) {
        return space.call(kernel(name), threads, THREADS, arguments);
    }

    @Override
    public void generate(Geometry geometry, RowMatrix a) {
        call(
                        "generate",
                        (long) a.rows() * RowMatrix.WIDTH,
                        geometry.nx(),
                        geometry.ny(),
                        geometry.nz(),
                        space.copyOf(geometry.firstColumns()),
                        a.columns(),
                        a.values())
                .run();
    }

    @Override
    public Buffer injectedRows(Geometry geometry) {
        int count = geometry.coarser().rows();
        Buffer rows = space.ints(count);
        call("list_injected", count, geometry.nx(), geometry.ny(), count, rows).run();
        return rows;
    }

    @Override
    public Runnable multiplier(RowMatrix a, Buffer x, Buffer ghosts, Buffer y) {
        return call("row_multiply", (long) a.rows() * WARP, a.columns(), a.values(), a.rows(), x, ghosts, y);
    }

    /** A wavefront at a time, which gives what a row at a time would. */
    @Override
    public Runnable smoother(RowMatrix a, Buffer r, Buffer x, Buffer ghosts) {
        Buffer colours = space.ints(a.rows());
        Wavefronts fronts = search(a, colours);
        space.free(colours);
        List<Runnable> calls = new ArrayList<>();
        for (int i = 1; i < fronts.bounds().length - 1; i++) {
            int count = fronts.bounds()[i + 1] - fronts.bounds()[i];
            Slice rows = fronts.rows().slice((long) fronts.bounds()[i] * Integer.BYTES, (long) count * Integer.BYTES);
            calls.add(call(
                    "row_relax", (long) count * WARP, a.columns(), a.values(), a.rows(), rows, count, r, x, ghosts));
        }
        return () -> {
            calls.forEach(Runnable::run);
            calls.reversed().forEach(Runnable::run);
        };
    }

    /** It searches afresh: what the reference has found must not make the timed reordering cheaper. */
    @Override
    public void colour(RowMatrix a, Buffer colours) {
        space.free(search(a, colours).rows());
    }

    private Wavefronts search(RowMatrix a, Buffer colours) {
        Buffer waits = space.ints(a.rows());
        Buffer queue = space.ints(a.rows());
        Buffer bounds = space.ints(a.rows() + 3L);
        Buffer search = space.ints(SEARCH_INTS);
        call("count_waits", a.rows(), a.columns(), a.rows(), waits, queue, search)
                .run();
        long threads = Math.min(a.rows(), 2L * SEARCH_THREADS * space.multiprocessors());
        Runnable step = space.call(
                kernel("colour_front"),
                threads,
                SEARCH_THREADS,
                a.columns(),
                a.rows(),
                waits,
                queue,
                bounds,
                search,
                colours);
        int[] state;
        do {
            for (int i = 0; i < FRONTS_AT_ONCE; i++) {
                step.run();
            }
            state = space.readInts(search, SEARCH_INTS);
        } while (state[IS_OVER] == 0);
        Wavefronts fronts = new Wavefronts(queue, space.readInts(bounds, state[FRONT] + 1));
        space.free(waits, bounds, search);
        return fronts;
    }

    @Override
    public void number(Buffer colours, int rows, Buffer next, Buffer positions) {
        int chunks = Math.ceilDiv(rows, CHUNK);
        call("number", (long) chunks * WARP, colours, rows, chunks, next, positions)
                .run();
    }

    @Override
    public void lookUp(Buffer table, Buffer keys, int count) {
        call("look_up", count, table, keys, count).run();
    }

    @Override
    public void permute(Buffer from, Buffer positions, int count, Buffer to) {
        call("permute", count, from, positions, count, to).run();
    }

    @Override
    public int link(Buffer fineRows, Buffer coarsePositions, int count, Buffer coarseRows) {
        Buffer least = space.copyOf(new int[] {Integer.MAX_VALUE});
        call("link", count, fineRows, coarsePositions, count, coarseRows, least).run();
        return space.readInts(least, 1)[0];
    }

    @Override
    public int sliceRows() {
        return WARP;
    }

    @Override
    public void measure(RowMatrix a, Buffer positions, Buffer coarseRows, int slices, Buffer widths) {
        call("measure", a.rows(), a.columns(), a.rows(), positions, coarseRows, slices, widths)
                .run();
    }

    @Override
    public void slice(RowMatrix a, Buffer positions, Buffer coarseRows, SlicedMatrix to) {
        call(
                        "slice",
                        a.rows(),
                        a.columns(),
                        a.values(),
                        a.rows(),
                        positions,
                        coarseRows,
                        to.offsets(),
                        to.slices(),
                        to.columns(),
                        to.values(),
                        to.diagonal())
                .run();
    }

    @Override
    public void copyBorder(RowMatrix a, Border to) {
        call("border", to.count(), a.columns(), a.values(), a.rows(), to.rows(), to.count(), to.columns(), to.values())
                .run();
    }
}
