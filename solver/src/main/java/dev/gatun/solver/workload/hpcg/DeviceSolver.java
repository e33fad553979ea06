package dev.gatun.solver.workload.hpcg;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.gatun.cuda.Kernel;
import dev.gatun.cuda.PinnedBuffer;
import dev.gatun.mpi.Buffer;
import dev.gatun.solver.rank.grid.DeviceSpace;
import dev.gatun.solver.rank.grid.Span;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** By the kernels of hpcg_solver.cu. */
final class DeviceSolver implements SolverKernels {
    /** As in hpcg_solver.cu. */
    private static final int THREADS = 256;

    private static final int ROW_THREADS = 128;
    private static final int SUM_BLOCKS_A_MULTIPROCESSOR = 8;

    private final DeviceSpace space;
    private final int sumBlocks;

    /** Kernels write straight to it, which saves a copy on each dot product. */
    private final PinnedBuffer sums;

    /** Sweeps run in the order in which they are prepared. */
    private boolean fromEnd;

    DeviceSolver(DeviceSpace space) {
        this.space = space;
        sumBlocks = SUM_BLOCKS_A_MULTIPROCESSOR * space.multiprocessors();
        sums = space.pinned((long) sumBlocks * Double.BYTES);
        // The driver compiles the PTX now, and not while set-up is timed.
        var _ = kernel("dot");
    }

    private Kernel kernel(String name) {
        return space.gpu().kernel("hpcg_solver", "hpcg_" + name);
    }

    private Runnable onRows(String name, long rows, SlicedMatrix a, Object... others) {
        return space.call(
                kernel(name),
                rows,
                ROW_THREADS,
                Stream.concat(
                                Stream.of(a.offsets(), a.slices(), a.columns(), a.values(), a.diagonal()),
                                Stream.of(others))
                        .toArray());
    }

    @Override
    public Runnable multiplier(SlicedMatrix a, Buffer x, Buffer y) {
        int[] starts = IntStream.concat(a.colours().stream().mapToInt(Span::first), IntStream.of(a.rows()))
                .toArray();
        int longest = a.colours().stream().mapToInt(Span::count).max().orElseThrow();
        long threads = (long) Math.ceilDiv(longest, ROW_THREADS)
                * ROW_THREADS
                * a.colours().size();
        return onRows("multiply", threads, a, space.copyOf(starts), a.colours().size(), x, y);
    }

    @Override
    public Runnable multiplier(Border border, Buffer ghosts, boolean add, Buffer y) {
        return space.call(
                kernel("border_multiply"),
                border.count(),
                ROW_THREADS,
                border.rows(),
                border.count(),
                border.columns(),
                border.values(),
                ghosts,
                add ? 1 : 0,
                y);
    }

    @Override
    public Runnable sweeper(Sweep sweep, Level level, Span colour) {
        fromEnd = !fromEnd;
        return onRows(
                sweep.name().toLowerCase(Locale.ROOT),
                colour.count(),
                level.a(),
                colour.first(),
                colour.end(),
                fromEnd ? 1 : 0,
                level.r(),
                level.x(),
                level.kept(),
                level.borderSums().orElse(level.r()));
    }

    @Override
    public Runnable restrictor(Level level, Injection injection, Buffer coarse) {
        Span rows = injection.rows();
        return onRows(
                "restrict",
                rows.count(),
                level.a(),
                rows.first(),
                rows.end(),
                injection.coarseRows(),
                level.r(),
                level.x(),
                coarse);
    }

    @Override
    public Runnable restrictor(Border border, Buffer borderSums, Injection injection, Buffer coarse) {
        return space.call(
                kernel("restrict_border"),
                border.count(),
                THREADS,
                border.rows(),
                border.count(),
                injection.coarseRows(),
                borderSums,
                coarse);
    }

    @Override
    public Runnable prolonger(Injection injection, Buffer coarse, Buffer x) {
        Span rows = injection.rows();
        return space.call(
                kernel("prolong"), rows.count(), THREADS, rows.first(), rows.end(), injection.coarseRows(), coarse, x);
    }

    private static int pairs(Buffer vector) {
        return (int) (vector.byteSize() / (2 * Double.BYTES));
    }

    @Override
    public void fill(double value, Buffer x) {
        space.call(kernel("fill"), pairs(x), THREADS, value, pairs(x), x).run();
    }

    @Override
    public void add(Buffer x, double factor, Buffer y, Buffer sum) {
        space.call(kernel("add"), pairs(x), THREADS, x, factor, y, pairs(x), sum)
                .run();
    }

    @Override
    public double dot(Buffer x, Buffer y) {
        return sum("dot", pairs(x), x, y, pairs(x), sums);
    }

    @Override
    public double descend(double alpha, Buffer p, Buffer ap, Buffer x, Buffer r) {
        return sum("descend", pairs(x), alpha, p, ap, x, r, pairs(x), sums);
    }

    private double sum(String name, int pairs, Object... arguments) {
        int blocks = Math.min(sumBlocks, Math.ceilDiv(pairs, THREADS));
        space.call(kernel(name), (long) blocks * THREADS, THREADS, arguments).run();
        space.await();
        double sum = 0;
        for (double part :
                sums.segment().asSlice(0, (long) blocks * Double.BYTES).toArray(JAVA_DOUBLE)) {
            sum += part;
        }
        return sum;
    }
}
