package dev.gatun.solver.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.solver.Reference;
import dev.gatun.solver.Solver;
import dev.gatun.solver.report.Report;
import dev.gatun.testing.Command;
import dev.gatun.testing.MpiStack;
import dev.gatun.testing.Outcome;
import dev.gatun.testing.Project;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SolveIT {
    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void solvesTheExampleUnderEachLauncher(MpiStack stack) {
        List<String> command = Solver.with(Solver.EXAMPLE);
        command.add(1, "--enable-native-access=ALL-UNNAMED");

        Outcome outcome = stack.launch(2, command).run().expect(0);

        assertThat(outcome.out())
                .containsOnlyOnce(Reference.EXAMPLE.fingerprint())
                .contains("ranks        2 x", "GLUP/s");
    }

    @Test
    void oneTaskNeedsNoMpi() {
        Outcome outcome = MpiStack.MPICH_4
                .launch(1, Solver.with("solve", Solver.EXAMPLE))
                .env("GATUN_LIBMPI", "/nowhere")
                .run()
                .expect(0);

        assertThat(outcome.out()).contains(Reference.EXAMPLE.fingerprint());
    }

    @Test
    void plainJavaGetsTheVectorSweepAndACleanReport() {
        Outcome outcome = Command.of(
                        Solver.with(Reference.SUBNORMAL.flags(), "--device", "cpu", "--threads", 3, "--report", "-"))
                .run()
                .expect(0);

        Report report = Solver.report(outcome);
        assertThat(report.result().orElseThrow()).isEqualTo(new Report.Result(650, Reference.SUBNORMAL.fingerprint()));
        assertThat(report.device().orElseThrow().sweep()).endsWith("-bit vector");
        assertThat(report.device().orElseThrow().maxThreads()).isEqualTo(3);
        assertThat(report.timing().orElseThrow().glups())
                .isEqualTo(700.0 * 700 * 650 / report.timing().orElseThrow().solveSeconds() / 1e9);
        assertThat(outcome.out()).contains("\"schema\": 1", "\"ranks\": 1", "\"solve_seconds\"", "\"path\"");
        assertThat(outcome.err()).doesNotContainIgnoringCase("warning");
    }

    @Test
    void withoutTheVectorApiItSaysSoAndIsStillRight() {
        List<String> command = Solver.with(Reference.SUBNORMAL.flags(), "--device", "cpu");
        // Off the class path the manifest does not apply.
        command.set(1, "-cp");
        command.add(3, Main.class.getName());

        Outcome outcome = Command.of(command).run().expect(0);

        assertThat(outcome.out()).contains("scalar sweep", Reference.SUBNORMAL.fingerprint());
        assertThat(outcome.err())
                .containsOnlyOnce("the Vector API is not available")
                .contains("--add-modules");
    }

    @Test
    void numpyReadsWhatThreeRanksWrote() {
        MpiStack.MPICH_4
                .launch(3, Solver.with(Reference.UNEVEN.flags(), "--output", "field.npy", "--report", "run.json"))
                .in(folder)
                .run()
                .expect(0);

        String script = """
                import numpy as np
                n, c = 257, -37.25
                u = np.zeros((n + 2, n + 2))
                u[1:-1, 1:-1] = 3
                u[1:-1, 0] = c * np.arange(1, n + 1) / n
                u[-1, 1:-1] = c * np.arange(n, 0, -1) / n
                u[-1, 0] = c
                for _ in range(101):
                    u[1:-1, 1:-1] = (((u[:-2, 1:-1] + u[1:-1, :-2]) + u[1:-1, 2:]) + u[2:, 1:-1]) * 0.25
                saved = np.load('field.npy')
                assert saved.dtype.str == '<f8' and saved.shape == u.shape and saved.tobytes() == u.tobytes()
                print(float(saved[n, 1]))
                """;
        String out = Command.of(Project.python(), "-c", script)
                .in(folder)
                .run()
                .expect(0)
                .out();
        assertThat(Double.parseDouble(out)).isEqualTo(Reference.UNEVEN.nearCorner());
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("field.npy", "run.json");
    }

    @Test
    void helpAndVersionArePrintedOnce() {
        assertThat(MpiStack.MPICH_4
                        .launch(2, Solver.with("--help"))
                        .run()
                        .expect(0)
                        .out())
                .containsOnlyOnce("Examples:");
        assertThat(Command.of(Solver.with("--version")).run().expect(0).out())
                .matches("gatun \\d+\\.\\d+\\.\\d+ .*\\s");
    }

    @Test
    void theRunScriptFindsItsJdkFromAnyDirectory() {
        Outcome outcome = Command.of(Project.ROOT.resolve("scripts/run").toString(), Solver.EXAMPLE)
                .in(folder)
                .env("JAVA_HOME", "/nowhere")
                .env("PATH", Path.of(Project.JAVA).getParent() + ":/usr/bin:/bin")
                .run()
                .expect(0);

        assertThat(outcome.out()).contains(Reference.EXAMPLE.fingerprint());
    }
}
