package dev.gatun.solver.launch.log;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gatun.solver.base.text.Terminal;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.FirstError;
import dev.gatun.solver.diagnosis.evidence.KnownIssue;
import dev.gatun.solver.diagnosis.evidence.Severity;
import dev.gatun.solver.diagnosis.evidence.Speaker;
import dev.gatun.solver.diagnosis.faults.Diagnosis;
import dev.gatun.solver.diagnosis.faults.Faults;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.layer.Errno;
import dev.gatun.solver.diagnosis.layer.ErrorGrammar;
import dev.gatun.solver.diagnosis.report.Finding;
import dev.gatun.solver.diagnosis.report.FindingRows;
import dev.gatun.solver.diagnosis.report.PlainText;
import dev.gatun.solver.diagnosis.report.Verdict;
import dev.gatun.testing.Project;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Logs as explain reads them: by the errors' grammar and the known issues too. */
class ExplainTest {
    private static final List<IndexedIssue> ISSUES = KnownIssues.load();
    private static final Path LOGS = Project.ROOT.resolve("solver/src/test/resources/logs");
    private static final String MISSING =
            "./a.out: error while loading shared libraries: libmpi.so.40: cannot open shared object file: No such file or directory";

    @TempDir
    Path folder;

    private static Evidence read(Path path, List<IndexedIssue> issues) {
        JobFiles files = new JobFiles(() -> issues, _ -> {}, (_, _) -> {});
        files.read(List.of(path));
        return files.log().map(Evidence.NONE::with).orElse(Evidence.NONE);
    }

    private Evidence read(String text, List<IndexedIssue> issues) throws IOException {
        return read(Files.writeString(folder.resolve("job.out"), text.replace('~', '\n')), issues);
    }

