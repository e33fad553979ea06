package dev.gatun.ucx;

import dev.gatun.internal.UcxLibrary;
import dev.gatun.mpi.PersistentRequest;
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

    /** Prepares a send of the bytes of a slice, whose type must have no gaps. */
    public PersistentRequest prepareSend(Slice data, long tag) {
        return new TagRequest(worker, handle, data, tag);
    }

    /** What UCX has selected for it. */
    public EndpointInfo info() {
        worker.requireUsable();
        return EndpointText.parse(UcxLibrary.describe(handle));
    }
}
