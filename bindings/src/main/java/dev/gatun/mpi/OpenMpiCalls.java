package dev.gatun.mpi;

import static java.lang.foreign.MemorySegment.ofAddress;

import dev.gatun.generated.openmpi.OpenMpiH;
import dev.gatun.os.SharedLibrary;
import java.lang.foreign.MemorySegment;

/** Open MPI's ABI: handles are pointers, and the predefined ones are the addresses of exported variables. */
final class OpenMpiCalls implements MpiCalls {
    private final Constants constants;

    OpenMpiCalls(SharedLibrary library) {
        constants = new Constants(
                handle(library, "ompi_mpi_comm_world"),
                handle(library, "ompi_mpi_comm_self"),
                handle(library, "ompi_mpi_errors_return"),
                handle(library, "ompi_mpi_byte"),
                OpenMpiH.MPI_THREAD_FUNNELED(),
                OpenMpiH.MPI_STATUS_IGNORE());
    }

    private static long handle(SharedLibrary library, String symbol) {
        return library.find(symbol).orElseThrow(() -> new MpiException("this Open MPI has no " + symbol));
    }

    @Override
    public Constants constants() {
        return constants;
    }

    @Override
    public int initThread(int required, MemorySegment provided) {
        return OpenMpiH.MPI_Init_thread(MemorySegment.NULL, MemorySegment.NULL, required, provided);
    }

    @Override
    public int queryCudaSupport() {
        return OpenMpiH.MPIX_Query_cuda_support();
    }

    @Override
    public int finish() {
        return OpenMpiH.MPI_Finalize();
    }

    @Override
    public int abort(long comm, int code) {
        return OpenMpiH.MPI_Abort(ofAddress(comm), code);
    }

    @Override
    public int errorString(int code, MemorySegment text, MemorySegment length) {
        return OpenMpiH.MPI_Error_string(code, text, length);
    }

    @Override
    public int getLibraryVersion(MemorySegment text, MemorySegment length) {
        return OpenMpiH.MPI_Get_library_version(text, length);
    }

    @Override
    public int commRank(long comm, MemorySegment rank) {
        return OpenMpiH.MPI_Comm_rank(ofAddress(comm), rank);
    }

    @Override
    public int commSize(long comm, MemorySegment size) {
        return OpenMpiH.MPI_Comm_size(ofAddress(comm), size);
    }

    @Override
    public int commSetErrhandler(long comm, long handler) {
        return OpenMpiH.MPI_Comm_set_errhandler(ofAddress(comm), ofAddress(handler));
    }

    @Override
    public int sendInit(MemorySegment data, int count, long type, int peer, int tag, long comm, MemorySegment request) {
        return OpenMpiH.MPI_Send_init(data, count, ofAddress(type), peer, tag, ofAddress(comm), request);
    }

    @Override
    public int recvInit(MemorySegment data, int count, long type, int peer, int tag, long comm, MemorySegment request) {
        return OpenMpiH.MPI_Recv_init(data, count, ofAddress(type), peer, tag, ofAddress(comm), request);
    }

    @Override
    public int start(MemorySegment request) {
        return OpenMpiH.MPI_Start(request);
    }

    @Override
    public int test(MemorySegment request, MemorySegment flag, MemorySegment status) {
        return OpenMpiH.MPI_Test(request, flag, status);
    }

    @Override
    public int await(MemorySegment request, MemorySegment status) {
        return OpenMpiH.MPI_Wait(request, status);
    }

    @Override
    public int requestFree(MemorySegment request) {
        return OpenMpiH.MPI_Request_free(request);
    }

    @Override
    public int barrier(long comm) {
        return OpenMpiH.MPI_Barrier(ofAddress(comm));
    }

    @Override
    public int bcast(MemorySegment data, int count, long type, int root, long comm) {
        return OpenMpiH.MPI_Bcast(data, count, ofAddress(type), root, ofAddress(comm));
    }

    @Override
    public int allgather(
            MemorySegment from, int count, long type, MemorySegment to, int toCount, long toType, long comm) {
        return OpenMpiH.MPI_Allgather(from, count, ofAddress(type), to, toCount, ofAddress(toType), ofAddress(comm));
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
        return OpenMpiH.MPI_Gatherv(
                from, count, ofAddress(type), to, counts, offsets, ofAddress(toType), root, ofAddress(comm));
    }
}