    private static List<Found> errors(Evidence job) {
        return new Diagnosis(job)
                .found().stream().filter(found -> found.severity() == ERROR).toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            nccl-two-ranks-on-one-gpu   | Duplicate GPU detected    | same GPU
            nccl-interface-missing      | no socket interface found | NCCL_SOCKET_IFNAME
            nccl-roce-peer-unreachable  | Got completion with error | GID
            torch-asks-for-too-much     | CUDA out of memory        | one allocation of 1.1 TB
            cray-gpu-binding-breaks-ipc | cuIpcOpenMemHandle        | gpu-isolated
            ucx-built-without-threads   | MPI_THREAD_MULTIPLE       | thread
            rank-killed                 | Killed                    | job-killed
            """)
    void realLogsGetTheirFirstErrorAndOneCause(String name, String first, String cause) {
        Evidence job = read(LOGS.resolve(name + ".log"), ISSUES);

        assertThat(job.firstError().orElseThrow().text()).contains(first);
        assertThat(errors(job))
                .singleElement()
                .satisfies(found -> assertThat(found.fault().id() + found.evidence() + found.fix())
                        .contains(cause));
    }

    @Test
    void aHealthyLogGetsNothing() {
        assertThat(new Diagnosis(read(LOGS.resolve("nccl-healthy.log"), ISSUES)).found())
                .noneMatch(Found::counts);
    }

    /** None of these has a text that any fault or known issue has. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            srun: error: n2: task 3: Exited with exit code 1~3: [17.5] [n2:88 :0] zap.c:12 UCX  ERROR frob(7) went wrong | UCX | frob(7) | 3 | n2
            [rank0]: RuntimeError: [gloo/pair.cc:534] Connection closed by peer~[rank1]: RuntimeError: CUDA error: a new kind | CUDA | a new kind | 1 |
            n4:9:9 [0] net.cc:1 NCCL WARN frobbing failed~n4:9:9 [0] NCCL INFO a.cc:3 -> 2~RuntimeError: NCCL error 2 | NCCL | frobbing | | n4
            Abort(15) on node 7 (rank 7 in comm 0): Fatal error in PMPI_Wait: Other MPI error, error stack:~PMPI_Wait(20)...: x~frob(9)....: no frobs left | MPICH | no frobs left | 7 |
            step 9~ERROR: mesh is tangled~step 9~srun: error: n1: tasks 0-3: Exited with exit code 1 | PROGRAM | mesh is tangled | |
            step 9~the grid must be square~srun: error: n1: tasks 0-3: Exited with exit code 1 | PROGRAM | must be square | |
            [W socket.cpp:4] [c10d] failed to frob (errno: 9)~[E socket.cpp:7] [c10d] gave up | PYTORCH | failed to frob | |
            [W socket.cpp:4] [c10d] failed to frob (errno: 9)~ValueError: no such layer | PYTHON | no such layer | |
            terminate called after throwing an instance of 'E'~  what():~a.cc:9~cudaErrorFrob: no frobs | CUDA | no frobs | |
            /usr/bin/python3: No module named frob | PYTHON | frob | |
            2026-01-05T10:00:00Z FATAL:   the frob is missing | CONTAINER | frob is missing | |
            /var/spool/job/slurm_script: line 9: frob: unbound variable | SHELL | frob | |
            job.sh: line 3: cannot frob: Stale file handle~done | SHELL | cannot frob | |
            cp: error writing 'a': Input/output error~done | PROGRAM | error writing | |
            Error executing process > 'frob'~~Caused by:~  no frobs left | PROGRAM | no frobs left | |
            7: frob :: rank 7 : ERROR: a.F90: 9~7: Image    PC     Routine     Line     Source | PROGRAM | a.F90 | 7 |
            srun: fatal: no frob~a~b~c~d~*** The MPI_Type_f2c() function was called after MPI_FINALIZE was invoked. | SLURM | no frob | |
            no frobs at a.pl line 3.~srun: error: n1: task 0: Exited with exit code 2 | PROGRAM | no frobs | |
            hook: python: undefined symbol: frob~srun: error: n1: task 0: Exited with exit code 2 | LINKER | frob | |
            [17.5] [n2:88 :0] zap.c:12  UCC  ERROR frob(7) went wrong | UCX | frob(7) | | n2
            Frob Lib ERROR: parameter 5 was wrong | PROGRAM | parameter 5 | |
            Frob Error: more frobs than cores | PROGRAM | more frobs | |
            FROB-DIAG: Error detected in Frob:~major: frobs | PROGRAM | Error detected | |
            a.cpp:27: exiting because of an input error: no frobs | PROGRAM | no frobs | |
            the frob is missing~job.sh: line 3: 77 Aborted ./a | PROGRAM | frob is missing | |
            step 9~No such file or directory: 'frob' | PROGRAM | frob | |
            frob_run error: no such option~bye | PROGRAM | no such option | |
            sbatch.bin: error: no frobs | SLURM | no frobs | |
            FrobException('no frobs') | PYTHON | no frobs | |
            [0]PETSC ERROR: No support for this~[1]PETSC ERROR: No support for this~[0]PETSC ERROR: no frobs left~[0]PETSC ERROR: See the FAQ | PROGRAM | no frobs left | |
            The frob starter failed to start the daemons on~the nodes | PROGRAM | frob starter | |
            76c25d:4:4 [0] shm.h:28 NCCL WARN frobbing failed | NCCL | frobbing | | 76c25d
            FATAL: container creation failed: no frobs | CONTAINER | no frobs | |
            0: Other MPI error, error stack:~frob(9)....: no frobs left | MPICH | no frobs left | 0 |
            NetCDF: Frob has no name~srun: error: n1: task 0: Exited with exit code 2 | PROGRAM | Frob has no name | |
            gpu 0 has insufficient memory for the frobs | PROGRAM | the frobs | |
            ABORT: too many frobs | PROGRAM | too many frobs | |
            cannot frob~Aborted (core dumped) | PROGRAM | cannot frob | |
            FrobException:~no frobs left | PYTHON | no frobs left | |
            *** FATAL ERROR in Frob::Frob~no frobs left | PROGRAM | no frobs left | |
            step 9~Could not open the frob | PROGRAM | the frob | |
            ERROR: no frobs~Stacktrace:~1~2~3~4~5~6~7~8~9~10~11~12 | PROGRAM | no frobs | |
            ERROR: too few frobs~1~2~3~4~5~6~7~8~9~10~11~ERROR: see above | PROGRAM | too few frobs | |
            """)
    void anUnknownErrorIsQuotedWithWhoseItIs(String log, Speaker speaker, String words, Integer rank, String host)
            throws IOException {
        Evidence job = read(log, List.of());

        FirstError first = job.firstError().orElseThrow();
        assertThat(first.text()).contains(words);
        assertThat(List.of(first.speaker(), first.rank(), first.host()))
                .containsExactly(speaker, Optional.ofNullable(rank), Optional.ofNullable(host));
        assertThat(errors(job))
                .singleElement()
                .matches(found -> found.sighting().orElseThrow().line().contains(words));
    }

    @Test
    void aLogOfEchoesAloneStillLeadsWithItsFirst() throws IOException {
        String echo = "application called MPI_Abort(MPI_COMM_WORLD, -1) - process 0";

        assertThat(new Diagnosis(read(echo, List.of())).verdict(Set.of()).summary())
                .hasValue("The first sign of failure is: " + echo);
    }

