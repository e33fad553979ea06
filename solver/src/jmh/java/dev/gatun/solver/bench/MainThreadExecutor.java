package dev.gatun.solver.bench;

import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Has JMH run its benchmarks on the thread that MPI and CUDA belong to, while it keeps time on another. */
public final class MainThreadExecutor extends AbstractExecutorService {
    private static final BlockingQueue<Runnable> TASKS = new LinkedBlockingQueue<>();

    private volatile boolean shutDown;

    /** JMH calls this, by name. */
    public MainThreadExecutor(int threads, String name) {}

    /** Starts {@code harness} on a thread of its own, and runs what it submits until it ends. */
    static void serve(Runnable harness) {
        System.setProperty("jmh.executor", "CUSTOM");
        System.setProperty("jmh.executor.class", MainThreadExecutor.class.getName());
        CompletableFuture<Void> done =
                CompletableFuture.runAsync(harness, Thread.ofPlatform().daemon()::start);
        try {
            while (!done.isDone()) {
                Runnable task = TASKS.poll(50, TimeUnit.MILLISECONDS);
                if (task != null) {
                    task.run();
                }
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException("a benchmark timed out", e);
        }
        done.join();
    }

    @Override
    public void execute(Runnable task) {
        TASKS.add(task);
    }

    @Override
    public void shutdown() {
        shutDown = true;
    }

    @Override
    public List<Runnable> shutdownNow() {
        shutdown();
        return List.of();
    }

    @Override
    public boolean isShutdown() {
        return shutDown;
    }

    @Override
    public boolean isTerminated() {
        return shutDown;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) {
        return shutDown;
    }
}
