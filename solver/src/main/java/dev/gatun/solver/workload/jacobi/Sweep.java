package dev.gatun.solver.workload.jacobi;

import dev.gatun.solver.driver.Stencil;

/** Holds two copies of a block and advances it from one to the other, several steps in each pass over memory. */
public interface Sweep extends Stencil {
    Block block();

    /** The steps in a full pass. */
    int maxSteps();

    void initialise(Plate plate);

    /** Copies the current copy over the other, as fast as memory allows: the roofline of one step a pass. */
    void copy();

    /** The greatest difference between the two copies: after a pass of one step, the largest change in it. */
    double largestChange();
}
