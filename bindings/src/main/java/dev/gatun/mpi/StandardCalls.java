package dev.gatun.mpi;

import static java.lang.foreign.MemorySegment.ofAddress;

import dev.gatun.generated.standard.StandardH;
import java.lang.foreign.MemorySegment;

/** The standard ABI: handles are pointers. */
final class StandardCalls implements MpiCalls {

    @Override
    public int initThread(int required, MemorySegment provided) {
        return StandardH.MPI_Init_thread(MemorySegment.NULL, MemorySegment.NULL, required, provided);
    }

    @Override
    public int finish() {
        return StandardH.MPI_Finalize();
    }

    @Override
    public int abort(long comm, int code) {
        return StandardH.MPI_Abort(ofAddress(comm), code);
    }

    @Override
    public int errorString(int code, MemorySegment text, MemorySegment length) {
        return StandardH.MPI_Error_string(code, text, length);
    }

    @Override
    public int getLibraryVersion(MemorySegment text, MemorySegment length) {
        return StandardH.MPI_Get_library_version(text, length);
    }

    @Override
    public int commRank(long comm, MemorySegment rank) {
        return StandardH.MPI_Comm_rank(ofAddress(comm), rank);
    }

    @Override
    public int commSize(long comm, MemorySegment size) {
        return StandardH.MPI_Comm_size(ofAddress(comm), size);
    }

    @Override
    public int commSetErrhandler(long comm, long handler) {
        return StandardH.MPI_Comm_set_errhandler(ofAddress(comm), ofAddress(handler));
    }

    @Override
    public int commGetAttr(long comm, int key, MemorySegment value, MemorySegment found) {
        return StandardH.MPI_Comm_get_attr(ofAddress(comm), key, value, found);
    }

    @Override
    public int commDup(long comm, MemorySegment made) {
        return StandardH.MPI_Comm_dup(ofAddress(comm), made);
    }

    @Override
    public int commSplit(long comm, int colour, int key, MemorySegment made) {
        return StandardH.MPI_Comm_split(ofAddress(comm), colour, key, made);
    }

    @Override
    public int commSplitType(long comm, int kind, int key, long info, MemorySegment made) {
        return StandardH.MPI_Comm_split_type(ofAddress(comm), kind, key, ofAddress(info), made);
    }

    @Override
    public int commFree(MemorySegment comm) {
        return StandardH.MPI_Comm_free(comm);
    }

    @Override
    public int dimsCreate(int ranks, int count, MemorySegment sizes) {
        return StandardH.MPI_Dims_create(ranks, count, sizes);
    }

    @Override
    public int cartCreate(
            long comm, int count, MemorySegment sizes, MemorySegment periodic, int reorder, MemorySegment made) {
        return StandardH.MPI_Cart_create(ofAddress(comm), count, sizes, periodic, reorder, made);
    }

    @Override
    public int typeVector(int count, int length, int stride, long type, MemorySegment made) {
        return StandardH.MPI_Type_vector(count, length, stride, ofAddress(type), made);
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
        return StandardH.MPI_Type_create_subarray(count, sizes, part, starts, order, ofAddress(type), made);
    }

    @Override
    public int typeCommit(MemorySegment type) {
        return StandardH.MPI_Type_commit(type);
    }

    @Override
    public int typeFree(MemorySegment type) {
        return StandardH.MPI_Type_free(type);
    }

    @Override
    public int send(MemorySegment data, int count, long type, int peer, int tag, long comm) {
        return StandardH.MPI_Send(data, count, ofAddress(type), peer, tag, ofAddress(comm));
    }

    @Override
    public int recv(MemorySegment data, int count, long type, int peer, int tag, long comm, MemorySegment status) {
        return StandardH.MPI_Recv(data, count, ofAddress(type), peer, tag, ofAddress(comm), status);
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
        return StandardH.MPI_Sendrecv(
                from,
                count,
                ofAddress(type),
                peer,
                tag,
                to,
                toCount,
                ofAddress(toType),
                source,
                sourceTag,
                ofAddress(comm),
                status);
    }

    @Override
    public int isend(MemorySegment data, int count, long type, int peer, int tag, long comm, MemorySegment request) {
        return StandardH.MPI_Isend(data, count, ofAddress(type), peer, tag, ofAddress(comm), request);
    }

    @Override
    public int irecv(MemorySegment data, int count, long type, int peer, int tag, long comm, MemorySegment request) {
        return StandardH.MPI_Irecv(data, count, ofAddress(type), peer, tag, ofAddress(comm), request);
    }

    @Override
    public int sendInit(MemorySegment data, int count, long type, int peer, int tag, long comm, MemorySegment request) {
        return StandardH.MPI_Send_init(data, count, ofAddress(type), peer, tag, ofAddress(comm), request);
    }

