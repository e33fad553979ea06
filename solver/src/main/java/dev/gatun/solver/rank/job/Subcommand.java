package dev.gatun.solver.rank.job;

import dev.gatun.mpi.Launch;
import dev.gatun.solver.base.text.ExitCode;

/** One of the program's commands. picocli fills in its annotated fields. */
public interface Subcommand {
    Help help();

    /** Refuses what picocli's own rules cannot, before anything is started. */
    default void validate() {}

    ExitCode run(Launch launch);
}
