package dev.gatun.mpi;

import java.lang.foreign.MemorySegment;

/** MPI's C functions with the ABI's differences taken out: a handle, whether pointer or int, is a long. */
interface MpiCalls {
    /** The standard fixes this one. */
    int SUCCESS = 0;

    /** Room for an error string or a version string under any ABI. */
    int MAX_TEXT_BYTES = 8192;

    /** The predefined values that differ between ABIs. */
    record Constants(
            long world, long self, long errorsReturn, long byteType, int threadFunneled, MemorySegment statusIgnore) {}

    Constants constants();

    int initThread(int required, MemorySegment provided);

    int queryCudaSupport();

    int finish();

    int abort(long comm, int code);

    int errorString(int code, MemorySegment text, MemorySegment length);

    int getLibraryVersion(MemorySegment text, MemorySegment length);

    int commRank(long comm, MemorySegment rank);

    int commSize(long comm, MemorySegment size);

    int commSetErrhandler(long comm, long handler);

    int sendInit(MemorySegment data, int count, long type, int peer, int tag, long comm, MemorySegment request);

    int recvInit(MemorySegment data, int count, long type, int peer, int tag, long comm, MemorySegment request);

    int start(MemorySegment request);

    int test(MemorySegment request, MemorySegment flag, MemorySegment status);

    int await(MemorySegment request, MemorySegment status);

    int requestFree(MemorySegment request);

    int barrier(long comm);

    int bcast(MemorySegment data, int count, long type, int root, long comm);

    int allgather(MemorySegment from, int count, long type, MemorySegment to, int toCount, long toType, long comm);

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
}
