package dev.gatun.mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.ToIntFunction;

/** One of MPI's persistent requests. */
final class PersistentRequest extends Request {
    private final Mpi mpi;
    private final MemorySegment handle;
    private final MemorySegment flag;

    PersistentRequest(Mpi mpi, Buffer buffer, String call, ToIntFunction<MemorySegment> prepare) {
        Arena arena = Arena.ofAuto();
        MemorySegment prepared = arena.allocate(JAVA_LONG);
        mpi.check(call, prepare.applyAsInt(prepared));
        super(buffer);
        this.mpi = mpi;
        handle = prepared;
        flag = arena.allocate(JAVA_INT);
    }

    @Override
    protected void begin() {
        mpi.check("MPI_Start", mpi.calls().start(handle));
    }

    @Override
    protected boolean complete(boolean block) {
        if (block) {
            mpi.check("MPI_Wait", mpi.calls().await(handle, mpi.constants().statusIgnore()));
            return true;
        }
        mpi.check("MPI_Test", mpi.calls().test(handle, flag, mpi.constants().statusIgnore()));
        return flag.get(JAVA_INT, 0) != 0;
    }

    @Override
    protected void free() {
        mpi.check("MPI_Request_free", mpi.calls().requestFree(handle));
    }
}
