package dev.gatun.solver.rank.grid;

import dev.gatun.cuda.Dim3;
import dev.gatun.cuda.Event;
import dev.gatun.cuda.Graph;
import dev.gatun.cuda.Kernel;
import dev.gatun.cuda.KernelCall;
import dev.gatun.cuda.PinnedBuffer;
import dev.gatun.cuda.Stream;
import dev.gatun.mpi.Buffer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A GPU's memory, with one stream that computes and one that moves halos. Every workload holds and launches all that it has there through one of these. */
public final class DeviceSpace extends MemorySpace {
    private static final long STAGING_BYTES = 4 << 20;

    private record Queued(KernelCall call, Stream stream) implements Runnable {
        @Override
        public void run() {
            call.launch(stream);
        }
    }

    private final GpuDevice gpu;
    private final Stream stream;
    private final Stream haloStream;
    private final Event handOver;
    private final List<PinnedBuffer> pinned = new ArrayList<>();
    private final List<Graph> graphs = new ArrayList<>();
    private final Map<Integer, DeviceResults> answers = new HashMap<>();
    private @Nullable PinnedBuffer staging;

    public DeviceSpace(GpuDevice gpu) {
        this.gpu = gpu;
        stream = gpu.context().newStream();
        haloStream = gpu.context().newStream(Stream.Priority.HIGH);
        handOver = gpu.context().newEvent();
    }

    public GpuDevice gpu() {
        return gpu;
    }

    public int multiprocessors() {
        return gpu.context().device().multiprocessors();
    }

    public Stream stream() {
        return stream;
    }

    /** Where halos are packed and unpacked. The cells that are sent must be computed there too, or be waited for. */
    public Stream haloStream() {
        return haloStream;
    }

    /** Prepares a kernel with at least so many threads, in blocks of the given size. */
    public Runnable call(Kernel kernel, long threads, int block, Object... arguments) {
        return call(kernel.prepare(
                Dim3.of(Math.toIntExact(Math.max(1, Math.ceilDiv(threads, block)))), Dim3.of(block), arguments));
    }

    /** Running it queues the kernel. */
    public Runnable call(KernelCall call) {
        return new Queued(call, stream);
    }

    /** The same steps, but that kernels which follow one another are queued as one graph. It pays for work that is run many times. */
    public List<Runnable> inGraphs(List<Runnable> steps) {
        List<Runnable> joined = new ArrayList<>();
        for (int at = 0; at < steps.size(); ) {
            List<KernelCall> calls = steps.subList(at, steps.size()).stream()
                    .takeWhile(Queued.class::isInstance)
                    .map(step -> ((Queued) step).call())
                    .toList();
            if (calls.size() > 1) {
                Graph graph = gpu.context().newGraph(calls);
                graphs.add(graph);
                joined.add(() -> graph.launch(stream));
                at += calls.size();
            } else {
                joined.add(steps.get(at++));
            }
        }
        return joined;
    }

    /** Once all else is done, runs a kernel that takes these arguments and then so many zeroed longs, and returns what it leaves in them. */
    public long[] query(Kernel kernel, Dim3 grid, int longs, Object... arguments) {
        awaitAll();
        DeviceResults results = answers.computeIfAbsent(longs, _ -> new DeviceResults(this, longs));
        Object[] all = Arrays.copyOf(arguments, arguments.length + 1);
        all[arguments.length] = results.onDevice();
        return results.of(call(kernel.prepare(grid, Dim3.of(DeviceField.THREADS), all)))
                .await();
    }

    /** Host memory that kernels and copies reach directly. */
    public PinnedBuffer pinned(long bytes) {
        pinned.add(gpu.context().allocatePinned(bytes));
        return pinned.getLast();
    }

    /** At least so much of that, until the next call. Allocating takes longer than a small block's thousand steps, so it is kept. */
    PinnedBuffer staging(long bytes) {
        if (staging == null || staging.byteSize() < bytes) {
            Optional.ofNullable(staging).ifPresent(PinnedBuffer::close);
            staging = gpu.context().allocatePinned(bytes);
        }
        return staging;
    }

    /** Holds the halo's stream back until what has been queued is computed. */
    public void haloWaits() {
        stream.record(handOver);
        haloStream.waitFor(handOver);
    }

    /** The other way round. */
    public void waitForHalo() {
        haloStream.record(handOver);
        stream.waitFor(handOver);
    }

    @Override
    Buffer newBuffer(long bytes) {
        Buffer buffer = gpu.context().allocate(bytes);
        zero(buffer);
        return buffer;
    }

    @Override
    Field newField(FieldSpec spec, Box owned, Layout layout) {
        return new DeviceField(spec, owned, layout, 1, this);
    }

    @Override
    public void write(MemorySegment from, Buffer to, long offset) {
        for (long done = 0; done < from.byteSize(); done += STAGING_BYTES) {
            long bytes = Math.min(STAGING_BYTES, from.byteSize() - done);
            PinnedBuffer host = staging(bytes);
            MemorySegment.copy(from, done, host.segment(), 0, bytes);
            stream.copy(host.slice(0, bytes), to.slice(offset + done, bytes));
            stream.await();
        }
    }

    @Override
    public void read(Buffer from, long offset, MemorySegment to) {
        for (long done = 0; done < to.byteSize(); done += STAGING_BYTES) {
            long bytes = Math.min(STAGING_BYTES, to.byteSize() - done);
            PinnedBuffer host = staging(bytes);
            stream.copy(from.slice(offset + done, bytes), host.slice(0, bytes));
            stream.await();
            MemorySegment.copy(host.segment(), 0, to, done, bytes);
        }
    }

    @Override
    public void copy(Buffer from, Buffer to) {
        stream.copy(from.whole(), to.whole());
    }

    @Override
    public void zero(Buffer buffer) {
        stream.fill(buffer.whole(), (byte) 0);
    }

    @Override
    public Runnable packer(Buffer array, int components, int[] indexes, Buffer packed, Field.Direction direction) {
        return call(
                gpu.kernel("fields", "move_listed"),
                indexes.length,
                DeviceField.THREADS,
                array,
                components,
                array.byteSize() / Double.BYTES / components,
                copyOf(indexes),
                indexes.length,
                packed,
                direction == Field.Direction.PACK ? 1 : 0);
    }

    @Override
    public void await() {
        stream.await();
    }

    /** Waits for the halo's stream too. */
    public void awaitAll() {
        haloStream.await();
        stream.await();
    }

    @Override
    public void close() {
        awaitAll();
        graphs.forEach(Graph::close);
        super.close();
        pinned.forEach(PinnedBuffer::close);
        Optional.ofNullable(staging).ifPresent(PinnedBuffer::close);
        handOver.close();
        haloStream.close();
        stream.close();
    }
}
