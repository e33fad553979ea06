package dev.gatun.solver.cli;

import dev.gatun.mpi.Launch;
import dev.gatun.solver.ExitCode;
import dev.gatun.solver.Failure;
import dev.gatun.solver.compare.Comparison;
import dev.gatun.solver.compare.Run;
import dev.gatun.solver.report.ReportFile;
import dev.gatun.solver.run.Job;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.ParseResult;

/** Sets saved reports side by side. */
final class CompareCommand implements Command {
    @Override
    public Syntax syntax() {
        return new Syntax(
                        "compare A.json B.json...",
                        "Sets the reports of several runs side by side: the field, the speed, and only what differs.",
                        "Example:",
                        "  java -jar solver.jar compare native.json container.json",
                        "",
                        "Exit code 4 means that one problem gave two fields, or that a run lacks a transport that another has.")
                .files("REPORT", "A report of solve, doctor or fft. Speeds are set against the first.");
    }

    @Override
    public Function<Launch, ExitCode> prepare(ParseResult arguments) {
        List<Path> files = arguments.matchedPositionalValue(0, List.of());
        if (files.size() < 2) {
            throw Failure.badInput("compare needs at least two reports, such as --report writes");
        }
        return launch -> Job.runOnce(launch, console -> {
            Comparison comparison = new Comparison(files.stream()
                    .map(file -> new Run(name(file, files), ReportFile.read(file)))
                    .toList());
            console.result(comparison.text());
            return comparison.foundFault() ? ExitCode.DIFFERENT : ExitCode.DONE;
        });
    }

    /** Without its folder, unless that is needed to tell the files apart. */
    private static String name(Path file, List<Path> all) {
        boolean distinct = all.stream().map(Path::getFileName).distinct().count() == all.size();
        return String.valueOf(distinct ? file.getFileName() : file);
    }
}
