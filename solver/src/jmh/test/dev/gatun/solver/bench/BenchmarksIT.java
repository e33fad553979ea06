package dev.gatun.solver.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.testing.Command;
import dev.gatun.testing.MpiStack;
import dev.gatun.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks that the benchmarks work, not how fast they are. */
class BenchmarksIT {
    @TempDir
    Path folder;

    private Command launch(MpiStack stack, String options) {
        String command = Project.JAVA + "\n-jar\n" + Project.ROOT.resolve("solver/target/benchmarks.jar") + "\n"
                + options.replace(' ', '\n');
        return stack.launchOverUcx(2, List.of(command.split("\n", -1)))
                .env("CUDA_VISIBLE_DEVICES", "")
                .in(folder);
    }

    @Test
    void everyBenchmarkRunsAndWritesJson() throws IOException {
        launch(MpiStack.OPEN_MPI_4, "-wi 0 -i 1 -r 50ms -p bytes=8,65536 -p size=64 -rf json -rff out.json")
                .run()
                .expect(0);

        String json = Files.readString(folder.resolve("out.json"));
        assertThat(json)
                .contains("DowncallBenchmark.bare", "SweepBenchmark.passes", "\"updates\"", "\"host\"", "\"ucx-host\"");
        assertThat(Pattern.compile("\"primaryMetric\" : \\{\\s*\"score\" : ([^,]+)")
                        .matcher(json)
                        .results())
                .hasSize(8)
                .allMatch(score -> Double.parseDouble(score.group(1)) > 0);
    }

    @Test
    void aFailureOnTheMeasuringRankDoesNotLeaveTheOtherWaiting() {
        assertThat(launch(MpiStack.MPICH_4, "Halo -p bytes=7")
                        .run()
                        .expectFailure()
                        .toString())
                .contains("multiple of 8");
    }
}
