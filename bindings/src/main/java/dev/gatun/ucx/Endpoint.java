package dev.gatun.ucx;

import dev.gatun.mpi.Request;
import dev.gatun.mpi.Slice;
import java.lang.foreign.MemorySegment;

/** A way from one worker to another. */
public final class Endpoint {
    private final Worker worker;
    private final MemorySegment handle;

    Endpoint(Worker worker, MemorySegment handle) {
        this.worker = worker;
        this.handle = handle;
    }

    /** Prepares a send that can be started any number of times. */
    public Request prepareSend(Slice data, long tag) {
        return new TagRequest(worker, handle, data, tag);
    }

    /** What UCX has selected for it. */
    public EndpointInfo info() {
        worker.requireUsable();
        return EndpointInfo.of(handle);
    }
}
