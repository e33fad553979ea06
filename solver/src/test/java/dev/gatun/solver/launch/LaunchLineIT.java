package dev.gatun.solver.launch;

import static dev.gatun.solver.Solver.problems;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.solver.Solver;
import dev.gatun.solver.base.host.SystemFiles;
import dev.gatun.solver.base.text.Json;
import dev.gatun.solver.base.text.Shell;
import dev.gatun.solver.diagnosis.faults.Faults;
import dev.gatun.solver.diagnosis.report.Finding;
import dev.gatun.solver.diagnosis.report.Report;
import dev.gatun.solver.rank.job.ReportFile;
import dev.gatun.testing.Command;
import dev.gatun.testing.MpiStack;
import dev.gatun.testing.Outcome;
import dev.gatun.testing.Project;
import dev.gatun.ucx.Locality;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** doctor, watch and explain on one node. FaultsIT has them on a cluster. */
class LaunchLineIT {
    private static final MpiStack STACK = MpiStack.OPEN_MPI_5;

    @TempDir
    static Path programs;

    @TempDir
    Path folder;

    @BeforeAll
    static void compile() {
        Command.of(
                        "gcc",
                        "-I" + STACK.headers(),
                        Project.ROOT + "/solver/src/test/faults/ring.c",
                        STACK.library().toString(),
                        "-Wl,--allow-shlib-undefined,-rpath," + STACK.library().getParent(),
                        "-o",
                        ring())
                .run()
                .expect(0);
    }

    private static String ring() {
        return programs + "/ring";
    }

    private static List<String> mpirun(String... words) {
        return Stream.concat(Stream.of(STACK.launcher().toString(), "-n", "2"), Stream.of(words))
                .toList();
    }

    private Command gatun(Object... words) {
        return Command.of(Solver.quick(words)).in(folder).unset("UCX_NET_DEVICES");
    }

    private String script(String name, String text) throws IOException {
        Path file = Files.writeString(folder.resolve(name), "#!/bin/bash\n" + text + "\n");
        assertThat(file.toFile().setExecutable(true)).isTrue();
        return file.toString();
    }

