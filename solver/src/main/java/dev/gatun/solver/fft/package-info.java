/** A fast Fourier transform: work for the CPU alone. */
@NullMarked
package dev.gatun.solver.fft;

import org.jspecify.annotations.NullMarked;
