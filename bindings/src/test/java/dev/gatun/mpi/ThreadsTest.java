package dev.gatun.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.testing.MpiStack;
import dev.gatun.testing.Outcome;
import dev.gatun.testing.Project;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ThreadsTest {
    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_5", "MPICH_4", "MPICH_5_STANDARD_ABI"})
    void threadsEndOnlyInResultsOrExceptions(MpiStack stack, @TempDir Path folder) {
        List<String> suite =
                Project.quickJava(ThreadSuite.class, System.getProperty("gatun.seed", "20"), folder.toString());
        suite.add(1, "-Djdk.virtualThreadScheduler.parallelism=2");
        Outcome outcome = stack.launch(2, suite).in(folder).run().expect(0);
        assertThat(outcome.out().lines())
                .hasSize(2)
                .allMatch(line -> line.matches("passed, with [1-9]\\d+ results and [1-9]\\d+ refusals"));
        assertThat(outcome.err()).doesNotContain("Exception");
    }
}
