package dev.gatun.solver.cli;

import dev.gatun.mpi.Launch;
import dev.gatun.solver.base.files.FileNames;
import dev.gatun.solver.base.text.ExitCode;
import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.base.text.Invocation;
import dev.gatun.solver.launch.LineOptions;
import dev.gatun.solver.launch.line.LaunchLine;
import dev.gatun.solver.launch.search.LineDoctor;
import dev.gatun.solver.rank.job.Help;
import dev.gatun.solver.rank.job.Job;
import dev.gatun.solver.rank.job.JobOptions;
import dev.gatun.solver.rank.job.Session;
import dev.gatun.solver.rank.job.Subcommand;
import dev.gatun.solver.rank.measure.Doctor;
import dev.gatun.solver.rank.measure.DoctorOutputs;
import dev.gatun.solver.rank.measure.LinkOptions;
import dev.gatun.solver.workload.jacobi.JacobiSample;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Diagnoses a launch line, the job that it is in, or a saved report. */
final class DoctorCommand implements Subcommand {
    @Option(names = "--from", paramLabel = "FILE", description = "Diagnose a saved report of any command.")
    private Optional<Path> saved = Optional.empty();

    @Option(
            names = "--libmpi",
            paramLabel = "FILE",
            description = "The MPI library that the line's program loads, if it links none.")
    private Optional<Path> library = Optional.empty();

    @Option(
            names = "--run",
            description =
                    "Use your own program for the trials, to prove a fix on it or to make it faster. It is run many times,"
                            + " and some runs are ended early: give it a short case that may be repeated.")
    private boolean runsProgram;

    @Option(names = "--run-limit", paramLabel = "TIME", description = "How long one such run may take. Default: 2m.")
    private Optional<Duration> runLimit = Optional.empty();

    @Mixin
    private JobOptions options = new JobOptions();

    @Mixin
    private LinkOptions links = new LinkOptions();

    @Mixin
    private DoctorOutputs outputs = new DoctorOutputs();

    @Mixin
    private LineOptions line = new LineOptions();

    @Override
    public Help help() {
        return new Help(
                "Says what is wrong with a job's deployment, and what to change.",
                "Given your launch line, it runs its own ranks in your program's place, and tries fixes. Started by a launcher, it measures that job.",
                """
                Examples:
                  gatun doctor -- srun -N2 apptainer exec --nv app.sif ./solver
                  gatun doctor --run -- srun -N2 ./solver small.dat
                  srun gatun doctor --report doctor.json
                  srun gatun doctor --pairs all --output links.png
                  gatun doctor --from doctor.json

                Exit code 3 means that it found an error.
                """);
    }

    @Override
    public void validate() {
        if (saved.isPresent() && line.isGiven()) {
            throw Failure.badInput("give --from or a launch line, not both");
        }
        if (saved.isPresent() && links.wantsAllPairs()) {
            throw Failure.badInput(
                    "--from measures nothing, and shows the pairs that the report has: leave out --pairs");
        }
        if (line.isGiven() && (links.wantsAllPairs() || links.hasFloor())) {
            throw Failure.badInput(
                    "--pairs all, --min-bandwidth and --max-latency are for a doctor that the launcher starts,"
                            + " as in srun " + Invocation.COMMAND + " doctor --pairs all");
        }
        if (runsProgram ? !line.isGiven() : runLimit.isPresent()) {
            throw Failure.badInput(
                    runsProgram
                            ? "--run needs a launch line, as in " + Invocation.COMMAND
                                    + " doctor --run -- srun ./program"
                            : "--run-limit needs --run, which lets doctor run your program");
        }
        outputs.validate();
        List<Path> written = Stream.concat(outputs.names().stream(), options.report().files().stream())
                .toList();
        FileNames.requireDistinct(written, saved.stream().toList());
        line.requireDistinctFrom(written);
    }

    @Override
    public ExitCode run(Launch launch) {
        Doctor doctor = new Doctor(options, links, outputs);
        if (line.isGiven()) {
            return Job.runOnce(launch, console -> {
                LaunchLine parsed = runsProgram ? line.parseToRun() : line.parse();
                if (library.isPresent()
                        && parsed.runtime(System.getenv()).isEmpty()
                        && !Files.isRegularFile(library.get())) {
                    throw Failure.badInput("--libmpi " + library.get() + ": no such file");
                }
                doctor.checkWritable();
                return doctor.conclude(
                        console,
                        runsProgram
                                ? LineDoctor.examineProgram(
                                        console, line, runLimit.orElse(Duration.ofMinutes(2)), library, options)
                                : LineDoctor.examine(console, parsed, line.namesProgram(), library, options));
            });
        }

        return saved.isEmpty()
                ? Session.run(launch, options, session -> doctor.examine(session, JacobiSample::open))
                : Job.runOnce(launch, console -> doctor.review(console, saved.get()));
    }
}
