package dev.gatun.mpi;

import dev.gatun.generated.mpich.MpichH;
import java.lang.foreign.MemorySegment;

/** MPICH's ABI: handles are ints. */
final class MpichCalls implements MpiCalls {

    @Override
    public int initThread(int required, MemorySegment provided) {
        return MpichH.MPI_Init_thread(MemorySegment.NULL, MemorySegment.NULL, required, provided);
    }

    @Override
    public int finish() {
        return MpichH.MPI_Finalize();
    }

    @Override
    public int abort(long comm, int code) {
        return MpichH.MPI_Abort((int) comm, code);
    }

    @Override
    public int errorString(int code, MemorySegment text, MemorySegment length) {
        return MpichH.MPI_Error_string(code, text, length);
    }

    @Override
    public int getLibraryVersion(MemorySegment text, MemorySegment length) {
        return MpichH.MPI_Get_library_version(text, length);
    }

    @Override
    public int commRank(long comm, MemorySegment rank) {
        return MpichH.MPI_Comm_rank((int) comm, rank);
    }

    @Override
    public int commSize(long comm, MemorySegment size) {
        return MpichH.MPI_Comm_size((int) comm, size);
    }

    @Override
    public int commSetErrhandler(long comm, long handler) {
        return MpichH.MPI_Comm_set_errhandler((int) comm, (int) handler);
    }

    @Override
    public int commGetAttr(long comm, int key, MemorySegment value, MemorySegment found) {
        return MpichH.MPI_Comm_get_attr((int) comm, key, value, found);
    }

    @Override
    public int commDup(long comm, MemorySegment made) {
        return MpichH.MPI_Comm_dup((int) comm, made);
    }

    @Override
    public int commSplit(long comm, int colour, int key, MemorySegment made) {
        return MpichH.MPI_Comm_split((int) comm, colour, key, made);
    }

    @Override
    public int commSplitType(long comm, int kind, int key, long info, MemorySegment made) {
        return MpichH.MPI_Comm_split_type((int) comm, kind, key, (int) info, made);
    }

    @Override
    public int commFree(MemorySegment comm) {
        return MpichH.MPI_Comm_free(comm);
    }

    @Override
    public int dimsCreate(int ranks, int count, MemorySegment sizes) {
        return MpichH.MPI_Dims_create(ranks, count, sizes);
    }

    @Override
    public int cartCreate(
            long comm, int count, MemorySegment sizes, MemorySegment periodic, int reorder, MemorySegment made) {
        return MpichH.MPI_Cart_create((int) comm, count, sizes, periodic, reorder, made);
    }

    @Override
    public int typeVector(int count, int length, int stride, long type, MemorySegment made) {
        return MpichH.MPI_Type_vector(count, length, stride, (int) type, made);
    }

    @Override
    public int typeCreateSubarray(
            int count,
            MemorySegment sizes,
            MemorySegment part,
            MemorySegment starts,
            int order,
            long type,
            MemorySegment made) {
        return MpichH.MPI_Type_create_subarray(count, sizes, part, starts, order, (int) type, made);
    }

    @Override
    public int typeCommit(MemorySegment type) {
        return MpichH.MPI_Type_commit(type);
    }

    @Override
    public int typeFree(MemorySegment type) {
        return MpichH.MPI_Type_free(type);
    }

    @Override
    public int send(MemorySegment data, int count, long type, int peer, int tag, long comm) {
        return MpichH.MPI_Send(data, count, (int) type, peer, tag, (int) comm);
    }

    @Override
    public int recv(MemorySegment data, int count, long type, int peer, int tag, long comm, MemorySegment status) {
        return MpichH.MPI_Recv(data, count, (int) type, peer, tag, (int) comm, status);
    }

    @Override
    public int sendrecv(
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
            MemorySegment status) {
        return MpichH.MPI_Sendrecv(
                from, count, (int) type, peer, tag, to, toCount, (int) toType, source, sourceTag, (int) comm, status);
    }

    @Override
    public int isend(MemorySegment data, int count, long type, int peer, int tag, long comm, MemorySegment request) {
        return MpichH.MPI_Isend(data, count, (int) type, peer, tag, (int) comm, request);
    }

    @Override
    public int irecv(MemorySegment data, int count, long type, int peer, int tag, long comm, MemorySegment request) {
        return MpichH.MPI_Irecv(data, count, (int) type, peer, tag, (int) comm, request);
    }

    @Override
    public int sendInit(MemorySegment data, int count, long type, int peer, int tag, long comm, MemorySegment request) {
        return MpichH.MPI_Send_init(data, count, (int) type, peer, tag, (int) comm, request);
    }

    @Override
    public int recvInit(MemorySegment data, int count, long type, int peer, int tag, long comm, MemorySegment request) {
        return MpichH.MPI_Recv_init(data, count, (int) type, peer, tag, (int) comm, request);
    }

