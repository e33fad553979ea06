package dev.gatun.mpi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** A group of ranks that exchange messages. */
public final class Communicator {
    private final Mpi mpi;
    private final long handle;
    private final int rank;
    private final int size;

    Communicator(Mpi mpi, long handle) {
        this.mpi = mpi;
        this.handle = handle;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment number = arena.allocate(JAVA_INT);
            mpi.check("MPI_Comm_rank", mpi.calls().commRank(handle, number));
            rank = number.get(JAVA_INT, 0);
            mpi.check("MPI_Comm_size", mpi.calls().commSize(handle, number));
            size = number.get(JAVA_INT, 0);
        }
    }

    /** This process's number, from 0. */
    public int rank() {
        return rank;
    }

    /** The number of ranks. */
    public int size() {
        return size;
    }

    /** Prepares a send that can be started any number of times. */
    public Request prepareSend(Slice data, int destination, int tag) {
        return new PersistentRequest(
                mpi,
                data.buffer(),
                "MPI_Send_init",
                request ->
                        mpi.calls().sendInit(pointer(data), count(data), bytes(), destination, tag, handle, request));
    }

    /** Prepares a receive that can be started any number of times. */
    public Request prepareReceive(Slice data, int source, int tag) {
        return new PersistentRequest(
                mpi,
                data.buffer(),
                "MPI_Recv_init",
                request -> mpi.calls().recvInit(pointer(data), count(data), bytes(), source, tag, handle, request));
    }

    /** Waits until every rank has called it. */
    public void barrier() {
        mpi.check("MPI_Barrier", mpi.calls().barrier(handle));
    }

    /** Gives every rank the root's bytes; the others' argument is ignored. */
    public byte[] broadcast(byte[] data, int root) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment length = arena.allocateFrom(JAVA_INT, data.length);
            mpi.check("MPI_Bcast", mpi.calls().bcast(length, Integer.BYTES, bytes(), root, handle));
            int count = length.get(JAVA_INT, 0);
            MemorySegment body = rank == root ? arena.allocateFrom(JAVA_BYTE, data) : arena.allocate(count);
            mpi.check("MPI_Bcast", mpi.calls().bcast(body, count, bytes(), root, handle));
            return body.toArray(JAVA_BYTE);
        }
    }

    /** Gives every rank each rank's value, in rank order. */
    public long[] allGather(long value) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment mine = arena.allocateFrom(JAVA_LONG, value);
            MemorySegment all = arena.allocate(JAVA_LONG, size);
            mpi.check(
                    "MPI_Allgather",
                    mpi.calls().allgather(mine, Long.BYTES, bytes(), all, Long.BYTES, bytes(), handle));
            return all.toArray(JAVA_LONG);
        }
    }

    /** Gives the root each rank's bytes, which may differ in length; the others get an empty list. */
    public List<byte[]> gather(byte[] data, int root) {
        long[] lengths = allGather(data.length);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment counts = arena.allocate(JAVA_INT, size);
            MemorySegment offsets = arena.allocate(JAVA_INT, size);
            long total = 0;
            for (int i = 0; i < size; i++) {
                counts.setAtIndex(JAVA_INT, i, (int) lengths[i]);
                offsets.setAtIndex(JAVA_INT, i, Math.toIntExact(total));
                total += lengths[i];
            }
            MemorySegment mine = arena.allocateFrom(JAVA_BYTE, data);
            MemorySegment all = arena.allocate(rank == root ? total : 0);
            mpi.check(
                    "MPI_Gatherv",
                    mpi.calls().gatherv(mine, data.length, bytes(), all, counts, offsets, bytes(), root, handle));
            List<byte[]> parts = new ArrayList<>();
            for (int i = 0; rank == root && i < size; i++) {
                parts.add(
                        all.asSlice(offsets.getAtIndex(JAVA_INT, i), lengths[i]).toArray(JAVA_BYTE));
            }
            return List.copyOf(parts);
        }
    }

    private long bytes() {
        return mpi.constants().byteType();
    }

    private MemorySegment pointer(Slice data) {
        if (data.buffer().isOnDevice() && mpi.deviceSupport().isUnsafe()) {
            throw new IllegalArgumentException(
                    "a device buffer would crash this MPI (" + mpi.deviceSupport() + "): copy through a pinned one");
        }
        return MemorySegment.ofAddress(data.address());
    }

    private static int count(Slice data) {
        if (data.byteSize() > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("a message of " + data.byteSize() + " bytes is more than MPI takes");
        }
        return (int) data.byteSize();
    }
}
