package dev.gatun.solver.rank.grid;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.gatun.mpi.Buffer;
import dev.gatun.mpi.HostBuffer;
import dev.gatun.solver.base.host.Workers;
import java.lang.foreign.MemorySegment;

/** Host memory, and the threads that compute in it. */
public final class HostSpace extends MemorySpace {
    @FunctionalInterface
    public interface RangeTask {
        void run(int worker, int first, int end);
    }

    private final Workers workers;
    private Runnable chore = () -> {};

    public HostSpace(int threads) {
        workers = new Workers(threads);
    }

    public static MemorySegment segment(Buffer buffer) {
        return ((HostBuffer) buffer).segment();
    }

    public int threads() {
        return workers.size();
    }

    /** Shares out a span in pieces of so many items. They do not depend on the number of threads. */
    public void inPieces(Span items, int piece, RangeTask task) {
        inPieces(workers, items, piece, task, chore);
    }

    /** The same on other threads, with a chore as for {@link Workers#run}. */
    public static void inPieces(Workers workers, Span items, int piece, RangeTask task, Runnable chore) {
        workers.run(
                Math.ceilDiv(items.count(), piece),
                (worker, index) -> {
                    int first = items.first() + index * piece;
                    task.run(worker, first, first + Math.min(piece, items.end() - first));
                },
                chore);
    }

    /** Does some work, between whose pieces the calling thread runs {@code between}. */
    public void interleave(Runnable work, Runnable between) {
        Runnable before = chore;
        chore = between;
        work.run();
        chore = before;
    }

    @Override
    Buffer newBuffer(long bytes) {
        return HostBuffer.allocate(bytes);
    }

    @Override
    Field newField(FieldSpec spec, Box owned, Layout layout) {
        return new HostField(spec, owned, layout, 1, workers);
    }

    @Override
    public void write(MemorySegment from, Buffer to, long offset) {
        segment(to).asSlice(offset).copyFrom(from);
    }

    @Override
    public void read(Buffer from, long offset, MemorySegment to) {
        to.copyFrom(segment(from).asSlice(offset, to.byteSize()));
    }

    @Override
    public void copy(Buffer from, Buffer to) {
        segment(to).copyFrom(segment(from));
    }

    @Override
    public void zero(Buffer buffer) {
        segment(buffer).fill((byte) 0);
    }

    @Override
    public Runnable packer(Buffer array, int components, int[] indexes, Buffer packed, Field.Direction direction) {
        MemorySegment all = segment(array);
        MemorySegment some = segment(packed);
        long stride = array.byteSize() / Double.BYTES / components;
        return () -> {
            for (int i = 0; i < indexes.length; i++) {
                for (int part = 0; part < components && indexes[i] >= 0; part++) {
                    long inArray = part * stride + indexes[i];
                    long inPacked = (long) i * components + part;
                    if (direction == Field.Direction.PACK) {
                        some.setAtIndex(JAVA_DOUBLE, inPacked, all.getAtIndex(JAVA_DOUBLE, inArray));
                    } else {
                        all.setAtIndex(JAVA_DOUBLE, inArray, some.getAtIndex(JAVA_DOUBLE, inPacked));
                    }
                }
            }
        };
    }

    @Override
    public void await() {}

    @Override
    public void close() {
        super.close();
        workers.close();
    }
}
