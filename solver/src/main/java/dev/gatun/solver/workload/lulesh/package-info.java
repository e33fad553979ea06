/** LULESH 2.0: a Sedov blast on a mesh of hexahedra that moves with the gas. */
@NullMarked
package dev.gatun.solver.workload.lulesh;

import org.jspecify.annotations.NullMarked;
