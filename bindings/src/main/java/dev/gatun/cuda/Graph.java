package dev.gatun.cuda;

import static dev.gatun.cuda.CudaException.check;

import dev.gatun.generated.cuda.CudaH;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Kernel calls that run one after another, and are queued as one. That costs the host less, and leaves the GPU shorter gaps between them. */
public final class Graph implements AutoCloseable {
    private final Context context;
    private final List<KernelCall> calls;
    private final MemorySegment handle;

    Graph(Context context, List<KernelCall> calls) {
        this.context = context;
        this.calls = List.copyOf(calls);
        MemorySegment graph = capture();
        try {
            handle = Results.pointer("cuGraphInstantiate", out -> CudaH.cuGraphInstantiateWithFlags(out, graph, 0));
        } finally {
            var _ = CudaH.cuGraphDestroy(graph);
        }
    }

    private MemorySegment capture() {
        try (Stream stream = context.newStream()) {
            check(
                    "cuStreamBeginCapture",
                    CudaH.cuStreamBeginCapture_v2(stream.handle(), CudaH.CU_STREAM_CAPTURE_MODE_THREAD_LOCAL()));
            try {
                calls.forEach(call -> call.launch(stream));
            } catch (RuntimeException refusal) {
                // Until the capture ends, this thread can neither allocate nor wait.
                try {
                    var _ = CudaH.cuGraphDestroy(endCapture(stream));
                } catch (CudaException spoilt) {
                    refusal.addSuppressed(spoilt);
                }
                throw refusal;
            }
            return endCapture(stream);
        }
    }

    private static MemorySegment endCapture(Stream stream) {
        return Results.pointer("cuStreamEndCapture", out -> CudaH.cuStreamEndCapture(stream.handle(), out));
    }

    /**
     * Queues a run of all its calls.
     *
     * @throws IllegalStateException if it, or a module or buffer of one of them, has been closed
     */
    public void launch(Stream stream) {
        context.requireOpen(this);
        for (KernelCall call : calls) {
            call.requireOpen();
        }
        check("cuGraphLaunch", CudaH.cuGraphLaunch(handle, stream.handle()));
    }

    /** Frees it, once the runs that are queued are over. Closing twice does nothing. */
    @Override
    public void close() {
        if (context.disown(this)) {
            check("cuGraphExecDestroy", CudaH.cuGraphExecDestroy(handle));
        }
    }
}
