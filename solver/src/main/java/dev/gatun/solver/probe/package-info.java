/** Gathers one rank's facts. Probes only observe. */
@NullMarked
package dev.gatun.solver.probe;

import org.jspecify.annotations.NullMarked;
