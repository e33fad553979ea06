package dev.gatun.ucx;

import static dev.gatun.ucx.UcxException.check;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gatun.generated.ucx.UcxH;
import dev.gatun.generated.ucx.ucp_ep_params;
import dev.gatun.internal.Structs;
import dev.gatun.internal.UcxLibrary;
import dev.gatun.mpi.PersistentRequest;
import dev.gatun.mpi.Slice;
import dev.gatun.os.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/**
 * A UCP context and worker of our own, for the thread that made it. Its transfers move only while that thread is in one
 * of its calls: before waiting in MPI, make sure that no peer still waits for this worker.
 */
public final class Worker implements AutoCloseable {
    private final Thread owner = Thread.currentThread();
    private final UcxLibrary library;
    private final MemorySegment context;
    private final MemorySegment handle;
    private boolean closed;

    Worker(UcxLibrary library, MemorySegment context) {
        this.library = library;
        this.context = context;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(ADDRESS);
            int status = UcxH.ucp_worker_create(context, Structs.zeroed(arena), out);
            if (status != UcxH.UCS_OK()) {
                library.closeContext(context);
            }
            check("ucp_worker_create", status);
            handle = out.get(ADDRESS, 0);
        }
    }

    /** Whether it can send CUDA memory; empty if UCX is too old to say. */
    public Optional<Boolean> knowsCuda() {
        requireUsable();
        return UcxLibrary.knowsCuda(context);
    }

    /** What another process needs to {@link #connect} to this worker. */
    public byte[] address() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment start = arena.allocate(ADDRESS);
            MemorySegment length = arena.allocate(JAVA_LONG);
            check("ucp_worker_get_address", UcxH.ucp_worker_get_address(handle(), start, length));
            byte[] address =
                    Libc.view(start.get(JAVA_LONG, 0), length.get(JAVA_LONG, 0)).toArray(JAVA_BYTE);
            UcxH.ucp_worker_release_address(handle, start.get(ADDRESS, 0));
            return address;
        }
    }

    /** Makes an endpoint, which lives as long as this worker. UCX trusts the address to be one that a worker gave. */
    public Endpoint connect(byte[] address) {
        if (address.length == 0) {
            throw new IllegalArgumentException("an empty address");
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(ADDRESS);
            MemorySegment params = Structs.zeroed(arena);
            ucp_ep_params.field_mask(params, UcxH.UCP_EP_PARAM_FIELD_REMOTE_ADDRESS());
            ucp_ep_params.address(params, arena.allocateFrom(JAVA_BYTE, address));
            check("ucp_ep_create", UcxH.ucp_ep_create(handle(), params, out));
            return new Endpoint(this, out.get(ADDRESS, 0));
        }
    }

    /**
     * Prepares a receive of the message with this tag, from any endpoint. Its status gives the length, but no source or
     * tag.
     */
    public PersistentRequest prepareReceive(Slice data, long tag) {
        return new TagRequest(this, MemorySegment.NULL, data, tag);
    }

    /** Moves all its transfers along, and those that peers have started towards it. */
    public void progress() {
        var _ = UcxH.ucp_worker_progress(handle());
    }

    MemorySegment handle() {
        requireUsable();
        return handle;
    }

    void requireUsable() {
        if (!owner.equals(Thread.currentThread())) {
            throw new WrongThreadException("the UCX worker belongs to thread '" + owner.getName() + "'");
        }
        if (closed) {
            throw new IllegalStateException("the UCX worker is closed");
        }
    }

    boolean isClosed() {
        return closed;
    }

    /** Frees the worker and its endpoints, and drops any transfer that is pending. Closing twice does nothing. */
    @Override
    public void close() {
        if (!closed) {
            UcxH.ucp_worker_destroy(handle());
            library.closeContext(context);
            closed = true;
        }
    }
}
