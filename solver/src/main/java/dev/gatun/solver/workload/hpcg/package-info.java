/** HPCG 3.1: conjugate gradients with a multigrid preconditioner, on a general sparse matrix. */
@NullMarked
package dev.gatun.solver.workload.hpcg;

import org.jspecify.annotations.NullMarked;
