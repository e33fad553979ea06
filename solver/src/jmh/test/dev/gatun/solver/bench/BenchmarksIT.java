package dev.gatun.solver.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.testing.Command;
import dev.gatun.testing.MpiStack;
import dev.gatun.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks that the benchmarks work, not how fast they are. */
class BenchmarksIT {
    @TempDir
    Path folder;

    private Command launch(MpiStack stack, Path baseline, String options) {
        List<String> command = new ArrayList<>(List.of(
                Project.JAVA.toString(),
                "-Dgatun.bench.baseline=" + baseline,
                "-jar",
                Project.ROOT.resolve("solver/target/benchmarks.jar").toString()));
        command.addAll(List.of(options.split(" ")));
        return stack.launchOverUcx(2, command).env("CUDA_VISIBLE_DEVICES", "").in(folder);
    }

    private Path baselineFor(MpiStack stack) {
        Path library = folder.resolve("exchange.so");
        Command.of(
                        "gcc",
                        "-shared",
                        "-fPIC",
                        "-I" + stack.headers(),
                        Project.ROOT.resolve("scripts/bench/exchange_mpi.c").toString(),
                        stack.library().toString(),
                        "-o",
                        library.toString())
                .run()
                .expect(0);
        return library;
    }

    @Test
    void everyBenchmarkRunsAndWritesJson() throws IOException {
        MpiStack stack = MpiStack.OPEN_MPI_4;
        launch(
                        stack,
                        baselineFor(stack),
                        "-wi 0 -i 1 -r 50ms -p bytes=8,65536 -p size=64 -p rows=30 -rf json -rff out.json")
                .run()
                .expect(0);

        String json = Files.readString(folder.resolve("out.json"));
        assertThat(json)
                .contains(
                        "DowncallBenchmark.bare",
                        "SweepBenchmark.passes",
                        "PackingBenchmark.exchange",
                        "\"updates\"",
                        "\"host\"",
                        "\"ucx-host\"",
                        "\"c\"");
        assertThat(Pattern.compile("\"primaryMetric\" : \\{\\s*\"score\" : ([^,]+)")
                        .matcher(json)
                        .results())
                .hasSize(12)
                .allMatch(score -> Double.parseDouble(score.group(1)) > 0);
    }

    @Test
    void aFailureOnTheMeasuringRankDoesNotLeaveTheOtherWaiting() {
        assertThat(launch(MpiStack.MPICH_4, baselineFor(MpiStack.MPICH_4), "Halo -p bytes=7")
                        .run()
                        .expectFailure()
                        .toString())
                .contains("multiple of 8");
    }

    @Test
    void aBaselineThatCannotBeLoadedIsNamed() {
        assertThat(launch(MpiStack.OPEN_MPI_4, folder.resolve("absent.so"), "Halo")
                        .run()
                        .expect(2)
                        .err())
                .contains("gatun.bench.baseline", "absent.so");
    }
}
