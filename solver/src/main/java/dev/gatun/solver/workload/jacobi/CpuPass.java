package dev.gatun.solver.workload.jacobi;

import java.lang.foreign.MemorySegment;

/** How threads take a block from one copy to the other. The two halves of a pass are a {@link Stencil}'s. */
interface CpuPass extends AutoCloseable {
    int maxSteps();

    void advanceEdges(MemorySegment from, MemorySegment to, int steps);

    /** The calling thread does its {@code chore} now and then. */
    void advanceCore(MemorySegment from, MemorySegment to, int steps, Runnable chore);

    @Override
    void close();
}
