package dev.gatun.solver.report;

import java.util.List;
import java.util.Optional;

/**
 * A fault, or something worth knowing.
 *
 * @param fix a line to paste
 * @param cost what was measured on the path concerned
 * @param ignored whether {@code --ignore} named it
 */
public record Finding(
        String id,
        Severity severity,
        List<Integer> ranks,
        String evidence,
        String fix,
        Optional<String> cost,
        boolean ignored) {
    /** Gravest first. */
    public enum Severity {
        /** A native GPU MPI program would crash, hang or compute copies here, or the GPU goes unused. */
        ERROR,
        /** It runs, but more slowly than this hardware could. */
        WARNING,
        /** Nothing is lost. */
        NOTE
    }
}