    private static List<ProcessHandle> standIns() {
        return ProcessHandle.allProcesses()
                .filter(process -> process.info().commandLine().orElse("").contains("--program=" + ring()))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"JAVA_TOOL_OPTIONS, -XX:+UseG1GC -Xmn512m", "_JAVA_OPTIONS, -XX:+UseParallelGC -Xms512m"})
    void theUsersOwnOptionsForJavaAreNoFaultOfTheLine(String variable, String options) {
        Command.of(Solver.with("doctor", "--", mpirun(ring())))
                .in(folder)
                .unset("UCX_NET_DEVICES")
                .env(variable, options)
                .run()
                .expect(0);
    }

    @Test
    void aSettingThatAWrapperMakesIsFoundAndOverriddenWithoutRunningTheProgram() throws IOException {
        String wrapper = script("site.sh", "export OMPI_MCA_btl=self OMPI_MCA_pml=ob1\nexec \"$@\"");
        Outcome outcome = gatun(
                        "doctor",
                        "--verbose",
                        "--report",
                        "doctor.json",
                        "--",
                        mpirun(wrapper, ring(), "it's $(touch run)"))
                .run()
                .expect(3);
        assertThat(outcome.out() + outcome.err()).contains("running ").doesNotContain("ring: rank");
        Finding finding =
                ReportFile.readAny(folder.resolve("doctor.json")).findings().getFirst();
        assertThat(finding.id()).isEqualTo("no-transport");
        assertThat(finding.verified()).hasValue(true);
        assertThat(finding.fix()).contains(wrapper).endsWith(ring() + " ...");
        assertThat(Command.of("bash", "-c", finding.fix())
                        .in(folder)
                        .run()
                        .expect(0)
                        .out())
                .contains("ring: rank 1 of 2");
        assertThat(folder.resolve("run")).doesNotExist();
        assertThat(gatun("doctor", "--from", "doctor.json").run().expect(3).out())
                .isEqualTo(outcome.out());
    }

    @Test
    void aMissingLibraryIsFoundBesideTheLauncher() {
        MpiStack mpich = MpiStack.MPICH_5_STANDARD_ABI;
        Command.of(
                        "gcc",
                        "-DMPI_ABI",
                        "-I" + mpich.headers(),
                        Project.ROOT + "/solver/src/test/faults/ring.c",
                        mpich.library().toString(),
                        "-Wl,--allow-shlib-undefined",
                        "-o",
                        "bare")
                .in(folder)
                .run()
                .expect(0);
        List<String> line = List.of(mpich.launcher().toString(), "-n", "2", "./bare");
        Finding finding = Solver.report(gatun("doctor", "--report", "-", "--", line)
                        .env("UCX_NET_DEVICES", "lo")
                        .run()
                        .expect(3))
                .findings()
                .getFirst();
        assertThat(finding.id()).isEqualTo("program-unloadable");
        assertThat(finding.evidence()).contains("finds no libmpi_abi");
        assertThat(Command.of("bash", "-c", finding.fix() + "; " + Shell.line(line))
                        .in(folder)
                        .run()
                        .expect(0)
                        .out())
                .contains("ring: rank 1 of 2");
    }

    @Test
    void aScriptThatHoldsTheProgramIsReadAndNotRun() throws IOException {
        String script =
                script("run.sh", "touch run\nexport OMPI_MCA_btl=self OMPI_MCA_pml=ob1\nexec " + ring() + " \"$@\"");
        Report report =
                Solver.report(gatun("doctor", "--report", "-", "--", mpirun("env", "A_TOKEN=hunter2", script, "in.dat"))
                        .run()
                        .expect(3));
        assertThat(report.findings().getFirst().fix())
                .isEqualTo("# in " + script + ", change OMPI_MCA_btl=self to OMPI_MCA_btl=self,vader");
        assertThat(report.findings().getFirst().verified()).hasValue(false);
        assertThat(Json.write(report))
                .contains("read, not run", script + " ...")
                .doesNotContain("hunter2", "in.dat");
        assertThat(folder.resolve("run")).doesNotExist();
    }

    @Test
    void whatTheUserAllowsIsRunAndNoDaemonIsLeft() throws IOException {
        String starting = script("daemon.sh", "(sleep 60 >/dev/null 2>&1 & echo $! >>daemons)\nexec \"$@\"");
        gatun("doctor", "--program", ring(), "--", starting, mpirun(ring()))
                .run()
                .expect(0);
        assertThat(Files.readAllLines(folder.resolve("daemons")))
                .isNotEmpty()
                .allMatch(pid ->
                        SystemFiles.text(Path.of("/proc", pid, "cmdline")).isEmpty());
    }

    @Test
    void aRankThatStopsEndsInAFindingAndNoProcess() throws IOException {
        String wrapper = script(
                "stop.sh",
                "[[ $PMIX_RANK == 1 && $* != *--survey* && ! -e once ]] && touch once && kill -STOP $$\nexec \"$@\"");
        Report report = Solver.report(
                gatun("doctor", "--program", ring(), "--watchdog", "5", "--report", "-", "--", mpirun(wrapper, ring()))
                        .run()
                        .expect(3));
        // It stops only once, so whatever is tried next seems a cure.
        assertThat(report.findings()).singleElement().satisfies(finding -> {
            assertThat(finding.evidence()).contains("hangs in MPI_Init in one trial, and runs in another");
            assertThat(finding.verified()).hasValue(false);
        });
        assertThat(standIns()).isEmpty();
    }

    @Test
    void aFailureThatShowsACauseButDoesNotRepeatGetsNoCure() throws IOException {
        String wrapper = script("once.sh", """
                [[ $* != *--survey* ]] && mkdir once 2>/dev/null &&
                  { echo 'PMIX ERROR: NO-PERMISSIONS in file gds_ds12_lock_pthread.c' >&2; exit 1; }
                exec "$@"
                """);
        Report report =
                Solver.report(gatun("doctor", "--program", ring(), "--report", "-", "--", mpirun(wrapper, ring()))
                        .run()
                        .expect(3));

        assertThat(report.findings()).singleElement().satisfies(finding -> {
            assertThat(finding.evidence()).contains("in one trial, and runs in another");
            assertThat(finding.verified()).hasValue(false);
        });
    }

    @Test
    void aFixKeepsTheScriptThatHoldsTheProgramAndIsRunAfterTheLineHasFailedAgain() throws IOException {
        String script = script("run.sh", "date\n" + ring() + " --password=hunter2\ntouch run");
        Report report = Solver.report(gatun(
                        "doctor",
                        "--report",
                        "-",
                        "--",
                        mpirun(
                                "--mca",
                                "btl",
                                "self",
                                "--mca",
                                "pml",
                                "ob1",
                                "-x",
                                "DB=hunter2",
                                "bash",
                                script,
                                "hunter2"))
                .run()
                .expect(3));

        Finding finding = report.findings().getFirst();
        assertThat(finding.fix())
                .contains("--mca btl self,vader ", "-x DB=... ")
                .endsWith(" bash " + script + " ...");
        assertThat(finding.verified()).hasValue(true);
        assertThat(report.launch().orElseThrow().trials())
                .extracting(Report.Trial::change)
                .containsSequence(finding.fix(), "", finding.fix());
        assertThat(Json.write(report)).doesNotContain("hunter2");
        assertThat(folder.resolve("run")).doesNotExist();
    }

    @Test
    void aScriptWhoseSettingsCannotBeReadHasNoFixVerified() throws IOException {
        String script = script("run.sh", "if [ $PMIX_RANK ]; then export OMPI_MCA_btl=self; fi\n" + ring());
        Report report = Solver.report(
                gatun("doctor", "--report", "-", "--", mpirun("--mca", "btl", "self", "--mca", "pml", "ob1", script))
                        .run()
                        .expect(3));

        assertThat(report.findings().getFirst().verified()).hasValue(false);
        assertThat(report.launch().orElseThrow().remark().orElseThrow()).contains("what it does to OMPI_MCA_btl");
    }

    @Test
    void aWrapperThatIsAtFaultIsNamedAndNotDropped() throws IOException {
        String wrapper = script("bind.sh", "exec taskset -c 99999 \"$@\"");
        Report report = Solver.report(gatun("doctor", "--report", "-", "--", mpirun(wrapper, ring()))
                .run()
                .expect(3));

        assertThat(report.findings()).singleElement().satisfies(finding -> {
            assertThat(finding.evidence()).endsWith("runs without " + wrapper);
            assertThat(finding.fix()).startsWith("# look in ");
            assertThat(finding.verified()).hasValue(false);
        });
    }

    @Test
    void ofAProgramThatUsesNoMpiNothingIsClaimed() throws IOException {
        Outcome outcome = gatun("doctor", "--report", "r.json", "--junit", "j.xml", "--", mpirun("true"))
                .env("OMPI_MCA_btl", "self")
                .env("GATUN_LIBMPI", STACK.library().toString())
                .run()
                .expect(2);

        assertThat(outcome.out())
                .contains("true shows none that Gatun can stand in for")
                .doesNotContain("0 errors");
        assertThat(ReportFile.readAny(folder.resolve("r.json")).findings()).isEmpty();
        assertThat(Files.readString(folder.resolve("j.xml")))
                .contains("skipped=\"" + Faults.ids().size());
        assertThat(gatun("doctor", "--libmpi", STACK.library(), "--", mpirun("true"))
                        .run()
                        .expect(0)
                        .out())
                .contains("2 ranks on 1 node", "0 errors");
    }

    @Test
    void noLogThatAVariableOrAnOptionNamesIsWritten() throws IOException {
        Files.writeString(folder.resolve("ucx.conf"), "UCX_STATS_DEST=file:conf.log\nUCX_LOG_FILE=conf.log\n");
        String wrapper = script("log.sh", "export UCX_LOG_FILE=wrapper.log UCX_LOG_LEVEL=info\nexec \"$@\" added");
        List<String> logs = List.of("conf.log", "mca.log", "pid.log", "wrapper.log");
        for (String log : logs) {
            Files.writeString(folder.resolve(log), "last night");
        }

        gatun(
                        "doctor",
                        "--",
                        mpirun(
                                "--report-pid",
                                "pid.log",
                                "--mca",
                                "mpi_show_mca_params",
                                "all",
                                "--mca",
                                "mpi_show_mca_params_file",
                                "mca.log",
                                "--output-directory",
                                "out",
                                wrapper,
                                ring()))
                .env(MpiStack.OPEN_MPI_OVER_UCX)
                .env("UCX_NET_DEVICES", "lo")
                .env("OMPI_MCA_mca_base_verbose", "file:mca.log")
                .run()
                .expect(0);

        assertThat(SystemFiles.children(folder)).hasSize(logs.size() + 2);
        logs.forEach(log -> assertThat(folder.resolve(log)).hasContent("last night"));
    }

    @Test
    void aDoctorThatIsEndedEndsItsJob() throws IOException {
        String wrapper = script("wait.sh", "[[ $PMIX_RANK == 1 ]] && echo waiting >&2 && kill -STOP $$\nexec \"$@\"");
        try (Command.Running doctor = gatun("doctor", "--verbose", "--program", ring(), "--", mpirun(wrapper, ring()))
                .start()) {
            doctor.awaitError("| waiting").process().destroy();
            doctor.await().expect(143);
            assertThat(standIns()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            doctor -- no-such-launcher ./a | no such command
            doctor -- A=b srun ./a         | put env before
            doctor -- hostname             | found no launcher
            doctor --from a.json -- env a  | not both
            doctor --program a             | is not on the launch line
            watch                          | names no program
            explain --report a.log a.log   | would write over
            attach                         | give either a job's id or --pid
            attach 12x                     | is no job's id
            attach --pid 99999999          | there is no process
            explain missing.log            | no such file
            """)
    void badInputIsNamed(String words, String message) {
        assertThat(gatun(List.of(words.split(" ", -1))).run().expect(2).err())
                .contains(message)
                .doesNotContain("Exception");
    }

    @ParameterizedTest
    @ValueSource(strings = {"doctor", "watch"})
    void theReportDoesNotReplaceTheProgramsInput(String command) throws IOException {
        Path input = Files.writeString(folder.resolve("in.json"), "kept");
        Files.createSymbolicLink(folder.resolve("link.json"), input);

        assertThat(gatun(command, "--report", "link.json", "--", mpirun(ring(), "--case=in.json"))
                        .run()
                        .expect(2)
                        .err())
                .contains("link.json is a file of the launch line");
        assertThat(input).hasContent("kept");
    }

    @Test
    void watchPassesInputOutputAndExitCodeThrough() throws IOException {
        byte[] input = new byte[300_000];
        new Random(14).nextBytes(input);
        Files.write(folder.resolve("in"), input);
        String program = script("program.sh", "cat; echo \"$1\" >&2; exit 42");
        Outcome outcome = Command.of(Stream.concat(
                                Stream.of("bash", "-c", "\"$@\" <in >out", "bash"),
                                Solver.with("watch", "--", "env", program, "a 'b' $c").stream())
                        .toList())
                .in(folder)
                .run()
                .expect(42);
        assertThat(folder.resolve("out")).hasBinaryContent(input);
        assertThat(outcome.err()).startsWith("a 'b' $c\n");
        assertThat(SystemFiles.children(folder)).containsExactly("in", "out", "program.sh");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TERM", "USR1", "USR2", "HUP"})
    void watchPassesSignalsOn(String signal) throws IOException {
        String program =
                script("program.sh", "trap 'exit 7' " + signal + "; echo ready >&2; while :; do sleep 0.1; done");
        try (Command.Running watch = gatun("watch", "--", "env", program).start()) {
            Command.signal(watch.awaitError("ready").process(), signal);
            watch.await().expect(7);
        }
    }

    @Test
    void aSignalToAllOurProcessesReachesTheProgramOnce() throws IOException {
        String program = script(
                "program.sh", "trap 'echo caught' USR1; echo ready >&2; for _ in {1..15}; do sleep 0.1; done; exit 0");
        try (Command.Running watch = Command.of(
                        Stream.concat(Stream.of("setsid"), Solver.with("watch", "--", "env", program).stream())
                                .toList())
                .in(folder)
                .start()) {
            Command.of(
                            "bash",
                            "-c",
                            "kill -USR1 -" + watch.awaitError("ready").process().pid())
                    .run()
                    .expect(0);
            assertThat(watch.await().expect(0).out()).isEqualTo("caught\n");
        }
    }

    @Test
    void watchKeepsExportedFunctionsAndDoesNotWaitForTheBackground() throws IOException {
        String program = script("program.sh", "greet; sleep 100 & echo $! >background");
        Outcome outcome = gatun("watch", "--", "env", program)
                .env("BASH_FUNC_greet%%", "() { echo hello; }")
                .within(Duration.ofSeconds(60))
                .run();
        ProcessHandle.of(Long.parseLong(
                        Files.readString(folder.resolve("background")).strip()))
                .orElseThrow()
                .destroy();
        assertThat(outcome.expect(0).out()).isEqualTo("hello\n");
    }

    @Test
    void watchReportsTheLanesAndAddsNothingOfTheLibrariesLogs() {
        Outcome outcome = gatun("watch", "--report", "watch.json", "--", mpirun(ring()))
                .env(MpiStack.OPEN_MPI_OVER_UCX)
                .env("UCX_NET_DEVICES", "lo")
                .env("RING_SECONDS", "3")
                .run()
                .expect(0);
        Report report = ReportFile.read(folder.resolve("watch.json"));
        assertThat(Solver.lanes(report, Locality.INTRA_NODE)).contains("sysv/memory");
        assertThat(problems(report)).isEmpty();
        assertThat(outcome.out().lines()).containsExactlyInAnyOrder("ring: rank 0 of 2", "ring: rank 1 of 2");
        assertThat(outcome.err()).matches("(?s)(The|No one) [^\\n]*\\nprogram .*");
    }

    @Test
    void explainStreamsAGigabyteInLittleMemory() {
        Project.assumeSmall(false);
        String pipe =
                "{ yes 'step 1234 residual 1.0e-07, with a line about as long as those of a log' | head -c 1000000000;"
                        + " yes 'UCX  ERROR no active messages transport to node' | head -n 1000; } | \"$0\" -Xmx64m -jar \"$1\" explain -";
        assertThat(Command.of("bash", "-c", pipe, Project.JAVA, Solver.JAR)
                        .run()
                        .expect(3)
                        .out())
                .contains("no-transport", "(and 999 more like it)")
                .hasLineCount(8);
    }

    @Test
    void explainRunsNothingOfAScript() throws IOException {
        String job = script(
                "job.sh",
                "#SBATCH --gpus=2 -n 2\nexport A=$(touch run) B=`touch run` UCX_TLS='sm,$(touch run)'\nsrun ./app <(touch run)");
        Finding finding = Solver.report(
                        gatun("explain", "--report", "-", job).run().expect(3))
                .findings()
                .getFirst();
        assertThat(finding.id()).isEqualTo("ucx-no-cuda");
        assertThat(finding.quote().orElseThrow()).contains("job.sh:4: srun ./app");
        Command.of("bash", "-c", finding.fix()).in(folder).run().expect(0);
        assertThat(folder.resolve("run")).doesNotExist();
        gatun("explain", "--ignore", "ucx-no-cuda", job).run().expect(0);
    }
}
