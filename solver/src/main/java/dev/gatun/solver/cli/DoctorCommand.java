package dev.gatun.solver.cli;

import dev.gatun.mpi.Launch;
import dev.gatun.solver.ExitCode;
import dev.gatun.solver.run.Doctor;
import dev.gatun.solver.run.Job;
import dev.gatun.solver.run.Session;
import dev.gatun.solver.run.SharedOptions;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import picocli.CommandLine.ParseResult;

/** Diagnoses a job, or a saved report. */
final class DoctorCommand implements Command {
    @Override
    public Syntax syntax() {
        return SharedSyntax.addTo(new Syntax(
                        "doctor [--from REPORT.json] [OPTION]...",
                        "Measures the paths between ranks, and says what is wrong and what to change. Start it just as you would start the real job.",
                        "Examples:",
                        "  srun java -jar solver.jar doctor --report doctor.json",
                        "  java -jar solver.jar doctor --from doctor.json",
                        "",
                        "Exit code 3 means that it found an error.")
                .option("--from", "FILE", Path.class, "Diagnose a saved report of a solve or of doctor."));
    }

    @Override
    public Function<Launch, ExitCode> prepare(ParseResult arguments) {
        SharedOptions options = SharedSyntax.read(arguments);
        Optional<Path> saved = Syntax.value(arguments, "--from", Path.class);
        if (saved.isEmpty()) {
            return launch -> Session.run(launch, options, Doctor::examine);
        }
        return launch -> Job.runOnce(launch, console -> Doctor.review(console, options, saved.get()));
    }
}
