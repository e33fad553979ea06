package dev.gatun.solver.cli;

import static dev.gatun.solver.cli.Syntax.value;

import dev.gatun.mpi.Launch;
import dev.gatun.solver.ExitCode;
import dev.gatun.solver.Failure;
import dev.gatun.solver.problem.Key;
import dev.gatun.solver.run.DeviceChoice;
import dev.gatun.solver.run.GpuAccess;
import dev.gatun.solver.run.Job;
import dev.gatun.solver.run.ReportTarget;
import dev.gatun.solver.run.Solve;
import dev.gatun.solver.run.SolveOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.ParseResult;

/** The default command. */
final class SolveCommand implements Command {
    private static final int MAX_THREADS = 4096;

    @Override
    public Syntax syntax() {
        return new Syntax(
                        "[solve] [FILE] [OPTION]...",
                        "Solves heat on a square plate by Jacobi's method, on a GPU or the CPU, alone or over MPI.",
                        "Examples:",
                        "  java -jar solver.jar solver/examples/jacobian.in",
                        "  java -jar solver.jar --size 4096 --steps 1000 --output field.npy",
                        "  mpirun -n 4 java -jar solver.jar big.in --device gpu --report run.json",
                        "",
                        "GATUN_LIBMPI names the MPI library, if the launcher's own is not found.",
                        "Exit codes: 0 done, 1 failed while running, 2 bad usage or input, 3 a deployment fault.")
                .file("FILE", "The input file. Without one: size 1000, corner 100, 1000 steps.")
                .option("--size", "N", String.class, "Cells a side; overrides dimension_nb.")
                .option("--steps", "S", String.class, "Steps; overrides max_steps.")
                .option("--corner", "C", String.class, "The hot corner's value; overrides corner.")
                .option("--fill", "F", String.class, "The starting value; overrides field_fill.")
                .option(
                        "--device",
                        "DEVICE",
                        DeviceChoice.class,
                        "auto (the default), cpu, or gpu, which fails rather than fall back.")
                .option(
                        "--threads",
                        "T",
                        Integer.class,
                        "CPU threads a rank. Default: its share of the cores that it is bound to.")
                .repeatable("--output", "FILE", Path.class, "Write the final field, as .npy.")
                .option("--report", "FILE", Path.class, "Write a JSON report; - is standard output.");
    }

    @Override
    public Function<Launch, ExitCode> prepare(ParseResult arguments) {
        SolveOptions options = options(arguments);
        return launch -> {
            GpuAccess gpu = GpuAccess.open(options.device(), launch);
            return Job.run(launch, team -> new Solve(team, options, gpu).run());
        };
    }

    static SolveOptions options(ParseResult arguments) {
        return new SolveOptions(
                Optional.ofNullable(arguments.matchedPositional(0)).map(file -> file.<Path>getValue()),
                Stream.of(
                                flag(arguments, "--size", Key.DIMENSION_NB),
                                flag(arguments, "--steps", Key.MAX_STEPS),
                                flag(arguments, "--corner", Key.CORNER),
                                flag(arguments, "--fill", Key.FIELD_FILL))
                        .flatMap(Optional::stream)
                        .toList(),
                value(arguments, "--device", DeviceChoice.class).orElse(DeviceChoice.AUTO),
                threads(arguments),
                arguments.matchedOptionValue("--output", List.of()),
                new ReportTarget(value(arguments, "--report", Path.class)));
    }

    private static Optional<SolveOptions.Flag> flag(ParseResult arguments, String name, Key key) {
        return value(arguments, name, String.class).map(text -> new SolveOptions.Flag(name, key, text));
    }

    private static Optional<Integer> threads(ParseResult arguments) {
        Optional<Integer> threads = value(arguments, "--threads", Integer.class);
        if (threads.isPresent() && (threads.get() < 1 || threads.get() > MAX_THREADS)) {
            throw Failure.badInput("--threads: " + threads.get() + " must be from 1 to " + MAX_THREADS);
        }
        return threads;
    }
}
