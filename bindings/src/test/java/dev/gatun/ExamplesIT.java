package dev.gatun;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.testing.Command;
import dev.gatun.testing.MpiStack;
import dev.gatun.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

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
}
