package dev.gatun.cuda;

import static dev.gatun.cuda.CudaException.check;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gatun.generated.cuda.CudaH;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.SequencedSet;

/** An open GPU, for the thread that opened it. Closing it closes whatever was made from it. */
public final class Context implements AutoCloseable {
    /** Something that must not outlive its context. */
    interface Child extends AutoCloseable {
        @Override
        void close();
    }

    private final Device device;
    private final int deviceHandle;
    private final Thread owner = Thread.currentThread();
    private final SequencedSet<Child> children = new LinkedHashSet<>();
    private boolean closed;

    Context(Device device, int deviceHandle) {
        if (owner.isVirtual()) {
            throw new IllegalStateException("a CUDA context needs a platform thread");
        }
        this.device = device;
        this.deviceHandle = deviceHandle;
        MemorySegment context =
                Results.pointer("cuDevicePrimaryCtxRetain", out -> CudaH.cuDevicePrimaryCtxRetain(out, deviceHandle));
        check("cuCtxSetCurrent", CudaH.cuCtxSetCurrent(context));
    }

    /** The GPU. */
    public Device device() {
        return device;
    }

    /** The bytes of its memory that no process has taken. */
    public long freeBytes() {
        requireUsable();
        return Results.call("cuMemGetInfo", 2 * Long.BYTES, out -> CudaH.cuMemGetInfo_v2(out, out.asSlice(Long.BYTES)))
                .get(JAVA_LONG, 0);
    }

    /** Allocates device memory, uninitialised. */
    public DeviceBuffer allocate(long byteSize) {
        requireUsable();
        return adopt(new DeviceBuffer(this, byteSize));
    }

    /** Allocates page-locked host memory, uninitialised, which the GPU can copy while the host goes on. */
    public PinnedBuffer allocatePinned(long byteSize) {
        requireUsable();
        return adopt(PinnedBuffer.allocate(this, byteSize));
    }

    /** Makes a stream. */
    public Stream newStream(Stream.Priority priority) {
        requireUsable();
        return adopt(new Stream(this, priority));
    }

    /** Makes an event. */
    public Event newEvent() {
        requireUsable();
        return adopt(new Event(this));
    }

    /**
     * Compiles PTX for this GPU and loads it.
     *
     * @throws CudaException with the compiler's log, if the driver refuses it
     */
    public PtxModule load(String ptx) {
        requireUsable();
        return adopt(new PtxModule(this, ptx));
    }

    /** Waits for the work on all streams. */
    public void await() {
        requireUsable();
        check("cuCtxSynchronize", CudaH.cuCtxSynchronize());
    }

    @Override
    public void close() {
        if (!closed) {
            requireUsable();
            new ArrayList<>(children.reversed()).forEach(Child::close);
            closed = true;
            check("cuDevicePrimaryCtxRelease", CudaH.cuDevicePrimaryCtxRelease_v2(deviceHandle));
        }
    }

    private <T extends Child> T adopt(T child) {
        children.add(child);
        return child;
    }

    /** Forgets a child that is closing, and tells whether it was still open. */
    boolean disown(Child child) {
        requireOwner();
        return children.remove(child);
    }

    void requireOpen(Child child) {
        requireOwner();
        if (!children.contains(child)) {
            throw new IllegalStateException("the " + child.getClass().getSimpleName() + " is closed");
        }
    }

    private void requireUsable() {
        requireOwner();
        if (closed) {
            throw new IllegalStateException("the context is closed");
        }
    }

    private void requireOwner() {
        if (!owner.equals(Thread.currentThread())) {
            throw new WrongThreadException("the CUDA context belongs to thread '" + owner.getName() + "'");
        }
    }
}
