/** What the build does to the jar. None of it is shipped. */
@NullMarked
package dev.gatun.solver.packaging;

import org.jspecify.annotations.NullMarked;
