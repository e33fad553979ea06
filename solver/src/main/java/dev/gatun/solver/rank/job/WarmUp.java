package dev.gatun.solver.rank.job;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Has a workload's vector kernels compiled on a toy problem, while the real one is set up. Till then the Vector API is a hundred times slower, and threads
 * that ran it would only keep the compiler from the cores. Nothing else is warmed up: it would shorten the timed part, and lengthen the run.
 */
public final class WarmUp {
    /**
     * It should reach every branch, or the compiled code is thrown away later.
     *
     * @param slowNanos between what a pass takes when compiled and when interpreted, on any machine
     */
    public record Toy(Runnable pass, double slowNanos, Runnable close) {}

    /** For a GPU, or the scalar kernels. */
    public static final WarmUp NONE = new WarmUp(CompletableFuture.completedFuture(true));

    private static final int FAST_PASSES = 100;
    private static final long PATIENCE_NANOS = 10_000_000_000L;
    private static final long MOST_GARBAGE = 16 << 20;

    private final CompletableFuture<?> compiled;

    private WarmUp(CompletableFuture<?> compiled) {
        this.compiled = compiled;
    }

    /** It runs on a thread of its own, if the kernels are {@code vectorised}. */
    public static WarmUp start(boolean vectorised, Supplier<Toy> toy) {
        return vectorised
                ? new WarmUp(CompletableFuture.runAsync(
                        () -> compile(toy.get()), Thread.ofPlatform().daemon()::start))
                : NONE;
    }

    public void await() {
        compiled.join();
    }

    private static void compile(Toy toy) {
        // Loading a second class of segment later would throw away all code that was compiled for one.
        var _ = MemorySegment.ofArray(new long[0]);
        long deadline = System.nanoTime() + PATIENCE_NANOS;
        long afterCollection = usedHeap();
        for (int fast = 0; fast < FAST_PASSES && System.nanoTime() - deadline < 0; ) {
            long start = System.nanoTime();
            toy.pass().run();
            if (System.nanoTime() - start < toy.slowNanos()) {
                fast++;
            } else if (usedHeap() > afterCollection + MOST_GARBAGE) {
                // Uncompiled, every vector is garbage, and the heap would grow by hundreds of megabytes for good.
                System.gc();
                afterCollection = usedHeap();
            }
        }
        toy.close().run();
    }

    private static long usedHeap() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
