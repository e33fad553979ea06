package dev.gatun.mpi;

import dev.gatun.generated.mpich.MpichH;
import java.lang.foreign.MemorySegment;

/** MPICH's ABI: handles are ints. */
final class MpichCalls implements MpiCalls {
    private final Constants constants = new Constants(
            MpichH.MPI_COMM_WORLD(),
            MpichH.MPI_COMM_SELF(),
            MpichH.MPI_ERRORS_RETURN(),
            MpichH.MPI_BYTE(),
            MpichH.MPI_THREAD_FUNNELED(),
            MpichH.MPI_STATUS_IGNORE());

    @Override
    public Constants constants() {
        return constants;
    }

    @Override
    public int initThread(int required, MemorySegment provided) {
        return MpichH.MPI_Init_thread(MemorySegment.NULL, MemorySegment.NULL, required, provided);
    }

    @Override
    public int queryCudaSupport() {
        return MpichH.MPIX_Query_cuda_support();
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
    public int sendInit(MemorySegment data, int count, long type, int peer, int tag, long comm, MemorySegment request) {
        return MpichH.MPI_Send_init(data, count, (int) type, peer, tag, (int) comm, request);
    }

    @Override
    public int recvInit(MemorySegment data, int count, long type, int peer, int tag, long comm, MemorySegment request) {
        return MpichH.MPI_Recv_init(data, count, (int) type, peer, tag, (int) comm, request);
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
    public int requestFree(MemorySegment request) {
        return MpichH.MPI_Request_free(request);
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
    public int allgather(
            MemorySegment from, int count, long type, MemorySegment to, int toCount, long toType, long comm) {
        return MpichH.MPI_Allgather(from, count, (int) type, to, toCount, (int) toType, (int) comm);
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
}
