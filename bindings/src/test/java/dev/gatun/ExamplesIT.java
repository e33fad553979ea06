package dev.gatun;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.testing.Command;
import dev.gatun.testing.MpiStack;
import dev.gatun.testing.Project;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Uses the library as another project does: from the local repository, where the build has just installed it. */
class ExamplesIT {
    private static final Path EXAMPLES = Project.ROOT.resolve("examples");
    private static final String JAR = System.getProperty("gatun.installed");

    @BeforeAll
    static void build() {
        Command.of(
                        System.getProperty("gatun.maven"),
                        "--batch-mode",
                        "--quiet",
                        "-Dmaven.repo.local=" + System.getProperty("localRepository"),
                        "compile")
                .env("JAVA_HOME", System.getProperty("java.home"))
                .in(EXAMPLES)
                .within(Duration.ofMinutes(5))
                .run()
                .expect(0);
    }

    @Test
    void theInstalledJarIsThisBuilds() throws IOException {
        assertThat(Files.mismatch(
                        Path.of(JAR),
                        Project.ROOT
                                .resolve("bindings/target")
                                .resolve(Path.of(JAR).getFileName())))
                .isEqualTo(-1);
        assertThat(EXAMPLES.resolve("target/classes/example/GpuRing.class")).exists();
    }

    @Test
    void piOnTheClassPath() {
        List<String> java = List.of(
                Project.JAVA, "--enable-native-access=ALL-UNNAMED", "-cp", JAR + ":target/classes", "example.Pi");
        var outcome = MpiStack.MPICH_4.launch(3, java).in(EXAMPLES).run().expect(0);
        assertThat(outcome.out()).matches("pi is about 3\\.14159265358\\d+, by 3 ranks\\s");
        assertThat(outcome.err()).isEmpty();
    }

    @Test
    void piAsASingleSourceFile() {
        List<String> java = List.of(
                Project.JAVA, "--enable-native-access=ALL-UNNAMED", "-cp", JAR, "src/main/java/example/Pi.java");
        assertThat(MpiStack.OPEN_MPI_4
                        .launch(2, java)
                        .in(EXAMPLES)
                        .run()
                        .expect(0)
                        .out())
                .contains("3.14159265358", "by 2 ranks");
    }

    @Test
    void haloOnTheModulePath() {
        List<String> java = List.of(
                Project.JAVA,
                "--enable-native-access=dev.gatun",
                "-p",
                JAR,
                "--add-modules",
                "dev.gatun",
                "-cp",
                "target/classes",
                "example.Halo");
        assertThat(MpiStack.OPEN_MPI_5
                        .launch(4, java)
                        .in(EXAMPLES)
                        .run()
                        .expect(0)
                        .out())
                .isEqualTo("""
                [-1, -1, -1, -1, -1]
                [1, 0, 0, 0, 1]
                [1, 0, 0, 0, 1]
                [1, 0, 0, 0, 1]
                [-1, 2, 2, 2, -1]
                """);
    }

    @Test
    void taskFarm() {
        assertThat(run(MpiStack.OPEN_MPI_4, 3, "TaskFarm")).isEqualTo("9592 primes below 100000\n");
    }

    @Test
    void particles() {
        assertThat(run(MpiStack.MPICH_4, 2, "Particles")).isEqualTo("""
                particle 0 at (0.5, 0.25)
                particle 10 at (1.5, 0.25)
                particle 11 at (1.5, 1.25)
                """);
    }

    @Test
    void parallelFileReplacesALongerOne(@TempDir Path folder) throws IOException {
        Path file = Files.write(folder.resolve("matrix.bin"), new byte[1000]);
        assertThat(run(MpiStack.OPEN_MPI_5, 2, "ParallelFile", file.toString())).isEqualTo("""
                [0, 1, 10, 11]
                [2, 3, 12, 13]
                [4, 5, 14, 15]
                """);
        ByteBuffer expected = ByteBuffer.allocate(12 * Integer.BYTES).order(ByteOrder.nativeOrder());
        expected.asIntBuffer().put(new int[] {0, 1, 10, 11, 2, 3, 12, 13, 4, 5, 14, 15});
        assertThat(file).hasBinaryContent(expected.array());
    }

    @Test
    void sharedCounter() {
        assertThat(run(MpiStack.INTEL_MPI, 3, "SharedCounter"))
                .isEqualTo("100 numbers taken, whose squares sum to 328350\n");
    }

    @Test
    void transpose() {
        assertThat(run(MpiStack.MPICH_5_STANDARD_ABI, 3, "Transpose"))
                .isEqualTo("order 72, 5 transposes: every element is right\n");
    }

    @Test
    void heat(@TempDir Path folder) {
        assertThat(run(
                        MpiStack.MPICH_5_STANDARD_ABI,
                        4,
                        "Heat",
                        folder.resolve("plate.bin").toString()))
                .isEqualTo("heat 11203 after 40 steps, as in the serial run\n");
    }

    @Test
    void sparseProduct() {
        assertThat(run(MpiStack.OPEN_MPI_4, 4, "SparseProduct"))
                .isEqualTo("norm 1019562 after 6 products, as in the serial run\n");
    }

    private static String run(MpiStack stack, int ranks, String example, String... arguments) {
        List<String> java = new ArrayList<>(List.of(
                Project.JAVA,
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                JAR + ":target/classes",
                "example." + example));
        java.addAll(List.of(arguments));
        return stack.launch(ranks, java).in(EXAMPLES).run().expect(0).out();
    }
}
