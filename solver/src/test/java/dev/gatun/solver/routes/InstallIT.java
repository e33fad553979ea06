package dev.gatun.solver.routes;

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
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** scripts/install, from a copy of the checkout that is then deleted. */
@Tag(Routes.TAG)
class InstallIT {
    private static final String MODULES = "/usr/share/modules/init/bash";

    @TempDir
    static Path folder;

    private static Path prefix;

    @BeforeAll
    static void install() {
        prefix = folder.resolve("apps");
        Command.of("bash", "-ec", """
                        mkdir -p checkout/solver "$3/libexec/gatun/share/man"
                        cp -R "$1/scripts" checkout && cp -R "$1/solver/examples" checkout/solver && cp "$2" checkout
                        # An earlier version.
                        touch "$3"/libexec/gatun/{solver.jar,share/man/old.1} && mkdir -p "$3/share/man" && touch "$3"/share/man/{old,others}.1
                        (umask 077 && checkout/scripts/install --jar checkout/solver.jar "$3")
                        mpicc -g checkout/solver/examples/swap.c -o swap
                        rm -r checkout && chmod 777 .
                        """, "-", Project.ROOT.toString(), Solver.JAR, prefix.toString())
                .env("GATUN_TOOLS", Project.TOOLS.toString())
                .in(folder)
                .within(Duration.ofMinutes(10))
                .run()
                .expect(0);
    }

    private static String loading(String init) {
        return ". " + (init.equals(MODULES) ? init : Routes.tool(init)) + "; module use \"$0/share/modulefiles\"\n";
    }

    private static Outcome inShell(String shell, String commands) {
        return Command.of(shell, "-c", commands, prefix.toString())
                .in(folder)
                .within(Duration.ofSeconds(40))
                .run();
    }

    @Test
    void aUserWhoIsNotRootLoadsItAndDiagnosesAndSolvesOnTwoNodes() {
        Outcome outcome = Routes.onCluster(
                        folder,
                        List.of(
                                "setpriv",
                                "--reuid=nobody",
                                "--regid=nogroup",
                                "--clear-groups",
                                "env",
                                "-u",
                                "JAVA_HOME",
                                "PATH=/usr/bin:/bin",
                                "HOME=" + folder,
                                "bash",
                                "-c",
                                loading(MODULES) + """
                                        module load gatun
                                        gatun watch --stall 2s --end-on-stall -- srun -t2 -N2 --mpi=pmix ./swap
                                        srun -t2 -N2 --mpi=pmix gatun "$GATUN_ROOT/libexec/gatun/examples/jacobian.in" --report -
                                        """,
                                prefix.toString()))
                .run()
                .expect(0);

        assertThat(outcome.err()).contains("all 2 ranks wait in MPI_Send, called from swap (swap.c:7)");
        assertThat(Solver.report(outcome).facts())
                .extracting(rank -> rank.host())
                .containsExactly("node1", "node2");
        assertThat(Solver.result(Solver.report(outcome)).fingerprint()).isEqualTo(Reference.EXAMPLE.fingerprint());
    }

    @ParameterizedTest
    @ValueSource(strings = {MODULES, "lmod/lmod/lmod/init/bash"})
    void theModuleAddsTheCommandAndItsManualAndChangesNothingElse(String init) {
        Outcome outcome = inShell("bash", loading(init) + """
                        seen() { env | grep -Ev '^(_|LOADEDMODULES|MODULE|LMOD|PATH=|MANPATH=|GATUN_ROOT=)' | sort; type -P java mpirun; }
                        before=$(seen)
                        module load gatun
                        set -e
                        diff <(echo "$before") <(seen) >&2
                        gatun --help
                        MANWIDTH=200 man gatun-watch
                        module unload gatun
                        if type -P gatun; then exit 1; fi
                        """).expect(0);

        assertThat(outcome.out()).contains("  gatun attach 1234", "GATUN-WATCH(1)", "--end-on-stall");
    }

    @ParameterizedTest
    @ValueSource(strings = {MODULES, "lmod/lmod/lmod/init/bash"})
    void theModuleFileMayBeLinkedIntoASitesTree(String init) {
        assertThat(inShell("bash", loading(init) + """
                                site=$(mktemp -d -p "$PWD") && mkdir "$site/tools" && ln -s "$0"/share/modulefiles/gatun/* "$site/tools/g"
                                module use "$site" && module load tools/g && gatun --version
                                """).expect(0).out())
                .isEqualTo(Command.of(Solver.with("--version")).run().out());
    }

    @Test
    void bashCompletesCommandsOptionsAndFindings() {
        assertThat(inShell("bash", """
                                . "$0/share/bash-completion/completions/gatun"
                                for COMP_LINE in 'gatun wa' 'gatun watch --end' 'gatun explain --finding shm-s'; do
                                  read -ra COMP_WORDS <<<"$COMP_LINE"
                                  COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                                  _complete_gatun; echo "${COMPREPLY[@]}"
                                done
                                """).out().lines()).containsExactly("watch", "--end-on-stall", "shm-small");
    }

    @Test
    void soDoesZshFromItsFirstTab() {
        assertThat(inShell("zsh", """
                                zmodload zsh/zpty
                                zpty shell zsh -f
                                zpty -w shell "fpath+=(${(q)0}/share/zsh/site-functions); autoload compinit; compinit -uD; gatun() { print -r got=\\$*=end }"
                                zpty -w shell $'gatun wa\\t--end\\t--program sw\\t'
                                zpty -r shell line '*got=w*=end*'
                                print -r $line
                                """).expect(0).out()).contains("got=watch --end-on-stall --program swap=end");
    }

    @Test
    void anEarlierVersionsFilesGoAndOthersStay() {
        assertThat(prefix.resolve("share/man/old.1")).doesNotExist();
        assertThat(prefix.resolve("share/man/others.1")).exists();
        assertThat(prefix.resolve("libexec").toFile().list()).containsExactly("gatun");
    }

    @ParameterizedTest
    @ValueSource(strings = {"bin/gatun", "libexec/gatun/notes"})
    void whatIsNotGatunsIsNotReplaced(String name, @TempDir Path other) throws IOException {
        Path file = other.resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, "mine");

        assertThat(Command.of(Routes.script("install"), other.toString())
                        .run()
                        .expect(1)
                        .err())
                .contains("is there already");
        assertThat(file).hasContent("mine");
    }
}
