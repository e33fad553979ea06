/** The plate's steady state, by conjugate gradients round a multigrid cycle. docs/multigrid.md has the method. */
@NullMarked
package dev.gatun.solver.workload.multigrid;

import org.jspecify.annotations.NullMarked;
