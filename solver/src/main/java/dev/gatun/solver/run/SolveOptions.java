package dev.gatun.solver.run;

import dev.gatun.solver.problem.Key;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What the user asked of a solve. */
public record SolveOptions(
        Optional<Path> input,
        List<Flag> overrides,
        Optional<Path> initial,
        Optional<Double> tolerance,
        List<Path> outputs,
        Optional<Path> animation,
        Optional<Checkpointing> checkpointing) {
    /** An option that overrides the input file. */
    public record Flag(String name, Key key, String value) {}

    /** {@code timeLimit} counts from {@code started}. */
    public record Checkpointing(
            Path folder, Optional<Long> every, boolean resume, Instant started, Optional<Duration> timeLimit) {}
}
