package dev.gatun.solver.workload.jacobi;

import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.rank.job.Team;
import dev.gatun.solver.workload.storage.NpyHeader;
import dev.gatun.solver.workload.storage.StorageOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The starting field, the steps and the input file that gives them: a {@code Mixin} for the solve command. */
public final class PlateOptions {
    @Parameters(
            arity = "0..1",
            paramLabel = "FILE",
            description =
                    "The input file, whose values the options override. Without one: size 1000, corner 100, 1000 steps.")
    private Optional<Path> input = Optional.empty();

    // These four are read as the input file's values are.

    @Option(names = "--size", paramLabel = "N", description = "Cells a side: dimension_nb.")
    private Optional<String> size = Optional.empty();

    @Option(names = "--steps", paramLabel = "S", description = "Steps: max_steps.")
    private Optional<String> steps = Optional.empty();

    @Option(names = "--corner", paramLabel = "C", description = "The hot corner's value: corner.")
    private Optional<String> corner = Optional.empty();

    @Option(names = "--fill", paramLabel = "F", description = "The starting value: field_fill.")
    private Optional<String> fill = Optional.empty();

    @Option(
            names = "--initial",
            paramLabel = "FILE",
            description = "Start from this .npy field, whose outer ring is the fixed boundary.")
    private Optional<Path> initial = Optional.empty();

    public void validate() {
        if (initial.isPresent() && (size.isPresent() || corner.isPresent() || fill.isPresent())) {
            throw Failure.badInput("--size, --corner and --fill describe the plate, which --initial replaces");
        }
    }

    /** A field that is given one name as the start and as an output is meant to be carried on in place. */
    public List<Path> inputs(List<Path> outputs) {
        return Stream.concat(input.stream(), initial.stream().filter(field -> !outputs.contains(field)))
                .toList();
    }

    public boolean givesSteps() {
        return steps.isPresent();
    }

    /** All ranks must call it. Unless it {@code needsSteps}, those may be missing. */
    public SolveInput read(Team team, StorageOptions storage, boolean needsSteps, Consumer<String> warn) {
        return team.fromRoot(SolveInput.class, () -> read(storage, needsSteps, warn));
    }

    public Optional<Path> file() {
        return input;
    }

    public Optional<Path> initial() {
        return initial;
    }

    private SolveInput read(StorageOptions storage, boolean needsSteps, Consumer<String> warn) {
        Settings settings = input.map(file -> InputFile.read(file, warn)).orElseGet(Settings::builtIn);
        size.ifPresent(text -> settings.set(Key.DIMENSION_NB, text, "--size"));
        steps.ifPresent(text -> settings.set(Key.MAX_STEPS, text, "--steps"));
        corner.ifPresent(text -> settings.set(Key.CORNER, text, "--corner"));
        fill.ifPresent(text -> settings.set(Key.FIELD_FILL, text, "--fill"));
        storage.printInterval()
                .ifPresent(interval -> settings.set(Key.PRINT_INTERVAL, interval.toString(), "--print-interval"));
        if (!needsSteps) {
            settings.set(Key.MAX_STEPS, "0", "");
        }
        String source = input.map(Object::toString).orElse("the built-in problem");
        return settings.toInput(initial.map(NpyHeader::read), source);
    }
}
