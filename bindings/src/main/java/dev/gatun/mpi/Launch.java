package dev.gatun.mpi;

import java.util.Map;
import java.util.OptionalInt;

/**
 * How this process was started, as the innermost launcher's variables tell it. It is known before MPI is loaded.
 *
 * @param launcher who started it
 * @param rank its number among the launcher's tasks
 * @param tasks how many there are, if the launcher says
 * @param localRank its number among the tasks on this node, if the launcher says
 */
public record Launch(Launcher launcher, int rank, OptionalInt tasks, OptionalInt localRank) {
    /** A family of launchers. */
    public enum Launcher {
        /** Started directly. */
        NONE,
        /** Open MPI's mpirun. */
        OPEN_MPI,
        /** Hydra, the mpiexec of MPICH, MVAPICH and Intel MPI. */
        HYDRA,
        /** Slurm's srun. */
        SLURM,
        /** Another that speaks PMI or PMIx, such as PALS, Flux or jsrun. */
        OTHER
    }

    /** This process's launch. */
    public static Launch current() {
        return of(System.getenv());
    }

    /** The launch of a process with this environment. */
    public static Launch of(Map<String, String> env) {
        // Ranks of an mpirun inside a Slurm job inherit its daemons' Slurm variables, so Slurm comes after it.
        if (env.containsKey("OMPI_COMM_WORLD_SIZE")) {
            return new Launch(
                    Launcher.OPEN_MPI,
                    first(env, "OMPI_COMM_WORLD_RANK").orElse(0),
                    first(env, "OMPI_COMM_WORLD_SIZE"),
                    first(env, "OMPI_COMM_WORLD_LOCAL_RANK"));
        }
        if (env.containsKey("MPI_LOCALNRANKS")) {
            return new Launch(
                    Launcher.HYDRA,
                    first(env, "PMI_RANK", "PMI_ID", "PMIX_RANK").orElse(0),
                    first(env, "PMI_SIZE"),
                    first(env, "MPI_LOCALRANKID"));
        }
        OptionalInt stepTasks = first(env, "SLURM_STEP_NUM_TASKS");
        OptionalInt pmiTasks = first(env, "PMI_SIZE", "MV2_COMM_WORLD_SIZE", "FLUX_JOB_SIZE", "JSM_NAMESPACE_SIZE");
        if (stepTasks.isPresent() && (pmiTasks.isEmpty() || pmiTasks.equals(stepTasks))) {
            return new Launch(
                    Launcher.SLURM, first(env, "SLURM_PROCID").orElse(0), stepTasks, first(env, "SLURM_LOCALID"));
        }
        OptionalInt rank = first(env, "PMI_RANK", "PMIX_RANK", "PALS_RANKID", "ALPS_APP_PE", "MV2_COMM_WORLD_RANK");
        if (rank.isPresent() || pmiTasks.isPresent()) {
            OptionalInt localRank = first(
                    env,
                    "PALS_LOCAL_RANKID",
                    "PMI_LOCAL_RANK",
                    "MV2_COMM_WORLD_LOCAL_RANK",
                    "FLUX_TASK_LOCAL_ID",
                    "JSM_NAMESPACE_LOCAL_RANK");
            return new Launch(Launcher.OTHER, rank.orElse(0), pmiTasks, localRank);
        }
        return new Launch(Launcher.NONE, 0, OptionalInt.of(1), OptionalInt.of(0));
    }

    private static OptionalInt first(Map<String, String> env, String... names) {
        for (String name : names) {
            String value = env.get(name);
            if (value != null && value.matches("[0-9]{1,9}")) {
                return OptionalInt.of(Integer.parseInt(value));
            }
        }
        return OptionalInt.empty();
    }

    /** Whether this is certainly the only task, so that it can do without MPI. */
    public boolean isAlone() {
        return tasks.orElse(0) == 1;
    }
}
