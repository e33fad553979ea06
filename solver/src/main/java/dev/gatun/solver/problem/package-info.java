/** The mathematics, its input file, and how the field is split among ranks. */
@NullMarked
package dev.gatun.solver.problem;

import org.jspecify.annotations.NullMarked;
