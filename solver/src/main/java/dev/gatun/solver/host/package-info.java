/** What Linux tells about this process and its node. */
@NullMarked
package dev.gatun.solver.host;

import org.jspecify.annotations.NullMarked;
