/** Advances a block of rows, on the CPU or on a GPU. */
@NullMarked
package dev.gatun.solver.sweep;

import org.jspecify.annotations.NullMarked;
