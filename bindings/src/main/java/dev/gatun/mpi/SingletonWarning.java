package dev.gatun.mpi;

import java.nio.file.Path;
import java.util.Optional;

/** Tells of tasks that the launcher meant as one job, and that MPI has made jobs of one rank each. */
final class SingletonWarning {
    private SingletonWarning() {}

    /** One task speaks for all. If the launcher gives no count, task 1 is the first that can tell. */
    static Optional<String> of(Launch launch, int ranks, Path library) {
        boolean speaks = launch.tasks().isPresent() ? launch.rank() == 0 && !launch.isAlone() : launch.rank() == 1;
        if (ranks > 1 || !speaks || "false".equals(System.getProperty("gatun.mpi.warnOfSingletons"))) {
            return Optional.empty();
        }
        String tasks =
                launch.tasks().isPresent() ? Integer.toString(launch.tasks().getAsInt()) : "several";
        return Optional.of("gatun: warning: the launcher started " + tasks
                + " tasks, but each is an MPI job of one rank, since " + library + " does not speak to this launcher. "
                + (launch.launcher() == Launch.Launcher.SLURM
                        ? "Give srun --mpi=pmix for Open MPI, or --mpi=pmi2 for MPICH and its relatives."
                        : "Use the mpiexec of that library, or set " + LibrarySearch.OVERRIDE
                                + " to the launcher's own."));
    }
}
