/** What a run found, as JSON and as text. */
@NullMarked
package dev.gatun.solver.report;

import org.jspecify.annotations.NullMarked;
