package dev.gatun.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.testing.MpiStack;
import dev.gatun.testing.Outcome;
import dev.gatun.testing.Project;
import dev.gatun.testing.Slurm;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SingletonWarningTest {
    static final class Job {
        private Job() {}

        public static void main(String[] args) {
            Mpi mpi = Mpi.init();
            System.out.println("size " + mpi.world().size());
            mpi.finish();
        }
    }

    @Test
    void theWrongPluginIsToldOnceAndTheTasksGoOn() {
        Outcome outcome = Slurm.srun("none", Project.quickJava(Job.class))
                .env("GATUN_LIBMPI", MpiStack.MPICH_4.library().toString())
                .run()
                .expect(0);
        assertThat(outcome.out().lines().filter(line -> line.startsWith("size")))
                .hasSizeGreaterThan(1)
                .containsOnly("size 1");
        assertThat(outcome.err())
                .containsOnlyOnce("each is an MPI job of one rank")
                .contains("--mpi=pmi2");
    }

    @Test
    void aWholeJobOrALoneTaskHearsNothing() {
        Path library = Path.of("libmpi.so");
        assertThat(SingletonWarning.of(Launch.of(Map.of("SLURM_STEP_NUM_TASKS", "2")), 2, library))
                .isEmpty();
        assertThat(SingletonWarning.of(Launch.of(Map.of("SLURM_STEP_NUM_TASKS", "1")), 1, library))
                .isEmpty();
        assertThat(SingletonWarning.of(Launch.of(Map.of("PMIX_RANK", "0")), 1, library))
                .isEmpty();
        assertThat(SingletonWarning.of(Launch.of(Map.of("PMIX_RANK", "1")), 1, library))
                .isPresent();
    }
}
