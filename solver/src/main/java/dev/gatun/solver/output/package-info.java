/** Writes files. */
@NullMarked
package dev.gatun.solver.output;

import org.jspecify.annotations.NullMarked;
