package dev.gatun.mpi;

import dev.gatun.generated.calls.MpiCalls;
import dev.gatun.generated.calls.OffloadedCalls;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/**
 * Makes a virtual thread's waiting calls. In C a virtual thread keeps its carrier, so a few that wait would starve the
 * one that they wait for. Polling instead would not do: a non-blocking collective does not match a blocking one.
 */
final class PlatformThreads implements OffloadedCalls.Offloader {
    private static final Thread ANOTHER = Thread.ofPlatform().unstarted(() -> {});

    private final Executor pool = Executors.newCachedThreadPool(
            Thread.ofPlatform().daemon().name("gatun-mpi-", 0).factory());

    private PlatformThreads() {}

    static MpiCalls around(MpiCalls calls) {
        return new OffloadedCalls(calls, new PlatformThreads());
    }

    /** Only the caller can close an arena that is confined to it, and it is waiting. */
    @Override
    public MemorySegment lend(MemorySegment memory) {
        boolean confinedHere = memory.isAccessibleBy(Thread.currentThread()) && !memory.isAccessibleBy(ANOTHER);
        return confinedHere ? MemorySegment.ofAddress(memory.address()) : memory;
    }

    /** An interrupt does not end the wait, since MPI still has the caller's memory. */
    @Override
    public void run(Runnable call) {
        try {
            CompletableFuture.runAsync(call, pool).join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof RuntimeException failure) {
                // The caller's stack is the one that helps.
                throw (RuntimeException) failure.fillInStackTrace();
            }
            throw e;
        }
    }
}
