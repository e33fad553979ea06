package dev.gatun.solver.cli;

import dev.gatun.mpi.Launch;
import dev.gatun.solver.base.files.AtomicFile;
import dev.gatun.solver.base.files.FileNames;
import dev.gatun.solver.base.text.ExitCode;
import dev.gatun.solver.base.text.Quantities;
import dev.gatun.solver.diagnosis.compare.Comparison;
import dev.gatun.solver.diagnosis.compare.Run;
import dev.gatun.solver.diagnosis.page.ComparisonPage;
import dev.gatun.solver.diagnosis.report.JunitFile;
import dev.gatun.solver.diagnosis.report.PlainText;
import dev.gatun.solver.rank.job.Destination;
import dev.gatun.solver.rank.job.Help;
import dev.gatun.solver.rank.job.Job;
import dev.gatun.solver.rank.job.PageOption;
import dev.gatun.solver.rank.job.ReportFile;
import dev.gatun.solver.rank.job.Subcommand;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ForkJoinTask;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Sets saved reports side by side. */
final class CompareCommand implements Subcommand {
    @Parameters(
            arity = "2..*",
            paramLabel = "REPORT",
            description = "Reports, as --report writes them. Speeds are set against the first.")
    private List<Path> files = new ArrayList<>();

    @Option(
            names = "--max-slowdown",
            paramLabel = "PERCENT",
            converter = Quantities.Percent.class,
            description =
                    "Fail if a later report's figure of merit, or a link, has lost this much of the first's speed.")
    private Optional<Double> maxSlowdown = Optional.empty();

    @Option(names = "--junit", paramLabel = "FILE", description = "Write the verdicts as JUnit XML, for a CI system.")
    private Optional<Path> junit = Optional.empty();

    @Mixin
    private PageOption html = new PageOption();

    @Override
    public Help help() {
        return new Help(
                "Sets the reports of several runs side by side: the field, the speed, and only what differs.", "", """
            Example:
              gatun compare native.json container.json
              gatun compare base.json tonight.json --max-slowdown 10 --junit speed.xml

            Exit code 4 means that one problem gave two fields, that a run lacks a transport that another has, or that it is invalid or too slow.
            """);
    }

    @Override
    public void validate() {
        FileNames.requireDistinct(
                Stream.concat(junit.stream(), html.destination().files().stream())
                        .toList(),
                files);
    }

    @Override
    public ExitCode run(Launch launch) {
        return Job.runOnce(launch, console -> {
            junit.ifPresent(file -> new AtomicFile(file).checkWritable());
            Destination page = html.destination();
            page.checkWritable();
            // Joined in order, so that the first bad file is the one named.
            List<ForkJoinTask<Run>> reading = files.stream()
                    .map(file -> ForkJoinTask.adapt(() -> new Run(name(file), ReportFile.read(file)))
                            .fork())
                    .toList();
            List<Run> runs = reading.stream().map(ForkJoinTask::join).toList();
            Comparison comparison = new Comparison(runs, maxSlowdown);
            junit.ifPresent(file ->
                    new AtomicFile(file).write(text -> JunitFile.write(text, "gatun.compare", comparison.checks())));
            page.write(console, () -> ComparisonPage.of(runs, comparison));
            if (page.isStandardOutput()) {
                console.log(new PlainText(comparison.rows()));
            } else {
                console.result(new PlainText(comparison.rows()));
            }
            return comparison.foundFault() ? ExitCode.DIFFERENT : ExitCode.DONE;
        });
    }

    /** Without its folder, unless that is needed to tell the files apart. */
    private String name(Path file) {
        boolean distinct = files.stream().map(Path::getFileName).distinct().count() == files.size();
        return String.valueOf(distinct ? file.getFileName() : file);
    }
}
