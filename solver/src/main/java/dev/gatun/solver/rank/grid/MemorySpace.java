package dev.gatun.solver.rank.grid;

import dev.gatun.mpi.Buffer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * Where a workload computes: the host or a GPU. It owns what it allocates. On a GPU, work
 * is only queued, and runs in order.
 */
public abstract sealed class MemorySpace implements AutoCloseable permits HostSpace, DeviceSpace {
    private final List<Buffer> buffers = new ArrayList<>();

    MemorySpace() {}

    abstract Buffer newBuffer(long bytes);

    /** Zeroed. */
    public Buffer allocate(long bytes) {
        buffers.add(newBuffer(Math.max(bytes, Long.BYTES)));
        return buffers.getLast();
    }

    public Buffer doubles(long count) {
        return allocate(count * Double.BYTES);
    }

    public Buffer ints(long count) {
        return allocate(count * Integer.BYTES);
    }

    public Buffer copyOf(int[] values) {
        Buffer buffer = ints(values.length);
        write(MemorySegment.ofArray(values), buffer, 0);
        return buffer;
    }

    /** The first so many. */
    public int[] readInts(Buffer from, int count) {
        int[] values = new int[count];
        read(from, 0, MemorySegment.ofArray(values));
        return values;
    }

    /** What it holds now, but for fields on the host. */
    public long bytes() {
        return buffers.stream().mapToLong(Buffer::byteSize).sum();
    }

    /** Ahead of {@link #close}. */
    public void free(Buffer... some) {
        await();
        for (Buffer buffer : some) {
            buffers.remove(buffer);
            buffer.close();
        }
    }

    /** A field of one copy, with no padding, so that kernels can take it for a flat array. The caller closes it. */
    public Field field(FieldSpec spec, Box owned, Box stored) {
        return newField(spec, owned, Layout.dense(stored, spec.type().bytes()));
    }

    abstract Field newField(FieldSpec spec, Box owned, Layout layout);

    /** Both wait for what is queued. {@code offset} is in bytes. */
    public abstract void write(MemorySegment from, Buffer to, long offset);

    public abstract void read(Buffer from, long offset, MemorySegment to);

    /** Between buffers of one size. */
    public abstract void copy(Buffer from, Buffer to);

    public abstract void zero(Buffer buffer);

    /**
     * Prepares to move the listed doubles of an array to or from a packed buffer. The array is cut into
     * {@code components} equal parts, and an index stands for one double of each. A negative one is passed over.
     */
    public abstract Runnable packer(
            Buffer array, int components, int[] indexes, Buffer packed, Field.Direction direction);

    public abstract void await();

    @Override
    public void close() {
        await();
        buffers.forEach(Buffer::close);
    }
}
