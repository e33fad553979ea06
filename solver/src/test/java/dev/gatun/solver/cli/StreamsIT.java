package dev.gatun.solver.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.solver.Python;
import dev.gatun.solver.Reference;
import dev.gatun.solver.Solver;
import dev.gatun.solver.base.files.AtomicFile;
import dev.gatun.solver.base.host.SystemFiles;
import dev.gatun.testing.Command;
import dev.gatun.testing.Outcome;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Outputs that are not a fresh regular file, or not this job's alone. */
class StreamsIT {
    @TempDir
    Path folder;

    /** The script starts the example by "$@". */
    private Outcome shell(String script) {
        List<String> words = new ArrayList<>(List.of("bash", "-c", script, "bash"));
        words.addAll(Solver.quick(Solver.EXAMPLE));
        return Command.of(words).in(folder).run();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "echo before >log; \"$@\" --report /dev/stdout >>log; echo after >>log",
                "{ echo before; \"$@\" --report /dev/fd/1; echo after; } >log",
                "ln -s /dev/stderr link; { echo before; \"$@\" --report link; echo after; } >log 2>&1",
                "echo before >log; \"$@\" --report /proc/self/fd/7 7>>log; echo after >>log",
                "echo before >log; \"$@\" --report log >>log; echo after >>log",
                "mkfifo pipe; { echo before; timeout 60 cat pipe; echo after; } >log & \"$@\" --report pipe; wait"
            })
    void aStreamIsAppendedTo(String script) {
        shell("set -e; " + script).expect(0);
        assertThat(folder.resolve("log"))
                .content()
                .startsWith("before\n")
                .contains("\"schema\": 1")
                .endsWith("}\nafter\n");
    }

    @ParameterizedTest
    @CsvSource({
        "--output a.npy, needs a regular file",
        "--animation a.gif, needs a regular file",
        "--report /dev/fd/7, not open for writing"
    })
    void whatAStreamCannotTakeIsRefused(String option, String cause) {
        Outcome outcome =
                shell("ln -s /dev/stdout a.npy; ln -s /dev/stdout a.gif; echo before | tee input >log; \"$@\" " + option
                        + " >>log 7<input");
        assertThat(outcome.expect(2).err()).contains(cause);
        assertThat(folder.resolve("log")).hasContent("before");
        assertThat(folder.resolve("input")).hasContent("before");
    }

    @ParameterizedTest
    @CsvSource({">/dev/full, No space left", ">&7, Broken pipe"})
    void aResultThatCannotBePrintedIsAFailureAndTheReportIsStillWritten(String redirection, String cause) {
        Outcome outcome = shell("exec 7> >(true); wait $!; \"$@\" --report run.json " + redirection);
        assertThat(outcome.expect(1).err()).containsOnlyOnce("cannot write to standard output: " + cause);
        assertThat(folder.resolve("run.json")).content().contains(Reference.EXAMPLE.fingerprint());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cd $m; \"$@\" --checkpoint ck",
                "\"$@\" --checkpoint $m/ck",
                "ln -s $m link; \"$@\" --output link/a.npy"
            })
    void aFolderThatTheLocaleCannotSpellIsRefused(String script) {
        String enter = "m=$'m\\xc3\\xbcller'; trap 'rm -rf \"$OLDPWD\"/*' EXIT; OLDPWD=$PWD; mkdir $m; ";
        Outcome outcome = shell(
                enter + "(export LC_ALL=C; " + script + "); code=$?; find . -mindepth 1 ! -type l | wc -l; exit $code");
        assertThat(outcome.expect(2).err()).contains("the locale (LC_ALL=C, ", "export LC_ALL=C.UTF-8");
        assertThat(outcome.out()).isEqualTo("1\n");
        shell(enter + "(export LC_ALL=C.UTF-8; " + script + ") && test -n \"$(ls $m)\"")
                .expect(0);
    }

    @Test
    void aFileThatIsReplacedKeepsItsMode() {
        assertThat(shell("""
                touch a.npy a.png a.gif a.json; chmod 600 a.npy a.gif; chmod 664 a.png; chmod 640 a.json
                "$@" --output a.npy --output a.png --animation a.gif --report a.json >&2 && stat -c %a a.npy a.gif a.png a.json
                """).expect(0).out().lines()).containsExactly("600", "600", "664", "640");
    }

    private Command animating(String checkpoints, String steps) {
        return Command.of(Solver.scalar(
                        "solve",
                        Solver.EXAMPLE,
                        "--animation",
                        "a.gif",
                        "--steps",
                        steps,
                        "--print-interval",
                        "1e12",
                        "--checkpoint",
                        checkpoints,
                        "--resume"))
                .in(folder);
    }

    private List<String> drafts() {
        return SystemFiles.children(folder).stream().filter(AtomicFile::isDraft).toList();
    }

    /** One that stays: the test of whether a file can be written makes a draft too, for a moment. */
    private void awaitADraftOtherThan(List<String> old) throws InterruptedException {
        List<String> before = List.of();
        for (int look = 0;
                old.containsAll(drafts().stream().filter(before::contains).toList());
                look++) {
            assertThat(look).isLessThan(300);
            before = drafts();
            Thread.sleep(200);
        }
    }

    @Test
    void twoJobsMayShareAnAnimationAndEachClearsOnlyItsOwnDrafts() throws InterruptedException {
        try (Command.Running _ = animating("first", "1e15").start()) {
            awaitADraftOtherThan(List.of());
        }
        List<String> left = drafts();
        try (Command.Running slow = animating("first", "1e15").start()) {
            awaitADraftOtherThan(left);
            assertThat(left).isNotEmpty().doesNotContainAnyElementsOf(drafts());
            animating("second", "10").run().expect(0);
            Command.signal(slow.process(), "USR1");
            slow.await().expect(5);
        }
        assertThat(Python.run(folder, "from PIL import Image; print(Image.open('a.gif').n_frames)"))
                .isEqualTo("1");
        assertThat(drafts()).isEmpty();
    }
}
