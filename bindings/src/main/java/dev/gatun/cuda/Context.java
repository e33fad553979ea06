package dev.gatun.cuda;

import static dev.gatun.cuda.CudaException.check;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gatun.generated.cuda.CudaH;
import dev.gatun.internal.Memory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.Consumer;

/** An open GPU, for the thread that opened it. Closing it closes whatever was made from it. */
public final class Context implements AutoCloseable {

    private final MemorySegment handle;
    private final Device device;

    private final Thread owner = Thread.currentThread();
    /** What must not outlive it, each with the way to close it. */
    private final SequencedMap<Object, Runnable> children = new LinkedHashMap<>();

    private final List<Runnable> firstToClose = new ArrayList<>();

    private boolean closed;

    Context(Device device, int deviceHandle) {
        if (owner.isVirtual()) {
            throw new IllegalStateException("a CUDA context needs a platform thread");
        }
        this.device = device;

        handle = Results.pointer("cuDevicePrimaryCtxRetain", out -> CudaH.cuDevicePrimaryCtxRetain(out, deviceHandle));
        setCurrent();
    }

    /** The GPU. */
    public Device device() {
        return device;
    }

    /** The bytes of its memory that no process has taken. */
    public long freeBytes() {
        return memoryInfo(0);
    }

    /** The bytes of all its memory. */
    public long totalBytes() {
        return memoryInfo(1);
    }

    private long memoryInfo(int which) {
        requireUsable();
        return Results.call("cuMemGetInfo", 2 * Long.BYTES, out -> CudaH.cuMemGetInfo_v2(out, out.asSlice(Long.BYTES)))
                .getAtIndex(JAVA_LONG, which);
    }

    /** Allocates device memory, uninitialised. */
    public DeviceBuffer allocate(long byteSize) {
        requireUsable();
        return adopt(DeviceMemory.allocate(this, checked(byteSize)), Memory::close);
    }

    /** Allocates page-locked host memory, uninitialised, which the GPU can copy while the host goes on. */
    public PinnedBuffer allocatePinned(long byteSize) {
        requireUsable();
        return adopt(new PinnedMemory(this, checked(byteSize)), Memory::close);
    }

    private static long checked(long byteSize) {
        if (byteSize < 0) {
            throw new IllegalArgumentException("negative size: " + byteSize);
        }
        return byteSize;
    }

    /** Makes a stream of normal priority. */
    public Stream newStream() {
        return newStream(Stream.Priority.NORMAL);
    }

    /** Makes a stream. */
    public Stream newStream(Stream.Priority priority) {
        requireUsable();
        return adopt(new Stream(this, priority), Stream::close);
    }

    /** Makes an event. */
    public Event newEvent() {
        requireUsable();
        return adopt(new Event(this, false), Event::close);
    }

    /** Makes an event that also takes the time, for {@link Event#since}, at a little more cost. */
    public Event newTimedEvent() {
        requireUsable();
        return adopt(new Event(this, true), Event::close);
    }

    /**
     * Compiles PTX for this GPU and loads it.
     *
     * @throws CudaException with the compiler's log, if the driver refuses it
     */
    public PtxModule load(String ptx) {
        requireUsable();
        return adopt(new PtxModule(this, ptx), PtxModule::close);
    }

    /** Joins these calls, in this order. None of them runs yet. */
    public Graph newGraph(List<KernelCall> calls) {
        requireUsable();
        return adopt(new Graph(this, calls), Graph::close);
    }

    /** Waits for the work on all streams. */
    public void await() {
        requireUsable();
        check("cuCtxSynchronize", CudaH.cuCtxSynchronize());
    }

    /** Makes it current on its thread, for a call into another CUDA library. */
    public void makeCurrent() {
        requireUsable();
    }

    /**
     * Has {@link #close} run an action before it frees anything. That suits another library's object whose kernels may
     * never end by themselves, since freeing memory waits for them.
     *
     * @return what takes the action off again, on this thread
     */
    public Runnable beforeClose(Runnable action) {
        requireUsable();
        firstToClose.add(action);
        return () -> {
            requireOwner();
            firstToClose.remove(action);
        };
    }

    /**
     * Closes all that was made from it, even after a kernel has faulted. Closing twice does nothing. The primary
     * context itself lasts as long as the process, since MPI may keep streams of its own in it.
     *
     * @throws IllegalStateException if a request still uses one of its buffers; nothing is closed then
     */
    @Override
    public void close() {
        if (!closed) {
            requireUsable();
            for (Object child : children.keySet()) {
                if (child instanceof Memory buffer) {
                    buffer.requireUnused();
                }
            }
            List<Runnable> steps = new ArrayList<>(firstToClose.reversed());
            steps.addAll(children.reversed().values());
            List<RuntimeException> failures = new ArrayList<>();
            for (Runnable step : steps) {
                try {
                    step.run();
                } catch (RuntimeException e) {
                    failures.add(e);
                }
            }
            closed = true;
            if (!failures.isEmpty()) {
                throw failures.getFirst();
            }
        }
    }

    private <T> T adopt(T child, Consumer<? super T> close) {
        children.put(child, () -> close.accept(child));
        return child;
    }

    /** Forgets a child that is closing, and tells whether it was still open. */
    boolean disown(Object child) {
        requireOwner();
        return children.remove(child) != null;
    }

    void requireOpen(Object child) {
        requireOwner();
        if (!children.containsKey(child)) {
            throw new IllegalStateException("the " + child.getClass().getSimpleName() + " is closed");
        }
    }

    void requireUsable() {
        requireOwner();
        if (closed) {
            throw new IllegalStateException("the context is closed");
        }
    }

    /** Also makes it current, in case this or another library has used another GPU since. */
    void requireOwner() {
        if (!owner.equals(Thread.currentThread())) {
            throw new WrongThreadException("the CUDA context belongs to thread '" + owner.getName() + "'");
        }
        if (!closed) {
            setCurrent();
        }
    }

    private void setCurrent() {
        check("cuCtxSetCurrent", CudaH.cuCtxSetCurrent(handle));
    }
}
