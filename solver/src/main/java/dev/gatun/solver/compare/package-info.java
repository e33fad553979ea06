/** Sets saved reports side by side. */
@NullMarked
package dev.gatun.solver.compare;

import org.jspecify.annotations.NullMarked;