    @Override
    public int probe(int peer, int tag, long comm, MemorySegment status) {
        return MpichH.MPI_Probe(peer, tag, (int) comm, status);
    }

    @Override
    public int iprobe(int peer, int tag, long comm, MemorySegment flag, MemorySegment status) {
        return MpichH.MPI_Iprobe(peer, tag, (int) comm, flag, status);
    }

    @Override
    public int start(MemorySegment request) {
        return MpichH.MPI_Start(request);
    }

    @Override
    public int test(MemorySegment request, MemorySegment flag, MemorySegment status) {
        return MpichH.MPI_Test(request, flag, status);
    }

    @Override
    public int await(MemorySegment request, MemorySegment status) {
        return MpichH.MPI_Wait(request, status);
    }

    @Override
    public int cancel(MemorySegment request) {
        return MpichH.MPI_Cancel(request);
    }

    @Override
    public int requestFree(MemorySegment request) {
        return MpichH.MPI_Request_free(request);
    }

    @Override
    public int getElements(MemorySegment status, long type, MemorySegment count) {
        return MpichH.MPI_Get_elements_x(status, (int) type, count);
    }

    @Override
    public int testCancelled(MemorySegment status, MemorySegment flag) {
        return MpichH.MPI_Test_cancelled(status, flag);
    }

    @Override
    public int barrier(long comm) {
        return MpichH.MPI_Barrier((int) comm);
    }

    @Override
    public int bcast(MemorySegment data, int count, long type, int root, long comm) {
        return MpichH.MPI_Bcast(data, count, (int) type, root, (int) comm);
    }

    @Override
    public int reduceLocal(MemorySegment from, MemorySegment to, int count, long type, long op) {
        return MpichH.MPI_Reduce_local(from, to, count, (int) type, (int) op);
    }

    @Override
    public int reduce(MemorySegment from, MemorySegment to, int count, long type, long op, int root, long comm) {
        return MpichH.MPI_Reduce(from, to, count, (int) type, (int) op, root, (int) comm);
    }

    @Override
    public int allreduce(MemorySegment from, MemorySegment to, int count, long type, long op, long comm) {
        return MpichH.MPI_Allreduce(from, to, count, (int) type, (int) op, (int) comm);
    }

    @Override
    public int scan(MemorySegment from, MemorySegment to, int count, long type, long op, long comm) {
        return MpichH.MPI_Scan(from, to, count, (int) type, (int) op, (int) comm);
    }

    @Override
    public int gather(
            MemorySegment from, int count, long type, MemorySegment to, int toCount, long toType, int root, long comm) {
        return MpichH.MPI_Gather(from, count, (int) type, to, toCount, (int) toType, root, (int) comm);
    }

    @Override
    public int gatherv(
            MemorySegment from,
            int count,
            long type,
            MemorySegment to,
            MemorySegment counts,
            MemorySegment offsets,
            long toType,
            int root,
            long comm) {
        return MpichH.MPI_Gatherv(from, count, (int) type, to, counts, offsets, (int) toType, root, (int) comm);
    }

    @Override
    public int scatter(
            MemorySegment from, int count, long type, MemorySegment to, int toCount, long toType, int root, long comm) {
        return MpichH.MPI_Scatter(from, count, (int) type, to, toCount, (int) toType, root, (int) comm);
    }

    @Override
    public int scatterv(
            MemorySegment from,
            MemorySegment counts,
            MemorySegment offsets,
            long type,
            MemorySegment to,
            int toCount,
            long toType,
            int root,
            long comm) {
        return MpichH.MPI_Scatterv(from, counts, offsets, (int) type, to, toCount, (int) toType, root, (int) comm);
    }

    @Override
    public int allgather(
            MemorySegment from, int count, long type, MemorySegment to, int toCount, long toType, long comm) {
        return MpichH.MPI_Allgather(from, count, (int) type, to, toCount, (int) toType, (int) comm);
    }

    @Override
    public int allgatherv(
            MemorySegment from,
            int count,
            long type,
            MemorySegment to,
            MemorySegment counts,
            MemorySegment offsets,
            long toType,
            long comm) {
        return MpichH.MPI_Allgatherv(from, count, (int) type, to, counts, offsets, (int) toType, (int) comm);
    }

    @Override
    public int alltoall(
            MemorySegment from, int count, long type, MemorySegment to, int toCount, long toType, long comm) {
        return MpichH.MPI_Alltoall(from, count, (int) type, to, toCount, (int) toType, (int) comm);
    }

    @Override
    public int alltoallv(
            MemorySegment from,
            MemorySegment counts,
            MemorySegment offsets,
            long type,
            MemorySegment to,
            MemorySegment toCounts,
            MemorySegment toOffsets,
            long toType,
            long comm) {
        return MpichH.MPI_Alltoallv(
                from, counts, offsets, (int) type, to, toCounts, toOffsets, (int) toType, (int) comm);
    }
}
