package dev.gatun.solver.routes;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(Routes.TAG)
class ProfileRouteIT {
    private static final String NSYS =
            "setup = PATH=$PATH:$(echo " + Routes.tool("nsight") + "/nsight-compute-*/host/target-linux-x64)";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachRankLeavesAProfile(boolean inContainer) {
        BatchJob job = BatchJob.submit(
                Routes.script("slurm/submit"),
                folder,
                "nsys-profile",
                "-N2",
                inContainer ? List.of("--container") : List.of(),
                NSYS,
                inContainer ? Image.site() : "");

        Routes.assertSolvedOn(job.report(), "node1", "node2");
        assertThat(Routes.mpi(job.report()).path().startsWith("/opt/gatun/")).isEqualTo(inContainer);
        assertThat(List.of(job.file("-rank0.nsys-rep"), job.file("-rank1.nsys-rep")))
                .as(job.log())
                .allSatisfy(profile -> assertThat(profile).isNotEmptyFile());
    }
}
