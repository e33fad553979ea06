package dev.gatun.mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.ToIntFunction;

/** A prepared transfer. It keeps its buffer open until it is closed itself, and using it allocates nothing. */
public final class Request implements AutoCloseable {
    private final Mpi mpi;
    private final Buffer buffer;
    private final Arena arena = Arena.ofConfined();
    private final MemorySegment handle = arena.allocate(JAVA_LONG);
    private final MemorySegment flag = arena.allocate(JAVA_INT);
    private boolean pending;

    Request(Mpi mpi, Buffer buffer, String call, ToIntFunction<MemorySegment> prepare) {
        this.mpi = mpi;
        this.buffer = buffer;
        try {
            mpi.check(call, prepare.applyAsInt(handle));
            buffer.hold();
        } catch (RuntimeException e) {
            arena.close();
            throw e;
        }
    }

    /** Starts the transfer. The buffer is not to be touched until it has completed. */
    public void start() {
        if (pending) {
            throw new IllegalStateException("the request is already pending");
        }
        mpi.check("MPI_Start", mpi.calls().start(handle));
        pending = true;
    }

    /** Moves the transfer along, and tells whether it has completed. */
    public boolean test() {
        if (pending) {
            int code = mpi.calls().test(handle, flag, mpi.constants().statusIgnore());
            pending = code == MpiCalls.SUCCESS && flag.get(JAVA_INT, 0) == 0;
            mpi.check("MPI_Test", code);
        }
        return !pending;
    }

    /** Waits until the transfer has completed. */
    public void await() {
        if (pending) {
            int code = mpi.calls().await(handle, mpi.constants().statusIgnore());
            pending = false;
            mpi.check("MPI_Wait", code);
        }
    }

    /**
     * Frees the request and lets go of its buffer.
     *
     * @throws IllegalStateException if it is pending: MPI may still be using the buffer
     */
    @Override
    public void close() {
        if (pending) {
            throw new IllegalStateException("the request is still pending");
        }
        if (arena.scope().isAlive()) {
            int code = mpi.calls().requestFree(handle);
            arena.close();
            buffer.release();
            mpi.check("MPI_Request_free", code);
        }
    }
}
