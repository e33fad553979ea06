/**
 * CUDA, through the driver alone: start with {@link dev.gatun.cuda.Cuda}. Its buffers are MPI's too. What CUDA refuses
 * is a {@link dev.gatun.cuda.CudaException}; use after closing is an {@link IllegalStateException}, and use from
 * another thread than the context's a {@link WrongThreadException}.
 */
@NullMarked
package dev.gatun.cuda;

import org.jspecify.annotations.NullMarked;
