/** Heat maps and animations. They need no display and no fonts. */
@NullMarked
package dev.gatun.solver.picture;

import org.jspecify.annotations.NullMarked;
