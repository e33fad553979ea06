/** What all parts of the solver share. */
@NullMarked
package dev.gatun.solver;

import org.jspecify.annotations.NullMarked;
