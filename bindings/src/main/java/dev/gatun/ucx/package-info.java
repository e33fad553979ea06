/** The UCX library that runs beneath MPI. Start at {@link dev.gatun.ucx.Ucx}. */
@NullMarked
package dev.gatun.ucx;

import org.jspecify.annotations.NullMarked;
