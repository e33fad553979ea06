/** Moves edge rows between neighbouring ranks. */
@NullMarked
package dev.gatun.solver.halo;

import org.jspecify.annotations.NullMarked;
