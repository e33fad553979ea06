package dev.gatun.solver.workload.hpcg;

import dev.gatun.mpi.Buffer;

/**
 * A matrix and its preconditioner, bound to the vectors of one solver.
 *
 * @param multiply sets ap to A p
 * @param precondition sets z from r
 */
record LinearSystem(Buffer b, Buffer r, Buffer z, Buffer p, Buffer ap, Runnable multiply, Runnable precondition) {}
