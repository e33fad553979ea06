package dev.gatun.solver.sweep;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gatun.cuda.Context;
import dev.gatun.cuda.DeviceBuffer;
import dev.gatun.cuda.Dim3;
import dev.gatun.cuda.Event;
import dev.gatun.cuda.Kernel;
import dev.gatun.cuda.KernelCall;
import dev.gatun.cuda.PinnedBuffer;
import dev.gatun.cuda.Stream;
import dev.gatun.mpi.Slice;
import dev.gatun.solver.problem.Bins;
import dev.gatun.solver.problem.Block;
import dev.gatun.solver.problem.Plate;
import dev.gatun.solver.problem.Rows;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Keeps a block on a GPU. The edges run on a stream of their own, so that they and the halo overlap the interior. */
public final class GpuSweep implements Sweep {
    /** The most of the field that is on the host at a time. */
    private static final long CHUNK_BYTES = 16 << 20;

    private static final int ROW_THREADS = 256;
    private static final int ROW_BLOCKS = 256;

    /** Kept between queries: allocating takes longer than a small block's thousand steps. */
    private record Answers(DeviceBuffer device, PinnedBuffer host) {
        void close() {
            device.close();
            host.close();
        }
    }

    private final GpuKernels kernels;
    private final Context context;
    private final Block block;
    private final boolean squares;
    private final List<Rows> edges;
    private final List<DeviceBuffer> copies;
    private final Stream interiorStream;
    private final Stream edgeStream;
    private final Event interiorDone;
    private final Event edgesDone;
    private @Nullable Answers answers;
    private GpuPass pass;
    private final Map<Integer, GpuPass> passes = new HashMap<>();
    private int current;

    public GpuSweep(GpuKernels kernels, Block block, GpuTiling tiling) {
        squares = tiling.squares();
        this.kernels = kernels;
        this.block = block;
        context = kernels.context();
        edges = block.edges();
        copies = List.of(context.allocate(block.byteSize()), context.allocate(block.byteSize()));
        interiorStream = context.newStream(Stream.Priority.NORMAL);
        edgeStream = context.newStream(Stream.Priority.HIGH);
        interiorDone = context.newEvent();
        edgesDone = context.newEvent();
        pass = prepare(passSteps(block.depth()));
        copies.forEach(copy -> interiorStream.fill(copy.whole(), (byte) 0));
        await();
    }

    /** Where the edges are computed. The next pass's edges wait for whatever the halo queues here. */
    public Stream edgeStream() {
        return edgeStream;
    }

    @Override
    public Block block() {
        return block;
    }

    @Override
    public List<DeviceBuffer> copies() {
        return copies;
    }

    @Override
    public int current() {
        return current;
    }

    @Override
    public int passSteps(long remaining) {
        int most = (int) Math.min(remaining, Math.min(block.depth(), GpuKernels.MAX_DEPTH));
        return squares ? most : kernels.strips(most).steps();
    }

    @Override
    public void initialise(Plate plate) {
        Rows rows = block.rowsWithRing();
        for (int copy = 0; copy < 2; copy++) {
            kernels.initialise()
                    .launch(
                            interiorStream,
                            rowGrid(),
                            Dim3.of(ROW_THREADS),
                            origin(copy),
                            block.pitch(),
                            plate.size(),
                            block.rowOffset(),
                            rows.first(),
                            rows.end(),
                            plate.corner(),
                            plate.fill());
        }
        await();
    }

    @Override
    public void write(Rows rows, RowVisitor source) {
        inChunks(rows, (chunk, host) -> {
            host.segment().fill((byte) 0);
            visit(chunk, host.segment(), source);
            for (int copy = 0; copy < 2; copy++) {
                interiorStream.copy(host.slice(0, block.bytes(chunk.count())), slice(copy, chunk));
            }
            interiorStream.await();
        });
    }

    @Override
    public void read(Rows rows, RowVisitor reader) {
        inChunks(rows, (chunk, host) -> {
            interiorStream.copy(slice(current, chunk), host.slice(0, block.bytes(chunk.count())));
            interiorStream.await();
            visit(chunk, host.segment(), reader);
        });
    }

    private void inChunks(Rows rows, BiConsumer<Rows, PinnedBuffer> work) {
        await();
        int chunkRows = Math.clamp(CHUNK_BYTES / block.bytes(1), 1, Math.max(1, rows.count()));
        try (PinnedBuffer host = context.allocatePinned(block.bytes(chunkRows))) {
            for (int row = rows.first(); row < rows.end(); row += chunkRows) {
                work.accept(new Rows(row, Math.min(row + chunkRows, rows.end())), host);
            }
        }
    }