    @Test
    void aKnownTextIsFoundAcrossALongPath() throws IOException {
        assertThat(errors(
                        read("FATAL:   while building SIF " + "a/".repeat(300) + ": no space left on device", ISSUES)))
                .singleElement()
                .matches(found -> found.evidence().contains("is full"));
    }

    @ParameterizedTest
    @CsvSource({"frob(7), false", "in.dat, true", "open(/a/b), true"})
    void onlyAMessageThatNamesAFileHasAMissingPath(String what, boolean names) {
        assertThat(Errno.meaningIn("error: " + what + ": No such file or directory")
                        .isPresent())
                .isEqualTo(names);
    }

    @ParameterizedTest
    @CsvSource({"ucp_ep_create(proc=5), false", "write(a.dat), true"})
    void aNetworksInputOutputErrorIsNotTheFileSystems(String call, boolean disk) {
        assertThat(Errno.meaningIn(call + " failed: Input/output error").isPresent())
                .isEqualTo(disk);
    }

    @Test
    void anAbortAfterTheProgramsOwnErrorIsNoCrash() throws IOException {
        String abort = "[n0:7] *** Process received signal ***~[n0:7] Signal: Aborted (6)";

        assertThat(errors(read("frob ERROR: no frobs~" + abort, List.of())))
                .singleElement()
                .matches(found -> found.evidence().endsWith("aborted, after: frob ERROR: no frobs"));
        assertThat(errors(read("step 9~" + abort, List.of())))
                .singleElement()
                .matches(found -> found.evidence().contains("died of SIGABRT"));
    }

    @Test
    void aBoxIsReadHoweverItIsWrappedOrLabelled() throws IOException {
        String edge = "0: " + "-".repeat(74) + "  ~";

        assertThat(errors(read(
                        edge + "0: There are not enough~0: slots available in the~0: system to satisfy the 9 slots~"
                                + edge,
                        List.of())))
                .extracting(found -> found.fault().id())
                .containsExactly("too-few-slots");
        assertThat(read(edge + "0: Open MPI was unable~0: to frob.~" + edge, List.of())
                        .firstError()
                        .orElseThrow()
                        .text())
                .isEqualTo("Open MPI was unable to frob.");
    }

    @Test
    void aRankThatSlurmKillsAfterAnothersAbortWasNotKilledFromOutside() throws IOException {
        String ends = "srun: error: n2: task 1: Killed~srun: error: n1: task 0: Exited with exit code 16";

        assertThat(errors(read("srun: Job step aborted: Waiting up to 32 seconds~" + ends, ISSUES)))
                .extracting(found -> found.fault().id())
                .containsExactly("job-failed");
        assertThat(errors(read(ends, ISSUES)))
                .extracting(found -> found.fault().id())
                .containsExactly("job-killed");
    }

    /** A folder's files are all read as logs, and a script by itself only if it may have an error. */
    @Test
    void aJobThatPrintsItsScriptFirstLosesNoError() throws IOException {
        Path file = folder.resolve("job.out");
        int errors = 0;
        for (IndexedIssue issue : ISSUES) {
            Files.writeString(
                    file, "#!/bin/bash\nsrun ./app\n" + issue.whole().example().orElse(""));
            var first = read(folder, List.of()).firstError();
            assertThat(read(file, List.of()).firstError()).as(issue.id()).isEqualTo(first);
            errors += first.isPresent() ? 1 : 0;
        }
        assertThat(errors).isGreaterThan(200);
    }

    /** A pattern is compiled at its first use, which could otherwise be on a user's log. */
    @Test
    void everyFormsPatternIsSound() {
        assertThat(ErrorGrammar.FORMS)
                .isNotEmpty()
                .allSatisfy(form -> assertThatCode(() -> form.fits("")).doesNotThrowAnyException());
    }

    @Test
    void aLogWithNoKnownErrorIsNotCalledSound() throws IOException {
        JobFiles files = new JobFiles(() -> ISSUES, _ -> {}, (_, _) -> {});
        files.read(List.of(
                Files.writeString(folder.resolve("job.out"), "step 1\n\033[1mnelt>lelt, API_TOKEN=hunter22\n---\n")));

        assertThat(files.openQuestion())
                .contains("job.out ends with: nelt>lelt")
                .doesNotContain("hunter22");
    }

