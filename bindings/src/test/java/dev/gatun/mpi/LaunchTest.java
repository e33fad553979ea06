package dev.gatun.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.mpi.Launch.Launcher;
import java.util.Map;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

class LaunchTest {
    private static Launch launch(Launcher launcher, int rank, int tasks, int localRank) {
        return new Launch(launcher, rank, OptionalInt.of(tasks), OptionalInt.of(localRank));
    }

    @Test
    void aBatchShellIsNotATask() {
        assertThat(Launch.of(Map.of("SLURM_NTASKS", "8", "SLURM_PROCID", "0", "SLURM_JOB_ID", "1"))
                        .isAlone())
                .isTrue();
    }

    @Test
    void srunCountsItsStep() {
        assertThat(Launch.of(Map.of(
                        "SLURM_STEP_NUM_TASKS", "4", "SLURM_PROCID", "3", "SLURM_LOCALID", "1", "PMI_SIZE", "4")))
                .isEqualTo(launch(Launcher.SLURM, 3, 4, 1));
    }

    @Test
    void mpirunOutranksTheStepOfItsDaemons() {
        assertThat(Launch.of(Map.of(
                        "SLURM_STEP_NUM_TASKS",
                        "1",
                        "SLURM_LOCALID",
                        "0",
                        "OMPI_COMM_WORLD_SIZE",
                        "8",
                        "OMPI_COMM_WORLD_RANK",
                        "6",
                        "OMPI_COMM_WORLD_LOCAL_RANK",
                        "2")))
                .isEqualTo(launch(Launcher.OPEN_MPI, 6, 8, 2));
        assertThat(Launch.of(Map.of(
                        "SLURM_STEP_NUM_TASKS",
                        "1",
                        "SLURM_LOCALID",
                        "0",
                        "PMI_SIZE",
                        "8",
                        "PMI_RANK",
                        "6",
                        "MPI_LOCALNRANKS",
                        "4",
                        "MPI_LOCALRANKID",
                        "2")))
                .isEqualTo(launch(Launcher.HYDRA, 6, 8, 2));
    }

    @Test
    void aTaskOfUnknownCompanyIsNotAlone() {
        Launch launch = Launch.of(Map.of("PMIX_RANK", "0"));

        assertThat(launch.launcher()).isEqualTo(Launcher.OTHER);
        assertThat(launch.isAlone()).isFalse();
    }
}
