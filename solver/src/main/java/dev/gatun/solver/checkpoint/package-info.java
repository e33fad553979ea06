/** The checkpoint format, and the folder that holds checkpoints. */
@NullMarked
package dev.gatun.solver.checkpoint;

import org.jspecify.annotations.NullMarked;
