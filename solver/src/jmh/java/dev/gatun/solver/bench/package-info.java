/** JMH benchmarks that run inside an MPI job. */
@NullMarked
package dev.gatun.solver.bench;

import org.jspecify.annotations.NullMarked;
