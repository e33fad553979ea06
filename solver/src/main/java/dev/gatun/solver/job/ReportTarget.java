package dev.gatun.solver.job;

import dev.gatun.solver.files.AtomicFile;
import dev.gatun.solver.report.Report;
import dev.gatun.solver.text.Console;
import dev.gatun.solver.text.Json;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Where the JSON report goes.
 *
 * @param name a file, "-" for standard output, or empty for nowhere
 * @param label the user's own name for the run
 */
public record ReportTarget(Optional<Path> name, Optional<String> label) {
    private boolean isStandardOutput() {
        return name.filter(path -> path.toString().equals("-")).isPresent();
    }

    public void checkWritable() {
        name.filter(_ -> !isStandardOutput()).ifPresent(path -> new AtomicFile(path).checkWritable());
    }

    /** A line of the results. A report on standard output has it to itself. */
    public void show(Console console, String line) {
        if (isStandardOutput()) {
            console.log(line);
        } else {
            console.result(line);
        }
    }

    /** Shows the text, if there is any, and writes the report. */
    public void deliver(Console console, Report unlabelled, String text) {
        Report report = label.map(unlabelled::withLabel).orElse(unlabelled);
        if (isStandardOutput()) {
            text.lines().forEach(console::log);
            console.result(Json.writeIndented(report));
            return;
        }
        try {
            text.lines().forEach(console::result);
        } finally {
            name.filter(_ -> console.speaks())
                    .ifPresent(
                            path -> new AtomicFile(path).write(file -> file.write(Json.writeIndented(report) + "\n")));
        }
    }
}
