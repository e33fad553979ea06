package dev.gatun.solver.rank.job;

import dev.gatun.solver.base.files.FileNames;
import dev.gatun.solver.base.text.Console;
import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.base.text.Json;
import dev.gatun.solver.base.text.Printable;
import dev.gatun.solver.diagnosis.page.ReportPage;
import dev.gatun.solver.diagnosis.report.Report;
import dev.gatun.solver.diagnosis.report.Section;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where the JSON report and the page go.
 *
 * @param label the user's own name for the run
 */
public record ReportTarget(Destination json, Destination page, Optional<String> label) {
    /** The files that it writes. */
    public List<Path> files() {
        return Stream.concat(json.files().stream(), page.files().stream()).toList();
    }

    public void checkWritable() {
        if (json.isStandardOutput() && page.isStandardOutput()) {
            throw Failure.badInput("--report and --html cannot both have standard output: name a file for one");
        }
        json.checkWritable();
        page.checkWritable();
        FileNames.requireDistinct(files(), List.of());
    }

    /** Part of the results. A report or a page on standard output has it to itself. */
    public void show(Console console, Printable lines) {
        if (json.isStandardOutput() || page.isStandardOutput()) {
            console.log(lines);
        } else {
            console.result(lines);
        }
    }

    /**
     * Shows the text, if there is any, and writes the report and the page, each even if the one before fails.
     *
     * @param own what the text says that the report does not, for the page
     */
    public void deliver(Console console, Report unlabelled, List<Printable> text, Section... own) {
        Report report = labelled(unlabelled);
        try {
            text.forEach(lines -> show(console, lines));
        } finally {
            try {
                json.stream(console, out -> Json.writeIndented(report, out));
            } finally {
                page.write(console, () -> ReportPage.of(report, List.of(own)));
            }
        }
    }

    /** Quietly rewrites those that are regular files, so that a job that is killed leaves what was known by then. */
    public void keep(Report unlabelled) {
        Report report = labelled(unlabelled);
        json.keep(text -> Json.writeIndented(report, text));
        page.keep(text -> text.write(ReportPage.of(report, List.of()) + "\n"));
    }

    private Report labelled(Report report) {
        return label.map(report::withLabel).orElse(report);
    }
}