    private List<Finding> withReports(String log, Finding... printed) throws IOException {
        JobFiles files = new JobFiles(() -> ISSUES, _ -> {}, (_, _) -> {});
        String rows = new PlainText(Stream.of(printed)
                        .flatMap(one -> FindingRows.of(one).stream())
                        .toList())
                .on(Terminal.NONE);
        files.read(List.of(Files.writeString(folder.resolve("job.out"), log + "\n" + rows)));
        Verdict ofLog = new Diagnosis(Evidence.NONE.with(files.log().orElseThrow())).verdict(Set.of());
        return files.earlier.addedTo(ofLog, Set.of(), files::placeOf).findings();
    }

    @Test
    void whatWatchPrintedIntoALogTakesThePlaceOfTheLogsOwnGuess() throws IOException {
        Finding crash = Finding.of("rank-crashed", ERROR, "rank 1 died in fill (heat.c:7)", "# look at heat.c:7");

        assertThat(withReports("[n0:7] Signal: Segmentation fault (11)", crash))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.evidence()).endsWith(crash.evidence());
                    assertThat(finding.fix()).isEqualTo(crash.fix());
                    assertThat(finding.quote().orElseThrow()).endsWith("job.out:2: error rank-crashed");
                });
    }

    @Test
    void aStallThatWatchReportedCountsUnlessTheJobWentOn() throws IOException {
        Finding stall = Finding.of("job-stalled", ERROR, "no rank made progress", "# look at a.c:9");

        assertThat(withReports("step 1", stall, stall)).extracting(Finding::id).containsExactly("job-stalled");
        assertThat(withReports("step 1", stall, Finding.of("job-stalled", Severity.NOTE, "it went on", "# nothing")))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"openmpi5-bad-qualifier, launch-refused", "hydra-launcher-missing, daemon-unreachable"})
    void aLaunchersOwnRefusalIsNotThePrograms(String name, String id) {
        assertThat(errors(read(LOGS.resolve(name + ".log"), ISSUES)))
                .extracting(found -> found.fault().id())
                .containsExactly(id);
    }

    @ParameterizedTest
    @CsvSource({"The frob has a malformed value., true", "The frob has a malformed value. It will be ignored., false"})
    void aBoxThatComplainsIsAnErrorUnlessTheJobGoesOn(String text, boolean isError) throws IOException {
        String edge = "-".repeat(74);

        assertThat(read(edge + "~" + text + "~" + edge, List.of()).firstError().isPresent())
                .isEqualTo(isError);
    }

    @Test
    void theFootOfALongErrorStackGivesTheCause() throws IOException {
        String log = "Fatal error in PMPI_Gather: Invalid count, error stack:" + "~MPIR_Gather(7)...: ".repeat(6)
                + "~MPIC_Send(3)...: Negative count, value is -2147483648";

        assertThat(errors(read(log, ISSUES)))
                .singleElement()
                .matches(found -> found.fix().comment().contains("mpich-negative-count"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"peer-speaks-inside-backtrace", "peer-cannot-connect-before-crash"})
    void aPeersWordsHideNeitherACrashNorItsBacktrace(String name) {
        Evidence job = read(LOGS.resolve(name + ".log"), ISSUES);

        assertThat(errors(job)).extracting(found -> found.fault().id()).containsExactly("rank-crashed");
        assertThat(job.log().orElseThrow().lastWords().frames()).hasSize(6);
    }

    @Test
    void aProgramsOwnLineOfDashesStartsNoBox() throws IOException {
        assertThat(errors(read("-".repeat(73) + "~these cannot be compared" + "~step".repeat(50), ISSUES)))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "L2 error: 3.1e-04~ERROR  : 1e-9~Relative Error: 0.5%~done",
                "Exception ignored in: <f>~Traceback (most recent call last):~AttributeError: x~done",
                "could not find a restart file~done",
                "Could not find a restart file~step 1",
                "ERROR: pip has conflicts~Successfully installed a",
                "Error on total charge = 0.012",
                "Final Error: 1.5e-9",
                "slurmstepd: error: Exceeded job memory limit at some point.",
                "test_oom[CUDA out of memory] PASSED",
                "+ echo 'ERROR: no input'~0 errors, 0 tests failed",
                "#!/bin/bash~#SBATCH -N1~# it once said Segmentation fault~srun ./a || echo 'Too many open files' >&2"
            })
    void whatOnlyLooksLikeAnErrorIsNone(String log) throws IOException {
        assertThat(errors(read(log, ISSUES))).isEmpty();
    }

    @Test
    void aProgramsOwnUsageErrorIsNotTheLaunchers() throws IOException {
        assertThat(errors(read("train.py: error: unrecognized arguments: --x", ISSUES)))
                .extracting(found -> found.fault().id())
                .containsExactly("job-failed");
    }

    @Test
    void aLaterErrorYieldsToTheFirst() throws IOException {
        assertThat(errors(
                        read(MISSING + "~PMIX ERROR: UNREACHABLE in file a.c~socket: Too many open files", List.of())))
                .extracting(found -> found.fault().id())
                .containsExactly("program-unloadable");
    }

    @Test
    void theFormOfALogChangesNothing() throws IOException {
        Path ranks = Files.createDirectories(folder.resolve("ranks/deep"));
        Files.writeString(ranks.resolveSibling("0.out"), "RuntimeError: Connection reset by peer\n");
        Files.writeString(ranks.resolveSibling("cut.gz"), "x");
        Files.write(ranks.resolveSibling("core"), new byte[] {0x7f, 'E', 0, 0});
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(ranks.resolve("1.err.gz")))) {
            out.write(MISSING.getBytes(UTF_8));
        }

        for (Evidence job : List.of(
                read(ranks.getParent(), ISSUES),
                read("#!/bin/bash~#SBATCH -N2~cat $0~srun ./a.out~" + MISSING, ISSUES),
                read(MISSING.replace("error", "\033[01;31m\033[Kerror\033[m\033[K"), ISSUES),
                read(".".repeat(65_520) + MISSING, ISSUES))) {
            assertThat(errors(job))
                    .singleElement()
                    .matches(found -> found.sighting().orElseThrow().line().contains("libmpi.so.40"));
        }
    }

    /** Each example is a line from the issue's source, and no other issue or fault may take it away. */
    @Test
    void everyKnownIssueIsNamedInItsExample() throws IOException {
        assertThat(ISSUES.stream().map(IndexedIssue::id))
                .hasSizeGreaterThan(200)
                .doesNotContainAnyElementsOf(Faults.ids());
        assertThat(ISSUES.stream().map(issue -> issue.whole().source())).allMatch(source -> source.startsWith("http"));
        assertThat(ISSUES.stream()
                        .filter(issue -> !isNamedInItsExample(issue.whole()))
                        .map(IndexedIssue::id))
                .isEmpty();
    }

    @Test
    void theJarHasEveryIssueAsItsSourceDoesAndNoneHidesAnother() throws IOException {
        assertThat(ISSUES.stream().map(IndexedIssue::whole).toList())
                .isEqualTo(ShippedIssues.ofSources(Project.ROOT.resolve("solver/src/main/known-issues")));
    }

    private static boolean isNamedInItsExample(KnownIssue issue) {
        LogReader log = new LogReader(text -> text, ISSUES);
        issue.example().orElseThrow().lines().forEach(line -> log.read(line, log.lines() + 1));
        return log.log().sightings().stream()
                .anyMatch(sighting -> sighting.symptom().fix().comment().endsWith(" " + issue.id() + ")"));
    }

    @Test
    void aSitesIssueIsFilledInFromTheLineAndABadFileIsNamed() throws IOException {
        String text = """
                {"issues": [{"id": "ours", "layer": "site", "texts": ["licence for * has run out"], "cause": "no seat of {1} is free", "advice": "wait",
                 "set": {"SEATS": "1 $(x)"}, "versions": "any", "source": "our wiki"}]}""";
        List<IndexedIssue> issues = KnownIssues.withShipped(KnownIssues.own(List.of(Files.writeString(
                folder.resolve("site.json"),
                "\uFEFF" + text.replace("has run", "has\u00A0run").replace("\n", "\r\n")))));

        assertThat(new Diagnosis(read("the licence for $0 has run out", issues))
                        .verdict(Set.of())
                        .findings())
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.evidence()).isEqualTo("no seat of $0 is free");
                    assertThat(finding.fix()).isEqualTo("export SEATS='1 $(x)'  # wait (gatun explain --finding ours)");
                });
        assertThat(FindingPage.of("ours", issues).on(Terminal.NONE)).contains("our wiki");
        Path bad = Files.writeString(folder.resolve("bad.json"), text.replace("licence for *", "l*"));
        assertThatThrownBy(() -> KnownIssues.own(List.of(bad)))
                .hasMessageContainingAll("bad.json", "ours", "four characters");
    }

    @Test
    void everyFindingHasAPage() {
        assertThat(Faults.ids())
                .allSatisfy(id -> assertThat(FindingPage.of(id, ISSUES).on(Terminal.NONE))
                        .hasSizeGreaterThan(id.length() + 30)
                        .doesNotContain("]("));
        assertThatThrownBy(() -> FindingPage.of("gpu-iso", ISSUES)).hasMessageContaining("there are gpu-isolated");
    }
}
