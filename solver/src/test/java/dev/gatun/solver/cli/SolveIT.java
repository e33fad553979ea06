package dev.gatun.solver.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.solver.Reference;
import dev.gatun.solver.Solver;
import dev.gatun.solver.diagnosis.report.Report;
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
        List<String> command = Solver.quick(Solver.EXAMPLE);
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
        assertThat(Solver.result(report))
                .extracting(Solver.Result::steps, Solver.Result::fingerprint)
                .containsExactly(650L, Reference.SUBNORMAL.fingerprint());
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
    void helpAndVersionArePrintedOnce() {
        assertThat(MpiStack.MPICH_4
                        .launch(2, Solver.with("--help"))
                        .run()
                        .expect(0)
                        .out())
                .containsOnlyOnce("Are these nodes sound?");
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

    @Test
    void verboseShowsWhichLibrariesWereTriedAndWhatWasChosen() {
        String quiet = MpiStack.MPICH_4
                .launch(2, Solver.quick(Solver.EXAMPLE))
                .run()
                .expect(0)
                .err();
        String verbose = MpiStack.MPICH_4
                .launch(2, Solver.quick(Solver.EXAMPLE, "--device", "cpu", "--verbose"))
                .run()
                .expect(0)
                .err();

        assertThat(quiet).doesNotContain("DEBUG");
        assertThat(verbose)
                .containsPattern("\\[rank 1] DEBUG .* MPI library .*: no such file")
                .containsPattern("MPI library .*: loaded .*, MPICH ABI")
                .contains("halo path host", "GPU: none: --device cpu");
    }
}
