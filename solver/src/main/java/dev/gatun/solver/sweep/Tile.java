package dev.gatun.solver.sweep;

import dev.gatun.solver.problem.Rows;

/** The cells that one CPU thread brings forward at a time. */
record Tile(Rows rows, int firstColumn, int endColumn) {}
