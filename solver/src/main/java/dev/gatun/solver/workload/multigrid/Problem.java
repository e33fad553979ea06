package dev.gatun.solver.workload.multigrid;

import dev.gatun.solver.storage.CheckedField;
import dev.gatun.solver.storage.Origin;
import dev.gatun.solver.storage.StoredField;
import dev.gatun.solver.text.Text;
import dev.gatun.solver.text.Values;
import dev.gatun.solver.workload.jacobi.ProblemSummary;
import dev.gatun.solver.workload.jacobi.SolveInput;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The steady state as the user posed it.
 *
 * @param uniformSource zero if there is a file of it
 */
record Problem(
        SolveInput plate,
        Optional<Path> initial,
        double uniformSource,
        Optional<Given> source,
        Optional<Given> conductivity,
        double spacing,
        Set<Side> insulated) {
    record Given(Path file, StoredField stored) {}

    /** The plate's summary, with what this adds to it. A file is known by its checksum. */
    ProblemSummary summary(ProblemSummary bare, Optional<CheckedField> sources, Optional<CheckedField> conductivities) {
        String sides = insulated.stream().map(Text::name).collect(Collectors.joining(","));
        Values added = Values.NONE
                .with("source", sources.<Object>map(Problem::named).orElse(uniformSource))
                .with("conductivity", conductivities.map(Problem::named))
                .with("spacing", spacing)
                .with("insulated", insulated.stream().map(Text::name).toList());
        String description = bare.origin().description()
                + sources.map(file -> ", source " + file.checksum())
                        .orElse(uniformSource == 0 ? "" : ", source " + Text.exact(uniformSource))
                + conductivities
                        .map(file -> ", conductivity " + file.checksum())
                        .orElse("")
                + (spacing == 1 ? "" : ", spacing " + Text.exact(spacing))
                + (sides.isEmpty() ? "" : ", insulated " + sides);
        return new ProblemSummary(
                new Origin(
                        bare.origin().identity().with(added),
                        description,
                        bare.origin().range()),
                bare.reported().with(added));
    }

    private static Values named(CheckedField file) {
        return Values.NONE.with("checksum", file.checksum());
    }
}
