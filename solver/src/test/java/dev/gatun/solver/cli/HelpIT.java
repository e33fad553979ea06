package dev.gatun.solver.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.solver.Reference;
import dev.gatun.solver.Solver;
import dev.gatun.solver.base.text.Shell;
import dev.gatun.testing.Command;
import dev.gatun.testing.Outcome;
import dev.gatun.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HelpIT {
    @TempDir
    Path folder;

    private Outcome run(Object... args) {
        return Command.of(Solver.quick(args)).in(folder).run();
    }

    @Test
    void theFirstScreenHasEachCommandWithItsQuestionAndNamesTheProgramAsItWasStarted() {
        String java = Path.of(Project.JAVA).getParent() + ":/usr/bin:/bin";
        String help = Command.of("sh", "-c", "java -jar solver.jar --help")
                .in(Path.of(Solver.JAR).getParent())
                .env("PATH", java)
                .run()
                .expect(0)
                .out();

        assertThat(help.lines().limit(10))
                .anyMatch(line -> line.endsWith("java -jar solver.jar doctor -- srun -N2 ./app"));
        assertThat(Verb.listed())
                .allSatisfy(verb -> assertThat(help).contains(verb.question, "solver.jar " + verb.word()));
        assertThat(run("help").expect(0).out()).contains(Verb.WATCH.question);
    }

    @Test
    void helpOnACommandIsThatCommandsOwn() {
        assertThat(run("help", "watch").expect(0).out())
                .contains("--end-on-stall")
                .isEqualTo(run("watch", "--help").expect(0).out());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            docter -- srun ./app | there is no command or file 'docter'; did you mean doctor?
            Explain a.log        | did you mean explain?
            wacth                | did you mean watch?
            help atach           | there is no command 'atach'; did you mean attach?
            frobnicate           | --help lists the commands
            watch --stal 3 -- a  | did you mean --stall
            missing.in           | missing.in: no such file
            """)
    void aMistypedWordGetsASuggestion(String line, String message) {
        assertThat(run(List.of(line.split(" "))).expect(2).err()).contains(message);
    }

    @Test
    void aFileWhoseNameIsNearACommandsIsStillSolved() throws IOException {
        Files.copy(Path.of(Solver.EXAMPLE), folder.resolve("docter"));

        assertThat(run("docter", "--device", "cpu").expect(0).out()).contains(Reference.EXAMPLE.fingerprint());
    }

    private String onATerminal(String noColour) throws IOException {
        Files.writeString(
                folder.resolve("job.sh"), "#!/bin/bash\n#SBATCH -c 2\nexport OMP_NUM_THREADS=8\nsrun ./app\n");
        return Command.of(
                        "script", "-qec", "stty cols 60; " + Shell.line(Solver.quick("explain", "job.sh")), "/dev/null")
                .in(folder)
                .env("TERM", "xterm")
                .env("NO_COLOR", noColour)
                .run()
                .expect(0)
                .out();
    }

    @Test
    void aTerminalGetsColourAndLinesOfItsWidthButAFileGetsNeither() throws IOException {
        String coloured = onATerminal("");
        String plain = onATerminal("1");
        String inAFile = run("explain", "job.sh").expect(0).out();

        assertThat(coloured).contains("\033[");
        assertThat(coloured.replaceAll("\033\\[[0-9;]*m", "")).isEqualTo(plain);
        assertThat(plain.lines().filter(line -> !line.startsWith("  fix"))).allMatch(line -> line.length() <= 60);
        assertThat(inAFile.lines()).anyMatch(line -> line.startsWith("not examined") && line.length() > 60);
        assertThat(plain.split("\\s+")).containsExactly(inAFile.split("\\s+"));
        assertThat(plain.lines())
                .containsAll(
                        inAFile.lines().filter(line -> line.startsWith("  fix")).toList());
    }
}
