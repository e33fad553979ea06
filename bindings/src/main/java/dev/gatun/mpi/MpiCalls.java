package dev.gatun.mpi;

import java.lang.foreign.MemorySegment;

/** MPI's C functions with the ABI's differences taken out: a handle, whether pointer or int, is a long. */
interface MpiCalls {
    /** The standard fixes this one. */
    int SUCCESS = 0;

    /** Room for an error string or a version string under any ABI. */
    int MAX_TEXT_BYTES = 8192;

    int initThread(int required, MemorySegment provided);

    int finish();

    int abort(long comm, int code);

    int errorString(int code, MemorySegment text, MemorySegment length);

    int getLibraryVersion(MemorySegment text, MemorySegment length);

    int commRank(long comm, MemorySegment rank);

    int commSize(long comm, MemorySegment size);

    int commSetErrhandler(long comm, long handler);

    int commGetAttr(long comm, int key, MemorySegment value, MemorySegment found);

    int commDup(long comm, MemorySegment made);

    int commSplit(long comm, int colour, int key, MemorySegment made);

    int commSplitType(long comm, int kind, int key, long info, MemorySegment made);

    int commFree(MemorySegment comm);

    int dimsCreate(int ranks, int count, MemorySegment sizes);

    int cartCreate(long comm, int count, MemorySegment sizes, MemorySegment periodic, int reorder, MemorySegment made);

    int typeVector(int count, int length, int stride, long type, MemorySegment made);

    int typeCreateSubarray(
            int count,
            MemorySegment sizes,
            MemorySegment part,
            MemorySegment starts,
            int order,
            long type,
            MemorySegment made);

    int typeCommit(MemorySegment type);

    int typeFree(MemorySegment type);

    int send(MemorySegment data, int count, long type, int peer, int tag, long comm);

    int recv(MemorySegment data, int count, long type, int peer, int tag, long comm, MemorySegment status);

    int sendrecv(
            MemorySegment from,
            int count,
            long type,
            int peer,
            int tag,
            MemorySegment to,
            int toCount,
            long toType,
            int source,
            int sourceTag,
            long comm,
            MemorySegment status);

    int isend(MemorySegment data, int count, long type, int peer, int tag, long comm, MemorySegment request);

    int irecv(MemorySegment data, int count, long type, int peer, int tag, long comm, MemorySegment request);

    int sendInit(MemorySegment data, int count, long type, int peer, int tag, long comm, MemorySegment request);

    int recvInit(MemorySegment data, int count, long type, int peer, int tag, long comm, MemorySegment request);

    int probe(int peer, int tag, long comm, MemorySegment status);

    int iprobe(int peer, int tag, long comm, MemorySegment flag, MemorySegment status);

    int start(MemorySegment request);

    int test(MemorySegment request, MemorySegment flag, MemorySegment status);

    int await(MemorySegment request, MemorySegment status);

    int cancel(MemorySegment request);

    int requestFree(MemorySegment request);

    int getElements(MemorySegment status, long type, MemorySegment count);

    int testCancelled(MemorySegment status, MemorySegment flag);

    int barrier(long comm);

    int bcast(MemorySegment data, int count, long type, int root, long comm);

    int reduceLocal(MemorySegment from, MemorySegment to, int count, long type, long op);

    int reduce(MemorySegment from, MemorySegment to, int count, long type, long op, int root, long comm);

    int allreduce(MemorySegment from, MemorySegment to, int count, long type, long op, long comm);

    int scan(MemorySegment from, MemorySegment to, int count, long type, long op, long comm);

    int gather(
            MemorySegment from, int count, long type, MemorySegment to, int toCount, long toType, int root, long comm);

    int gatherv(
            MemorySegment from,
            int count,
            long type,
            MemorySegment to,
            MemorySegment counts,
            MemorySegment offsets,
            long toType,
            int root,
            long comm);

    int scatter(
            MemorySegment from, int count, long type, MemorySegment to, int toCount, long toType, int root, long comm);

    int scatterv(
            MemorySegment from,
            MemorySegment counts,
            MemorySegment offsets,
            long type,
            MemorySegment to,
            int toCount,
            long toType,
            int root,
            long comm);

    int allgather(MemorySegment from, int count, long type, MemorySegment to, int toCount, long toType, long comm);

    int allgatherv(
            MemorySegment from,
            int count,
            long type,
            MemorySegment to,
            MemorySegment counts,
            MemorySegment offsets,
            long toType,
            long comm);

    int alltoall(MemorySegment from, int count, long type, MemorySegment to, int toCount, long toType, long comm);

    int alltoallv(
            MemorySegment from,
            MemorySegment counts,
            MemorySegment offsets,
            long type,
            MemorySegment to,
            MemorySegment toCounts,
            MemorySegment toOffsets,
            long toType,
            long comm);
}
