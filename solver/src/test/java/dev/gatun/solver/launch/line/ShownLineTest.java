package dev.gatun.solver.launch.line;

import static dev.gatun.solver.launch.Planted.MARK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.base.text.Shell;
import dev.gatun.solver.launch.Planted;
import dev.gatun.solver.rank.probe.Secrets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShownLineTest {
    private static Role role(String word) {
        return word.equals("./app") ? Role.MPI_PROGRAM : word.equals("./w.sh") ? Role.WRAPPER : Role.NONE;
    }

    private static String shellText(Planted plant) {
        String value = Shell.word(plant.value());
        return plant.any(List.of(
                "export " + plant.name() + "=" + value,
                plant.name() + "=" + value,
                "declare -x " + Shell.word(plant.assignment()),
                "export UCX_TLS=$(lookup " + value + ")",
                "list=(a " + value + ")",
                "curl -H " + value + " >log",
                "echo " + value + " | login",
                "login <<<" + value,
                "login <<EOF\n" + plant.value() + "\nEOF",
                "[[ $A == " + value + " ]]",
                "case $A in " + value + ") ;; esac",
                "for key in " + value + "; do :; done",
                "set -- " + value,
                "true # " + MARK));
    }

    private static List<String> line(Planted plant) {
        List<String> words = new ArrayList<>(plant.any(List.of(
                List.of("srun", "--export=ALL," + plant.assignment() + ",UCX_TLS=rc"),
                List.of("mpirun", "-x", plant.assignment(), "--mca", "mca_base_env_list", plant.assignment()),
                List.of("mpiexec", "-genv", plant.name(), plant.value(), "-env", plant.assignment()),
                List.of("env", plant.assignment(), "srun"))));
        words.addAll(plant.any(List.of(
                List.of("env", plant.assignment()),
                List.of("apptainer", "exec", "--env", plant.assignment(), "a.sif"),
                List.of("apptainer", "exec", "--env=A=b," + plant.assignment(), "docker://me:" + MARK + "@registry/a"),
                List.of("apptainer", "exec", "--docker-password", plant.value(), "a.sif"),
                List.of("./w.sh", "--key=" + MARK),
                List.<String>of())));
        List<String> program = new ArrayList<>(List.of("./app"));
        program.addAll(plant.arguments());
        words.addAll(plant.any(List.of(
                program,
                List.of(
                        "bash",
                        "-c",
                        shellText(plant) + "\n" + Shell.line(program) + "\n" + shellText(plant),
                        "-",
                        plant.value()))));
        return words;
    }

    @Property(seed = "25", tries = 3000, shrinking = ShrinkingMode.OFF)
    void noPlantedValueIsShown(@ForAll long seed) {
        Planted plant = new Planted(seed);
        List<String> words = line(plant);
        List<String> shown = new ArrayList<>();
        try {
            LaunchLine line = LineParser.parse(words, Optional.empty(), ShownLineTest::role);
            shown.add(ShownLine.of(line));
            shown.add(ShownLine.running(line.map(one -> one.replacing(List.of("ours")))));
            Secrets secrets = ShownLine.secrets(line, Map.of("ANY", "an" + MARK), _ -> Optional.empty());
            line.program().words().stream()
                    .filter(word -> line.program().offset().isEmpty())
                    .flatMap(String::lines)
                    .forEach(word -> shown.add(secrets.hide("error: cannot use '" + word + "' with an" + MARK)));
            String script = shellText(plant) + "\n" + shellText(plant) + "\nexec \"$@\"";
            LineCheck.require(
                    line.segments().getFirst(),
                    Map.of(),
                    false,
                    ShownLineTest::role,
                    name -> Optional.of(script).filter(_ -> name.equals("./w.sh")));
        } catch (Failure refusal) {
            shown.add(refusal.getMessage());
        }
        JobScript.read(new ScriptText("#!/bin/bash\nV=" + MARK + "\n" + plant.name() + "=" + Shell.word(plant.value())
                        + " " + Shell.line(words) + " $V"))
                .forEach(step -> shown.add(step.line().shown()));

        assertThat(shown).as("%s", words).hasSizeGreaterThan(1).noneMatch(text -> text.contains(MARK));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            srun -N2 ./app                                           | srun -N2 ./app
            srun --export=ALL,A=b,c,UCX_TLS=rc ./app in              | srun --export=ALL,A=...,UCX_TLS=rc ./app ...
            mpirun --mca btl self -genv A b -x C python3 -u a.py in  | mpirun --mca btl self -genv A ... -x C python3 -u a.py ...
            mpirun -n 1 ./app a : -n 2 python3 -c code               | mpirun -n 1 ./app ... : -n 2 python3 ...
            srun bash -c 'cd $D && A=b UCX_TLS=rc ./app in >log'     | srun bash -c 'cd $D && A=... UCX_TLS=rc ./app ... >log'
            """)
    void allElseIsAsItWasTyped(String typed, String shown) {
        List<String> words = ShellText.commands(typed).getFirst().run(Map.of());

        assertThat(ShownLine.of(LineParser.parse(words, Optional.empty(), ShownLineTest::role)))
                .isEqualTo(shown);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            job: line 9:  412 Segmentation fault      (core dumped) ./app -p x   | job: line 9:  412 Segmentation fault      (core dumped) ...
            CalledProcessError: Command '['./app', 'x']' died with <SIGSEGV>     | CalledProcessError: Command ... died with <SIGSEGV>
            2196 Segmentation fault      x ./app -k x                            | 2196 Segmentation fault      ...
            [1]+  Killed                  ./app x                                | [1]+  Killed                  ...
            ERROR: './app -k x' failed: Segmentation fault                       | ERROR: './app ...' failed: Segmentation fault
            srun: error: n1: task 0: Segmentation fault (core dumped)            | srun: error: n1: task 0: Segmentation fault (core dumped)
            Invalid header Bearer abc for password: x                            | Invalid header Bearer ... for password: ...
            curl -u bob:x host gave hf_QwErTyUiOpAsDfGhJk                        | curl -u ... host gave hf_...
            a.py: error: unrecognized arguments: --data x.csv                    | a.py: error: unrecognized arguments: --data...
            + ./app -p x                                                         | + ./app ...
            cannot reach postgres://me:x@db with DB='a b' and UCX_TLS=rc         | cannot reach postgres://...@db with DB=... and UCX_TLS=rc
            connect(fd=35, dest_addr=10.0.0.1:50719) failed: Connection refused  | connect(fd=35, dest_addr=10.0.0.1:50719) failed: Connection refused
            """)
    void aLogIsQuotedWithoutTheCommandsInIt(String logged, String quoted) {
        assertThat(Secrets.masked(logged)).isEqualTo(quoted);
    }
}
