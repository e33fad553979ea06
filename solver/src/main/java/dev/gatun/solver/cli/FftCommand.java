package dev.gatun.solver.cli;

import dev.gatun.mpi.Launch;
import dev.gatun.solver.ExitCode;
import dev.gatun.solver.Failure;
import dev.gatun.solver.Text;
import dev.gatun.solver.fft.Fft;
import dev.gatun.solver.problem.Numbers;
import dev.gatun.solver.run.FftCheck;
import dev.gatun.solver.run.Job;
import dev.gatun.solver.run.ReportTarget;
import java.nio.file.Path;
import java.util.function.Function;
import picocli.CommandLine.ParseResult;

/** The check of the CPU alone. */
final class FftCommand implements Command {
    private static final int DEFAULT_SIZE = 1024;

    @Override
    public Syntax syntax() {
        return SharedSyntax.addCommonTo(new Syntax(
                        "fft [N] [OPTION]...",
                        "Times an FFT of sin(2 pi 5 t) + 0.5 sin(2 pi 10 t), with no MPI and no GPU. If this is slow in a job, the fault lies with its container or its CPU binding.",
                        "Example:",
                        "  srun -c 8 apptainer exec gatun.sif java -jar solver.jar fft 4194304")
                .word("N", "The number of samples, a power of two. Default: " + DEFAULT_SIZE + ".")
                .option("--output", "FILE", Path.class, "Write the spectrum, as lines of 're im'."));
    }

    @Override
    public Function<Launch, ExitCode> prepare(ParseResult arguments) {
        FftCheck check = new FftCheck(
                size(arguments.matchedPositionalValue(0, "" + DEFAULT_SIZE)),
                SharedSyntax.threads(arguments),
                Syntax.value(arguments, "--output", Path.class),
                new ReportTarget(Syntax.value(arguments, "--report", Path.class)));
        return launch -> Job.runOnce(launch, check::run);
    }

    private static int size(String text) {
        int size;
        try {
            size = (int) Numbers.count(text, 1, Fft.MAX_SIZE);
        } catch (IllegalArgumentException e) {
            throw Failure.badInput("N: " + e.getMessage());
        }
        int below = Integer.highestOneBit(size);
        if (below != size) {
            throw Failure.badInput("N: " + Text.quoted(text) + " is not a power of two; the nearest are " + below
                    + " and " + 2 * below);
        }
        return size;
    }
}
