package dev.gatun.solver.run;

import dev.gatun.solver.problem.Key;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What the user asked of a solve. */
public record SolveOptions(Optional<Path> input, List<Flag> overrides, List<Path> outputs) {
    /** An option that overrides the input file. */
    public record Flag(String name, Key key, String value) {}
}
