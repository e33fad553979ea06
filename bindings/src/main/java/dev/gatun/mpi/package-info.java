/** MPI over whichever library the launcher brings, and the buffers that it sends. Start at {@link dev.gatun.mpi.Mpi}. */
@NullMarked
package dev.gatun.mpi;

import org.jspecify.annotations.NullMarked;
