package dev.gatun.solver.workload.jacobi;

import dev.gatun.solver.driver.FieldWorkload;
import dev.gatun.solver.driver.RankGridOption;
import dev.gatun.solver.driver.Simulation;
import dev.gatun.solver.grid.RankGrid;
import dev.gatun.solver.job.Session;
import dev.gatun.solver.job.Team;
import dev.gatun.solver.storage.NpyHeader;
import dev.gatun.solver.text.Converters;
import dev.gatun.solver.text.Failure;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The default command. */
@CommandLine.Command(
        header = "Solves heat on a plate by Jacobi's method, on a GPU or the CPU, alone or over MPI.",
        customSynopsis = "java -jar solver.jar [solve] [FILE] [OPTIONS]",
        footer = {
            "Examples:",
            "  java -jar solver.jar solver/examples/jacobian.in",
            "  java -jar solver.jar --size 200 --steps 1e5 --output field.png",
            "  mpirun -n 4 env java -jar solver.jar big.in --device gpu --report run.json",
            "  srun java -jar solver.jar big.in --checkpoint saved --resume",
            "",
            "GATUN_LIBMPI names the MPI library, if the launcher's own is not found.",
            "Exit codes: 0 done, 1 failed while running, 2 bad usage or input, 3 a deployment fault, 5 stopped at a checkpoint."
        })
public final class JacobiWorkload extends FieldWorkload {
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

    @Option(
            names = "--tolerance",
            paramLabel = "T",
            converter = Converters.Positive.class,
            description = "Stop early once no cell changes by this much in a step.")
    private Optional<Double> tolerance = Optional.empty();

    @Mixin
    private RankGridOption.TwoAxes rankGrid = new RankGridOption.TwoAxes();

    @Override
    protected String name() {
        return "jacobi";
    }

    @Override
    public void validate() {
        if (initial.isPresent() && (size.isPresent() || corner.isPresent() || fill.isPresent())) {
            throw Failure.badInput("--size, --corner and --fill describe the plate, which --initial replaces");
        }
    }

    /** Without checkpoints, a final output may replace the initial field, which carries a run on. */
    @Override
    protected List<Path> inputs() {
        return Stream.concat(
                        input.stream(),
                        initial
                                .filter(file -> storage().checkpointing().isPresent()
                                        || !storage().outputs().contains(file))
                                .stream())
                .toList();
    }

    @Override
    protected Simulation.Factory read(Team team, Consumer<String> warn) {
        SolveInput problem = team.fromRoot(SolveInput.class, () -> read(warn));
        return (session, halos) ->
                new JacobiSimulation(session, halos, problem, ranks(session, problem.grid()), initial, tolerance);
    }

    private RankGrid ranks(Session session, Extent grid) {
        return session.gpu().isPresent()
                ? rankGrid.inRows(grid.field(), session.team(), "Jacobi's GPU sweep")
                : rankGrid.decompose(grid.field(), session.team()).ranks();
    }

    private SolveInput read(Consumer<String> warn) {
        Settings settings = input.map(file -> InputFile.read(file, warn)).orElseGet(Settings::builtIn);
        size.ifPresent(text -> settings.set(Key.DIMENSION_NB, text, "--size"));
        steps.ifPresent(text -> settings.set(Key.MAX_STEPS, text, "--steps"));
        corner.ifPresent(text -> settings.set(Key.CORNER, text, "--corner"));
        fill.ifPresent(text -> settings.set(Key.FIELD_FILL, text, "--fill"));
        storage()
                .printInterval()
                .ifPresent(interval -> settings.set(Key.PRINT_INTERVAL, interval.toString(), "--print-interval"));
        String source = input.map(Object::toString).orElse("the built-in problem");
        return initial.map(file -> settings.toInput(NpyHeader.read(file), source))
                .orElseGet(() -> settings.toInput(source));
    }
}
