package dev.gatun.solver.run;

import dev.gatun.solver.output.WholeFile;
import dev.gatun.solver.report.Json;
import dev.gatun.solver.report.Report;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Where the JSON report goes.
 *
 * @param name a file, "-" for standard output, or empty for nowhere
 */
public record ReportTarget(Optional<Path> name) {
    private boolean isStandardOutput() {
        return name.filter(path -> path.toString().equals("-")).isPresent();
    }

    Optional<Path> file() {
        return name.filter(_ -> !isStandardOutput());
    }

    /** Shows the summary and writes the report. A report on standard output has it to itself. */
    void deliver(Console console, Report report, String summary) {
        if (isStandardOutput()) {
            console.log(summary);
            console.result(Json.writeIndented(report));
        } else {
            console.result(summary);
            file().ifPresent(path -> new WholeFile(path).write(Json.writeIndented(report) + "\n"));
        }
    }
}
