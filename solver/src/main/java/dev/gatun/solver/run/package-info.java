/** The loop, the clock, and the choices that all ranks agree on. */
@NullMarked
package dev.gatun.solver.run;

import org.jspecify.annotations.NullMarked;
