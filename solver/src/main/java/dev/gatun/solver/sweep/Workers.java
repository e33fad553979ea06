package dev.gatun.solver.sweep;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A fixed team of threads, the caller among them. An idle one spins for a while before it sleeps: a pass over a small
 * grid is shorter than waking a thread, which is why the JDK's pools do not serve.
 */
@SuppressWarnings("ThreadPriorityCheck") // Spinning yields, in case there are more threads than cores.
final class Workers implements AutoCloseable {
    private static final long SPIN_NANOS = 2_000_000;

    @FunctionalInterface
    interface Task {
        void run(int worker, int index);
    }

    private record Batch(
            Task task,
            int size,
            AtomicInteger taken,
            AtomicInteger done,
            AtomicReference<@Nullable Throwable> failure) {
        Batch(Task task, int size) {
            this(task, size, new AtomicInteger(), new AtomicInteger(), new AtomicReference<>());
        }

        /** Runs one task, and tells whether there was one left. */
        boolean runNext(int worker) {
            int index = taken.getAndIncrement();
            if (index >= size) {
                return false;
            }
            try {
                task.run(worker, index);
            } catch (RuntimeException | Error e) {
                failure.compareAndSet(null, e);
            }
            done.incrementAndGet();
            return true;
        }
    }

    private final List<Thread> helpers = new ArrayList<>();
    private volatile Batch batch = new Batch((_, _) -> {}, 0);
    private volatile boolean closed;

    Workers(int threads) {
        for (int i = 1; i < threads; i++) {
            int worker = i;
            helpers.add(Thread.ofPlatform().name("sweep-" + i).daemon().start(() -> help(worker)));
        }
    }

    int size() {
        return helpers.size() + 1;
    }

    /** Runs tasks 0 to {@code size - 1}. Between its own, the caller runs {@code chore} until that returns true. */
    void run(int size, Task task, BooleanSupplier chore) {
        Batch current = new Batch(task, size);
        if (size > 1) {
            batch = current;
            helpers.forEach(LockSupport::unpark);
        }
        boolean choreDone = false;
        while (current.runNext(0)) {
            choreDone = choreDone || chore.getAsBoolean();
        }
        while (current.done().get() < size) {
            choreDone = choreDone || chore.getAsBoolean();
            Thread.yield();
        }
        Throwable failure = current.failure().get();
        if (failure != null) {
            throw new IllegalStateException("a sweep thread failed: " + failure, failure);
        }
    }

    void run(int size, Task task) {
        run(size, task, () -> true);
    }

    private void help(int worker) {
        while (!closed) {
            Batch current = batch;
            while (current.runNext(worker)) {}
            long idleSince = System.nanoTime();
            while (batch.equals(current) && !closed) {
                if (System.nanoTime() - idleSince < SPIN_NANOS) {
                    Thread.yield();
                } else {
                    LockSupport.park();
                }
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        helpers.forEach(LockSupport::unpark);
    }
}
