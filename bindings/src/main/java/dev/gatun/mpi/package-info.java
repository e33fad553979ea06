/**
 * MPI, over whichever library belongs to the launcher. Start with {@link dev.gatun.mpi.Mpi}.
 *
 * <p>Misuse throws before MPI is called: {@link IllegalArgumentException} or {@link IndexOutOfBoundsException} for a
 * bad argument, {@link IllegalStateException} for something closed or still in use, and {@link WrongThreadException}
 * for a thread that the {@link dev.gatun.mpi.ThreadLevel} does not allow. What MPI itself refuses is an
 * {@link dev.gatun.mpi.MpiException}. No argument may be null. The interfaces are the library's to implement, and may
 * gain methods.
 */
@NullMarked
package dev.gatun.mpi;

import org.jspecify.annotations.NullMarked;