    @Override
    public int recvInit(MemorySegment data, int count, long type, int peer, int tag, long comm, MemorySegment request) {
        return StandardH.MPI_Recv_init(data, count, ofAddress(type), peer, tag, ofAddress(comm), request);
    }

    @Override
    public int probe(int peer, int tag, long comm, MemorySegment status) {
        return StandardH.MPI_Probe(peer, tag, ofAddress(comm), status);
    }

    @Override
    public int iprobe(int peer, int tag, long comm, MemorySegment flag, MemorySegment status) {
        return StandardH.MPI_Iprobe(peer, tag, ofAddress(comm), flag, status);
    }

    @Override
    public int start(MemorySegment request) {
        return StandardH.MPI_Start(request);
    }

    @Override
    public int test(MemorySegment request, MemorySegment flag, MemorySegment status) {
        return StandardH.MPI_Test(request, flag, status);
    }

    @Override
    public int await(MemorySegment request, MemorySegment status) {
        return StandardH.MPI_Wait(request, status);
    }

    @Override
    public int cancel(MemorySegment request) {
        return StandardH.MPI_Cancel(request);
    }

    @Override
    public int requestFree(MemorySegment request) {
        return StandardH.MPI_Request_free(request);
    }

    @Override
    public int getElements(MemorySegment status, long type, MemorySegment count) {
        return StandardH.MPI_Get_elements_x(status, ofAddress(type), count);
    }

    @Override
    public int testCancelled(MemorySegment status, MemorySegment flag) {
        return StandardH.MPI_Test_cancelled(status, flag);
    }

    @Override
    public int barrier(long comm) {
        return StandardH.MPI_Barrier(ofAddress(comm));
    }

    @Override
    public int bcast(MemorySegment data, int count, long type, int root, long comm) {
        return StandardH.MPI_Bcast(data, count, ofAddress(type), root, ofAddress(comm));
    }

    @Override
    public int reduceLocal(MemorySegment from, MemorySegment to, int count, long type, long op) {
        return StandardH.MPI_Reduce_local(from, to, count, ofAddress(type), ofAddress(op));
    }

    @Override
    public int reduce(MemorySegment from, MemorySegment to, int count, long type, long op, int root, long comm) {
        return StandardH.MPI_Reduce(from, to, count, ofAddress(type), ofAddress(op), root, ofAddress(comm));
    }

    @Override
    public int allreduce(MemorySegment from, MemorySegment to, int count, long type, long op, long comm) {
        return StandardH.MPI_Allreduce(from, to, count, ofAddress(type), ofAddress(op), ofAddress(comm));
    }

    @Override
    public int scan(MemorySegment from, MemorySegment to, int count, long type, long op, long comm) {
        return StandardH.MPI_Scan(from, to, count, ofAddress(type), ofAddress(op), ofAddress(comm));
    }

    @Override
    public int gather(
            MemorySegment from, int count, long type, MemorySegment to, int toCount, long toType, int root, long comm) {
        return StandardH.MPI_Gather(
                from, count, ofAddress(type), to, toCount, ofAddress(toType), root, ofAddress(comm));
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
        return StandardH.MPI_Gatherv(
                from, count, ofAddress(type), to, counts, offsets, ofAddress(toType), root, ofAddress(comm));
    }

    @Override
    public int scatter(
            MemorySegment from, int count, long type, MemorySegment to, int toCount, long toType, int root, long comm) {
        return StandardH.MPI_Scatter(
                from, count, ofAddress(type), to, toCount, ofAddress(toType), root, ofAddress(comm));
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
        return StandardH.MPI_Scatterv(
                from, counts, offsets, ofAddress(type), to, toCount, ofAddress(toType), root, ofAddress(comm));
    }

    @Override
    public int allgather(
            MemorySegment from, int count, long type, MemorySegment to, int toCount, long toType, long comm) {
        return StandardH.MPI_Allgather(from, count, ofAddress(type), to, toCount, ofAddress(toType), ofAddress(comm));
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
        return StandardH.MPI_Allgatherv(
                from, count, ofAddress(type), to, counts, offsets, ofAddress(toType), ofAddress(comm));
    }

    @Override
    public int alltoall(
            MemorySegment from, int count, long type, MemorySegment to, int toCount, long toType, long comm) {
        return StandardH.MPI_Alltoall(from, count, ofAddress(type), to, toCount, ofAddress(toType), ofAddress(comm));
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
        return StandardH.MPI_Alltoallv(
                from, counts, offsets, ofAddress(type), to, toCounts, toOffsets, ofAddress(toType), ofAddress(comm));
    }
}
