package dev.gatun.solver.workload.himeno;

import dev.gatun.cuda.Dim3;
import dev.gatun.cuda.KernelCall;
import dev.gatun.mpi.Buffer;
import dev.gatun.solver.rank.grid.Box;
import dev.gatun.solver.rank.grid.DeviceField;
import dev.gatun.solver.rank.grid.DeviceSpace;
import dev.gatun.solver.rank.grid.Field;
import dev.gatun.solver.rank.grid.GpuDevice;
import dev.gatun.solver.rank.grid.Layout;
import dev.gatun.solver.rank.grid.Span;
import dev.gatun.solver.workload.driver.StencilStreams;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Sweeps on a GPU, by the kernel of himeno.cu. */
final class DeviceSweep implements HimenoSweep {
    /** These three are as in himeno.cu. */
    private static final int THREADS = 128;

    private static final int THREAD_POINTS = 4;
    private static final int THREAD_PLANES = 2;

    private static final int WARP = 32;

    private final DeviceSpace space;
    private final Layout layout;
    private final DeviceField p;
    private final Buffer coefficients;
    private final StencilStreams streams;

    /** Each warp's share of Gosa: those of the edges' launches, and then the core's. */
    private final Buffer shares;

    /** By the copy that is read. */
    private final List<List<KernelCall>> edges = new ArrayList<>();

    private final List<List<KernelCall>> core = new ArrayList<>();

    DeviceSweep(Subdomain mine, GpuDevice gpu) {
        space = new DeviceSpace(gpu);
        layout = mine.layout();
        p = new DeviceField(mine.field(), mine.owned(), layout, 2, space);
        coefficients = space.allocate(Coefficients.byRow(layout).byteSize());
        streams = new StencilStreams(p);
        List<Box> inner = mine.core().cells() == 0 ? List.of() : List.of(mine.core());
        shares = space.allocate(shareBytes(mine.edges()) + shareBytes(inner));
        for (int copy = 0; copy < 2; copy++) {
            edges.add(calls(copy, mine.edges(), 0));
            core.add(calls(copy, inner, shareBytes(mine.edges())));
        }
        fill();
    }

    /** One row's coefficients come from the host, and each copy then doubles the rows that are done. */
    private void fill() {
        MemorySegment rows = Coefficients.startingRows(layout);
        space.write(rows, coefficients, 0);
        for (long done = rows.byteSize(); done < coefficients.byteSize(); done *= 2) {
            long more = Math.min(done, coefficients.byteSize() - done);
            space.stream().copy(coefficients.slice(0, more), coefficients.slice(done, more));
        }
        space.await();
    }

    private List<KernelCall> calls(int from, List<Box> boxes, long firstShare) {
        List<KernelCall> calls = new ArrayList<>();
        for (Box box : boxes) {
            long at = firstShare + shareBytes(boxes.subList(0, calls.size()));
            long start = layout.offset(
                    box.planes().first(),
                    box.rows().first(),
                    layout.stored().columns().first());
            calls.add(space.gpu()
                    .kernel("himeno", "himeno_sweep")
                    .prepare(
                            grid(box),
                            Dim3.of(THREADS),
                            coefficients.slice(Coefficients.COUNT * start, Float.BYTES),
                            p.copies().get(from).slice(start, Float.BYTES),
                            p.copies().get(1 - from).slice(start, Float.BYTES),
                            layout.rowPitch() / Float.BYTES,
                            layout.planePitch() / Float.BYTES,
                            box.planes().count(),
                            box.rows().count(),
                            columns(box).first(),
                            columns(box).end(),
                            shares.slice(at, shareBytes(List.of(box)))));
        }
        return calls;
    }

    /** Counted from the start of a stored row, which is where a thread's points are aligned to. */
    private Span columns(Box box) {
        int first = layout.stored().columns().first();
        return new Span(box.columns().first() - first, box.columns().end() - first);
    }

    private Dim3 grid(Box box) {
        int rowThreads =
                Math.ceilDiv(columns(box).end(), THREAD_POINTS) - columns(box).first() / THREAD_POINTS;
        return Dim3.of(
                Math.ceilDiv(rowThreads * box.rows().count(), THREADS),
                Math.ceilDiv(box.planes().count(), THREAD_PLANES));
    }

    private long shareBytes(List<Box> boxes) {
        return boxes.stream()
                        .map(this::grid)
                        .mapToLong(grid -> (long) grid.x() * grid.y())
                        .sum()
                * (THREADS / WARP)
                * Double.BYTES;
    }

    @Override
    public Field field() {
        return p;
    }

    @Override
    public Buffer coefficients() {
        return coefficients;
    }

    @Override
    public void advanceEdges(int steps) {
        streams.launchEdges(edges.get(p.current()));
    }

    @Override
    public void advanceCore(int steps, BooleanSupplier exchange) {
        streams.launchCore(core.get(p.current()), exchange);
        p.makeNextCurrent();
    }

    @Override
    public void await() {
        space.awaitAll();
    }

    @Override
    public double gosa() {
        long count = shares.byteSize() / Double.BYTES;
        int blocks = Math.clamp(count / DeviceField.THREADS, 1, DeviceField.THREADS);
        long[] sums = space.query(
                space.gpu().kernel("himeno", "himeno_sum"),
                Dim3.of(blocks),
                blocks * DeviceField.THREADS / WARP,
                shares,
                count);
        return Arrays.stream(sums).mapToDouble(Double::longBitsToDouble).sum();
    }

    @Override
    public void close() {
        space.close();
    }
}
