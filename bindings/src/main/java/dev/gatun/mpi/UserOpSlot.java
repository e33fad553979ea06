package dev.gatun.mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gatun.generated.standard.MPI_User_function;
import dev.gatun.internal.Held;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** An {@code MPI_Op} that calls whichever Java function it has been assigned. */
final class UserOpSlot implements Held {
    /** @param dataBytes an item's bytes without the padding at its end, which MPI's copy of the last one may lack */
    private record Task(Operation.Combiner function, Datatype type, long dataBytes) {}

    final long handle;
    private final ThreadGuard guard;
    private final Queue<UserOpSlot> idle;
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private volatile @Nullable Task task;

    UserOpSlot(CallArguments call, boolean commutes, Queue<UserOpSlot> idle) {
        this.idle = idle;
        guard = call.mpi.guard;
        MemorySegment made = call.scratch.holding(0);
        call.calls.opCreate(MPI_User_function.allocate(this::run, Arena.global()), commutes ? 1 : 0, made);
        handle = made.get(JAVA_LONG, 0);
    }

    void assign(Operation.Combiner function, Datatype type, long dataBytes) {
        failure.set(null);
        task = new Task(function, type, dataBytes);
    }

    /** An exception that reached C would end the JVM. */
    @SuppressWarnings("UnusedVariable") // The type is the task's.
    private void run(MemorySegment left, MemorySegment right, MemorySegment count, MemorySegment type) {
        try {
            if (failure.get() == null) {
                guard.callBack(() -> combine(Objects.requireNonNull(task), left, right, count.get(JAVA_INT, 0)));
            }
        } catch (Throwable e) {
            failure.compareAndSet(null, e);
        }
    }

    @SuppressWarnings("restricted")
    private static void combine(Task task, MemorySegment left, MemorySegment right, int count) {
        Datatype type = task.type();
        try (Arena arena = Arena.ofConfined()) {
            long bytes = count == 0 ? 0 : (count - 1) * type.extent() + task.dataBytes();
            MemorySegment in = left.reinterpret(bytes, arena, null).asReadOnly();
            MemorySegment out = right.reinterpret(bytes, arena, null);
            boolean aligned = (left.address() | right.address()) % type.alignment == 0;
            int done = 0;
            for (; aligned && done < count && done * type.extent() + type.span <= bytes; done++) {
                long at = done * type.extent();
                task.function().combine(in.asSlice(at, type.span), out.asSlice(at, type.span));
            }
            if (done == count) {
                return;
            }
            MemorySegment first = arena.allocate(type.span, type.alignment);
            MemorySegment second = arena.allocate(type.span, type.alignment);
            for (; done < count; done++) {
                MemorySegment result = out.asSlice(done * type.extent(), task.dataBytes());
                first.copyFrom(in.asSlice(done * type.extent(), task.dataBytes()));
                task.function().combine(first.asReadOnly(), second.copyFrom(result));
                result.copyFrom(second.asSlice(0, task.dataBytes()));
            }
        }
    }

    void throwAnyFailure() {
        Throwable cause = failure.getAndSet(null);
        if (cause != null) {
            throw new MpiException("the operation's function threw " + cause, cause);
        }
    }

    @Override
    public void release() {
        task = null;
        idle.add(this);
    }
}
