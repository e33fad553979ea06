package dev.gatun.solver.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.solver.Reference;
import dev.gatun.solver.Solver;
import dev.gatun.testing.Command;
import dev.gatun.testing.Outcome;
import dev.gatun.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On aarch64 under qemu-user, by {@code scripts/test --arm}. */
@Tag("arm")
class ArmIT {
    /** qemu-user has no process_vm_readv. */
    private static final String TWO_RANKS = "env UCX_TLS=self,sysv,posix mpiexec.hydra -n 2 ";

    @TempDir
    Path folder;

    /** The commands have the checkout in $0, and the jar in $1. */
    private Outcome onArm(String commands) {
        return Command.of(
                        Project.ROOT.resolve("scripts/arm-machine").toString(),
                        "bash",
                        "-ec",
                        "[[ $HOSTTYPE == aarch64 ]]\n" + commands,
                        Project.ROOT.toString(),
                        Solver.JAR)
                .in(folder)
                .within(Duration.ofMinutes(15))
                .run();
    }

    @ParameterizedTest
    @ValueSource(strings = {"scalar", "vector"})
    void jacobiAndLuleshGiveTheSameBits(String sweep) {
        LuleshIT.Known lulesh = LuleshIT.KNOWN.getFirst();
        String gatun = "java -Dgatun.cpu.sweep=" + sweep + " -jar $1 ";

        assertThat(onArm(TWO_RANKS + gatun + Solver.EXAMPLE + "\n" + gatun + "lulesh " + lulesh.options())
                        .expect(0)
                        .out())
                .contains(Reference.EXAMPLE.fingerprint(), lulesh.fingerprint(), "2 x ", sweep);
    }

    @Test
    void theLibraryRunsAProgram() {
        assertThat(onArm("""
                                javac -cp $1 -d . $0/examples/src/main/java/example/Pi.java -proc:none
                                """ + TWO_RANKS + "java --enable-native-access=ALL-UNNAMED -cp $1:. example.Pi")
                        .expect(0)
                        .out())
                .contains("3.14159");
    }

    @Test
    void explainNamesACause() throws IOException {
        Files.writeString(
                folder.resolve("log"),
                "./app: error while loading shared libraries: libmpi.so.40: cannot open shared object file\n");

        assertThat(onArm("java -jar $1 explain log").expect(3).out()).contains("program-unloadable");
    }

    @Test
    void watchRunsItsJobAndSaysThatItTakesNoStacks() {
        Outcome outcome = onArm("java -jar $1 watch -- " + TWO_RANKS + "sh -c 'sleep 25; echo done'")
                .expect(0);

        assertThat(outcome.out().lines()).containsExactly("done", "done");
        assertThat(outcome.err()).contains("they are taken on x86-64 only");
    }

    private void assertTheBundleSolves() {
        assertThat(onArm(TWO_RANKS + "bundle/bin/gatun bundle/examples/jacobian.in --output field.png")
                        .expect(0)
                        .out())
                .contains(Reference.EXAMPLE.fingerprint());
        assertThat(folder.resolve("bundle/share/man/man1/gatun.1")).isNotEmptyFile();
        assertThat(folder.resolve("bundle/tools")).doesNotExist();
    }

    @Test
    void aBundleIsPackedThere() {
        onArm("$0/scripts/bundle --mpi none --jar $1 bundle").expect(0);

        assertTheBundleSolves();
    }

    @Test
    void orHereForThere() {
        Command.of(
                        Project.ROOT.resolve("scripts/bundle").toString(),
                        "--mpi",
                        "none",
                        "--jar",
                        Solver.JAR,
                        "--jmods",
                        Project.TOOLS
                                .resolve("arm-root/usr/lib/jvm/java-25-openjdk-arm64/jmods")
                                .toString(),
                        "bundle")
                .in(folder)
                .within(Duration.ofMinutes(10))
                .run()
                .expect(0);

        assertTheBundleSolves();
    }
}