    private void visit(Rows chunk, MemorySegment host, RowVisitor visitor) {
        for (int row = chunk.first(); row < chunk.end(); row++) {
            visitor.visit(row, host.asSlice(block.offset(row, -1) - block.rowStart(chunk.first()), block.rowBytes()));
        }
    }

    @Override
    public void advanceEdges(int steps) {
        if (edges.isEmpty()) {
            return;
        }
        // Each stream reads rows that the other wrote in the last pass, and overwrites rows that it read.
        edgeStream.waitFor(interiorDone);
        interiorStream.waitFor(edgesDone);
        pass(steps).edges().get(current).launch(edgeStream);
        edgeStream.record(edgesDone);
    }

    @Override
    public void advanceInterior(int steps, BooleanSupplier exchange) {
        List<KernelCall> calls = pass(steps).interior();
        if (!calls.isEmpty()) {
            calls.get(current).launch(interiorStream);
        }
        current = 1 - current;
        if (!edges.isEmpty()) {
            interiorStream.record(interiorDone);
            while (!exchange.getAsBoolean() && !(interiorStream.isIdle() && edgeStream.isIdle())) {
                Thread.onSpinWait();
            }
        }
    }

    private GpuPass pass(int steps) {
        if (pass.steps() != steps) {
            pass = passes.computeIfAbsent(steps, this::prepare);
        }
        return pass;
    }

    private GpuPass prepare(int steps) {
        return GpuPass.prepare(kernels, squares, block, List.of(origin(0), origin(1)), steps);
    }

    @Override
    public void copy() {
        interiorStream.copy(copies.get(current).whole(), copies.get(1 - current).whole());
    }

    @Override
    public void await() {
        edgeStream.await();
        interiorStream.await();
    }

    @Override
    public long fingerprint() {
        return query(
                kernels.fingerprint(),
                rowGrid(),
                1,
                origin(current),
                block.pitch(),
                block.columns(),
                block.rowOffset(),
                block.rows())[0];
    }

    @Override
    public double largestChange() {
        return Double.longBitsToDouble(query(
                kernels.largestChange(),
                rowGrid(),
                1,
                origin(current),
                origin(1 - current),
                block.pitch(),
                block.columns(),
                block.rows())[0]);
    }

    @Override
    public double[] shrink(Bins down, Bins across) {
        Rows mine = block.fieldRows();
        Rows binRows = down.holding(mine);
        long[] shares = query(
                kernels.shrink(),
                Dim3.of(Math.ceilDiv(across.count(), ROW_THREADS), binRows.count()),
                binRows.count() * across.count(),
                origin(current),
                block.pitch(),
                block.rowOffset(),
                mine.first(),
                mine.end(),
                down.cells(),
                across.cells(),
                down.count(),
                across.count(),
                binRows.first());
        return Arrays.stream(shares).mapToDouble(Double::longBitsToDouble).toArray();
    }

    /** Runs a kernel that takes these arguments and then so many zeroed words, and returns what it leaves in them. */
    private long[] query(Kernel kernel, Dim3 grid, int words, Object... arguments) {
        await();
        long bytes = (long) words * Long.BYTES;
        if (answers == null || answers.device().byteSize() < bytes) {
            Optional.ofNullable(answers).ifPresent(Answers::close);
            answers = new Answers(context.allocate(bytes), context.allocatePinned(bytes));
        }
        Slice device = answers.device().slice(0, bytes);
        Object[] all = Arrays.copyOf(arguments, arguments.length + 1);
        all[arguments.length] = device;
        interiorStream.fill(device, (byte) 0);
        kernel.launch(interiorStream, grid, Dim3.of(ROW_THREADS), all);
        interiorStream.copy(device, answers.host().slice(0, bytes));
        interiorStream.await();
        return answers.host().segment().asSlice(0, bytes).toArray(JAVA_LONG);
    }

    private Dim3 rowGrid() {
        return Dim3.of(Math.ceilDiv(block.columns() + 2, ROW_THREADS), Math.min(block.rows(), ROW_BLOCKS));
    }

    private Slice origin(int copy) {
        return copies.get(copy).slice(block.offset(0, 0), Double.BYTES);
    }

    private Slice slice(int copy, Rows rows) {
        return copies.get(copy).slice(block.rowStart(rows.first()), block.bytes(rows.count()));
    }

    @Override
    public void close() {
        Optional.ofNullable(answers).ifPresent(Answers::close);
        edgesDone.close();
        interiorDone.close();
        edgeStream.close();
        interiorStream.close();
        copies.forEach(DeviceBuffer::close);
    }
}
