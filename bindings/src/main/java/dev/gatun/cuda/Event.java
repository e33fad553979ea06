package dev.gatun.cuda;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.gatun.generated.cuda.CudaH;
import java.lang.foreign.MemorySegment;
import java.time.Duration;

/** A point in one stream that another stream, or the host, can wait for. */
public final class Event implements AutoCloseable {
    private final Context context;
    private final MemorySegment handle;

    Event(Context context, boolean timed) {
        this.context = context;
        handle = Results.pointer(
                "cuEventCreate",
                out -> CudaH.cuEventCreate(out, timed ? CudaH.CU_EVENT_DEFAULT() : CudaH.CU_EVENT_DISABLE_TIMING()));
    }

    /** Waits until the GPU has passed the point where it was last recorded. */
    public void await() {
        CudaException.check("cuEventSynchronize", CudaH.cuEventSynchronize(handle()));
    }

    /**
     * Waits for both events, and returns the GPU's time from the other to this one.
     *
     * @throws CudaException unless both are from {@link Context#newTimedEvent}, and have been recorded
     */
    public Duration since(Event earlier) {
        earlier.await();
        await();
        float millis = Results.call(
                        "cuEventElapsedTime", Float.BYTES, out -> CudaH.cuEventElapsedTime(out, earlier.handle, handle))
                .get(JAVA_FLOAT, 0);
        return Duration.ofNanos(Math.round(1e6 * millis));
    }

    MemorySegment handle() {
        context.requireOpen(this);
        return handle;
    }

    /** Frees it. Closing twice does nothing. */
    @Override
    public void close() {
        if (context.disown(this)) {
            CudaException.check("cuEventDestroy", CudaH.cuEventDestroy_v2(handle));
        }
    }
}
