/** The command line. */
@NullMarked
package dev.gatun.solver.cli;

import org.jspecify.annotations.NullMarked;
