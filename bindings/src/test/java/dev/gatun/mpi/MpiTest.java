package dev.gatun.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.testing.MpiStack;
import dev.gatun.testing.Outcome;
import dev.gatun.testing.Project;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MpiTest {
    @ParameterizedTest
    @EnumSource
    void runsOnTheLaunchersOwnLibraryAmongSeveral(MpiStack stack) throws IOException {
        Outcome outcome =
                stack.launchOverUcx(3, Project.java(MpiChecks.class)).run().expect(0);

        assertThat(outcome.out())
                .contains(stack.library().toRealPath().toString(), stack.versionStart())
                .contains("passed on " + (stack.isOpenMpi() ? Abi.OPEN_MPI : Abi.MPICH));
    }
}
