package dev.gatun.mpi;

import dev.gatun.generated.calls.MpiCalls;
import java.lang.foreign.MemorySegment;
import java.util.function.BiConsumer;

/** An object of MPI's that must be freed. */
final class NativeHandle extends UseCount {
    final long value;

    NativeHandle(String what, long value) {
        super(what);
        this.value = value;
    }

    void close(MpiRuntime mpi, BiConsumer<MpiCalls, MemorySegment> free) {
        close(mpi, () -> {}, free);
    }

    /**
     * Frees it, unless that is done, or MPI has finished.
     *
     * @param prepare may refuse by an exception, and then it stays open
     */
    void close(MpiRuntime mpi, Runnable prepare, BiConsumer<MpiCalls, MemorySegment> free) {
        if (isClosed() || mpi.guard.isShut()) {
            return;
        }
        try (CallArguments call = mpi.enter()) {
            reserve();
            try {
                prepare.run();
                markClosed();
            } finally {
                unreserve();
            }
            free.accept(call.calls, call.scratch.holding(value));
        }
    }
}
