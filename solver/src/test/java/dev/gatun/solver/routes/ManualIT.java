package dev.gatun.solver.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.solver.Reference;
import dev.gatun.solver.Solver;
import dev.gatun.testing.Command;
import dev.gatun.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Types the commands in the fenced blocks of the README and the lesson, and looks for the output that they show. */
@Tag(Routes.TAG)
class ManualIT {
    private static final String NEXT = "--- next command, after exit code ";

    private record Step(String command, List<String> shown) {}

    @TempDir
    Path home;

    private static List<Step> steps(String page, String kind) throws IOException {
        List<Step> steps = new ArrayList<>();
        Pattern.compile("(?s)```(" + kind + ")\n(.*?)```")
                .matcher(Files.readString(Project.ROOT.resolve(page)))
                .results()
                .forEach(block -> block.group(2).lines().forEach(line -> {
                    if (block.group(1).equals("sh") || line.startsWith("$ ")) {
                        steps.add(new Step(line.replaceFirst("^\\$ ", ""), new ArrayList<>()));
                    } else {
                        steps.getLast().shown().add(line);
                    }
                }));
        assertThat(steps).hasSizeGreaterThan(1);
        return steps;
    }

    private static List<String> shell(List<Step> steps) {
        StringBuilder script = new StringBuilder("exec 2>&1\n");
        steps.forEach(step -> script.append(step.command()).append("\necho \"" + NEXT + "$?\"\n"));
        return List.of("bash", "-c", script.toString());
    }

    private String typed(List<Step> steps, Command shell) {
        String out = shell.env("HOME", home.toString())
                .within(Duration.ofMinutes(10))
                .run()
                .expect(0)
                .out();
        String[] parts = out.split(NEXT, -1);
        assertThat(parts).as(out).hasSize(steps.size() + 1);
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            assertThat(parts[i + 1])
                    .as("%s%n%s", step, out)
                    .startsWith(step.command().contains("--end-on-stall") ? "3\n" : "0\n");
            List<String> shown =
                    step.shown().stream().map(ManualIT::withoutTimes).toList();
            assertThat(parts[i].lines().map(ManualIT::withoutTimes).toList().containsAll(shown))
                    .as("%s%n%s", step, out)
                    .isTrue();
        }
        return out;
    }

    private static String withoutTimes(String line) {
        return line.replaceAll("[\\d.]+ s\\b", "N s");
    }

    @Test
    void theReadmesJobs() throws IOException {
        Files.copy(Path.of(Solver.JAR), home.resolve("solver.jar"));
        Command.of("mpicc", "-g", Project.ROOT + "/solver/examples/swap.c", "-o", "swap")
                .in(home)
                .run()
                .expect(0);
        List<Step> steps = steps("README.md", "console");
        List<String> words = new ArrayList<>(List.of("salloc", "--nodes=2", "--time=5"));
        words.addAll(shell(steps));

        typed(
                steps,
                Routes.onCluster(home, words)
                        .env("SLURM_MPI_TYPE", "pmix")
                        .env("PATH", Path.of(Project.JAVA).getParent() + ":" + Routes.PATH));
    }

    /** All but the command that runs these tests. */
    @Test
    void theReadmesCommands() throws IOException {
        List<Step> steps = steps("README.md", "sh").stream()
                .filter(step -> !step.command().startsWith("scripts/test"))
                .toList();

        assertThat(typed(steps, Command.of(shell(steps)).in(Project.ROOT)))
                .contains(Reference.EXAMPLE.fingerprint(), "Are these nodes sound?");
    }

    @Test
    void theLessonUnderTheMpiThatItNames() throws IOException {
        Path bin = Files.createDirectory(home.resolve("bin"));
        Files.createSymbolicLink(bin.resolve("mpicc"), Path.of("/usr/bin/mpicc.mpich"));
        Files.createSymbolicLink(bin.resolve("mpirun"), Path.of("/usr/bin/mpirun.mpich"));
        // Hydra looks for it beside the launcher.
        Files.createSymbolicLink(bin.resolve("hydra_pmi_proxy"), Path.of("/usr/bin/hydra_pmi_proxy"));
        List<Step> steps = steps("docs/first-lesson.md", "sh|console");

        assertThat(typed(steps, Command.of(shell(steps)).in(Project.ROOT).env("PATH", bin + ":" + Routes.PATH)))
                .contains("MPICH ABI", "findings     0 errors");
    }
}
