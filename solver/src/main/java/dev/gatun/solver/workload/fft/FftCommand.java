package dev.gatun.solver.workload.fft;

import dev.gatun.mpi.Launch;
import dev.gatun.solver.base.files.FileNames;
import dev.gatun.solver.base.text.ExitCode;
import dev.gatun.solver.base.text.Numbers;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.rank.job.CommonOptions;
import dev.gatun.solver.rank.job.Help;
import dev.gatun.solver.rank.job.Job;
import dev.gatun.solver.rank.job.Subcommand;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The check of the CPU alone. It has no steps and no job, so it does without the driver. */
public final class FftCommand implements Subcommand {
    static final class Size implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            int size = (int) Numbers.count(text, 1, Fft.MAX_SIZE);
            int below = Integer.highestOneBit(size);
            if (below != size) {
                throw new IllegalArgumentException(
                        Text.quoted(text) + " is not a power of two; the nearest are " + below + " and " + 2 * below);
            }
            return size;
        }
    }

    @Parameters(
            arity = "0..1",
            paramLabel = "N",
            converter = Size.class,
            description = "The number of samples, a power of two. Default: ${DEFAULT-VALUE}.")
    private int size = 1024;

    @Option(names = "--output", paramLabel = "FILE", description = "Write the spectrum, as lines of 're im'.")
    private Optional<Path> output = Optional.empty();

    @Mixin
    private CommonOptions common = new CommonOptions();

    @Override
    public Help help() {
        return new Help(
                "Times an FFT, with no MPI and no GPU.",
                "The signal is sin(2 pi 5 t) + 0.5 sin(2 pi 10 t). If this is slow in a job, the fault lies with its container or its CPU binding.",
                """
                Example:
                  srun -c 8 gatun fft 4194304
                """);
    }

    @Override
    public void validate() {
        FileNames.requireDistinct(
                Stream.concat(output.stream(), common.report().files().stream()).toList(), List.of());
    }

    @Override
    public ExitCode run(Launch launch) {
        common.startLogging(launch);
        return Job.runOnce(launch, new FftCheck(size, common.threads(), output, common.report())::run);
    }
}
