package dev.gatun.solver.rank.job;

import dev.gatun.mpi.Launch;
import dev.gatun.solver.base.text.Converters;
import java.util.Optional;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that computes, with a job or without. */
public final class CommonOptions {
    @Option(
            names = "--threads",
            paramLabel = "T",
            converter = Converters.Threads.class,
            description = "CPU threads a rank. Default: its share of the cores that it is bound to.")
    private Optional<Integer> threads = Optional.empty();

    @Mixin
    private ReportOptions report = new ReportOptions();

    @Option(names = "--verbose", description = "Have each rank say which libraries it tried, and what it chose.")
    private boolean verbose;

    public Optional<Integer> threads() {
        return threads;
    }

    public boolean verbose() {
        return verbose;
    }

    public ReportTarget report() {
        return report.target();
    }

    public void startLogging(Launch launch) {
        if (verbose) {
            VerboseLog.start(launch.rank());
        }
    }
}
