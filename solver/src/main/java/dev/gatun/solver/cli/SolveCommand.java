package dev.gatun.solver.cli;

import static dev.gatun.solver.cli.Syntax.value;

import dev.gatun.mpi.Launch;
import dev.gatun.solver.ExitCode;
import dev.gatun.solver.problem.Key;
import dev.gatun.solver.run.Session;
import dev.gatun.solver.run.SharedOptions;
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

    @Override
    public Syntax syntax() {
        return SharedSyntax.addTo(new Syntax(
                        "[solve] [FILE] [OPTION]...",
                        "Solves heat on a square plate by Jacobi's method, on a GPU or the CPU, alone or over MPI.",
                        "Other commands, each with its own --help:",
                        "  doctor   measures the job's transports and says what to change",
                        "  compare  sets the reports of several runs side by side",
                        "  fft      checks the CPU alone",
                        "",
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
                .repeatable("--output", "FILE", Path.class, "Write the final field, as .npy."));
    }

    @Override
    public Function<Launch, ExitCode> prepare(ParseResult arguments) {
        SharedOptions shared = SharedSyntax.read(arguments);
        SolveOptions options = options(arguments);
        return launch -> Session.run(launch, shared, session -> new Solve(session, options).run());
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
                arguments.matchedOptionValue("--output", List.of()));
    }

    private static Optional<SolveOptions.Flag> flag(ParseResult arguments, String name, Key key) {
        return value(arguments, name, String.class).map(text -> new SolveOptions.Flag(name, key, text));
    }
}
