package dev.gatun.solver.launch.watch;

import static dev.gatun.solver.launch.watch.Troubles.WATCH;
import static dev.gatun.solver.launch.watch.Troubles.line;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.solver.Solver;
import dev.gatun.solver.base.text.Shell;
import dev.gatun.solver.diagnosis.report.Finding;
import dev.gatun.testing.MpiStack;
import dev.gatun.testing.Outcome;
import dev.gatun.testing.Project;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real jobs that hang, and healthy ones that only look so. */
@Tag("faults")
class StallsIT {
    private static final String SKIPPED = "in sleep, called from save_restart (" + line("troubles.c", "SLEEPS")
            + "), and 1 rank waits in MPI_Barrier, called from main (" + line("troubles.c", "WAITS") + ")";

    private static final String ATTACH = Shell.line(Solver.quick("attach", "--for", "3s", "--report", "watch.json"));

    private final Troubles job;

    StallsIT(@TempDir Path folder) {
        job = new Troubles(folder);
    }

    private static void assertSkipped(Finding finding) {
        assertThat(finding.ranks()).containsExactly(1);
        assertThat(finding.evidence()).endsWith(SKIPPED);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "MPICH_5_STANDARD_ABI")
    void aRankThatSkipsACollectiveAndADeadlockAreNamed(MpiStack stack) {
        String launcher = job.build(stack);

        assertSkipped(job.error(launcher + " ./troubles skip 0", "job-stalled"));
        assertThat(job.error(launcher + " ./troubles deadlock 0", "job-stalled").evidence())
                .endsWith("deadlock: all 2 ranks wait in MPI_Ssend, called from swap_faces ("
                        + line("troubles.c", "SENDS") + ")");
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "MPICH_5_STANDARD_ABI")
    void inFortran(MpiStack stack) {
        Project.assumeSmall(stack == MpiStack.OPEN_MPI_5 || stack == MpiStack.MPICH_4);
        assertThat(job.error(job.buildFortran(stack) + " ./troubles hang", "job-stalled")
                        .evidence())
                .contains("deadlock: all 2 ranks wait in MPI_Recv", line("troubles.f90", "RECEIVES"));
    }

    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_4", "OPEN_MPI_5"})
    void pythonsExceptionIsNamedWithTheRankThatWaitsForIt(MpiStack stack) {
        Project.assumeSmall(stack == MpiStack.OPEN_MPI_4);
        job.shell(WATCH + " " + stack.launcher() + " -n 2 env LD_LIBRARY_PATH="
                        + stack.library().getParent() + " /usr/bin/python3 " + Troubles.SOURCES + "/troubles.py")
                .run()
                .expect(3);

        assertThat(job.errors())
                .allSatisfy(finding -> assertThat(finding.ranks()).containsExactly(1));
        assertThat(job.errors())
                .extracting(Finding::evidence)
                .satisfiesExactlyInAnyOrder(
                        error -> assertThat(error).contains(line("troubles.py", "RAISES"), "KeyError: 1"),
                        stall -> assertThat(stall).contains("MPI_Finalize", line("troubles.py", "REDUCES")));
    }

    @ParameterizedTest
    @CsvSource({"MPICH_4, ./troubles healthy 0", "OPEN_MPI_4, /usr/bin/python3 $SOURCES/troubles.py healthy"})
    void quickCollectivesASerialPhaseAndASlowWriteAreProgress(MpiStack stack, String program) {
        Outcome outcome = job.shell(WATCH + " " + job.build(stack) + " " + program)
                .env("SOURCES", Troubles.SOURCES.toString())
                .run()
                .expect(0);

        assertThat(job.report().findings())
                .extracting(Finding::id)
                .as("%s", outcome)
                .doesNotContain("job-stalled");
        assertThat(job.report().notExamined()).noneMatch(gap -> gap.contains("stacks"));
    }

    /** Ranks of PyTorch and NCCL go on sending heartbeats of 56 bytes when they hang. */
    @ParameterizedTest
    @CsvSource({"heartbeat, 3", "transfer, 0"})
    void onlyALongMessageInASocketIsProgress(String mode, int exitCode) {
        Outcome outcome = job.shell(WATCH + " " + job.build(MpiStack.OPEN_MPI_4) + " ./troubles " + mode + " 0")
                .run()
                .expect(exitCode);

        assertThat(outcome.err().contains("job-stalled")).as("%s", outcome).isEqualTo(exitCode == 3);
    }

    @Test
    void aPacedLoopAChildsCopyAndASpawnedWorkerAreNotEnded() {
        job.shell(WATCH + " " + job.build(MpiStack.OPEN_MPI_4, "unseen").replace("-n 2", "-n 1") + " ./unseen")
                .run()
                .expect(0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLongSendIsNotCutShort(boolean withPerf) {
        String often = (withPerf ? "" : job.forbidding("perf_event_open"))
                + Shell.line(Solver.quick("watch", "--stall", "0.2s", "--"));

        assertThat(job.shell(often + " " + job.build(MpiStack.MPICH_4, "unseen").replace("-n 2", "-n 1")
                                + " ./unseen send")
                        .run()
                        .expect(0)
                        .out())
                .isEqualTo("0 cut short\n");
    }

    /** Its two programs are linked for the same fixed address, and the locale cannot spell the folder of one. */
    @Test
    void aScriptsLastStepIsTheOneThatIsNamedAndEnded() {
        String launcher = job.build(MpiStack.OPEN_MPI_4, "troubles", "-no-pie", "-O0");
        job.shell("mv troubles first").run().expect(0);
        job.build(MpiStack.OPEN_MPI_4, "troubles", "-no-pie");

        Outcome outcome = job.shell(
                        """
                folder=$'m\\xc3\\xbcller'; mkdir $folder; mv first $folder
                echo "%s ./troubles none 1; %s $folder/first deadlock 0 : -n 1 ./troubles deadlock 0; echo went on" >steps.sh
                LC_ALL=C %s bash steps.sh 2>log; code=$?; sleep 1; rm -r $folder
                for rank in $(sed -n 's/^rank . is process //p' log); do grep -s 'State:.[RS]' /proc/$rank/status; done; cat log >&2; exit $code
                """.formatted(launcher.replace("-n 2", "-n 3"), launcher.replace("-n 2", "-n 1"), WATCH))
                .run();

        assertThat(job.error(outcome, "job-stalled").evidence())
                .endsWith("deadlock: all 2 ranks wait in MPI_Ssend, called from swap_faces ("
                        + line("troubles.c", "SENDS") + ")");
        assertThat(outcome.out()).isEmpty();
    }

    /** As under Yama, which leaves perf alone. */
    @Test
    void ranksThatPollAreNamedWherePtraceIsForbidden() {
        Outcome outcome = job.shell(
                        job.forbidding("ptrace") + WATCH + " " + job.build(MpiStack.MPICH_4) + " ./troubles deadlock 0")
                .run();

        assertThat(job.error(outcome, "job-stalled").evidence())
                .contains("swap_faces (" + line("troubles.c", "SENDS") + ")");
    }

    @Test
    void aProgramThatLivesOnSignalsIsNotDisturbed() {
        String often = Shell.line(Solver.quick("watch", "--stall", "0.2s", "--"));

        assertThat(job.shell(often + " " + job.build(MpiStack.OPEN_MPI_4) + " ./troubles signals 0")
                        .run()
                        .expect(0)
                        .out()
                        .lines())
                .containsExactly("80 alarms, 0 interruptions", "80 alarms, 0 interruptions");
    }

    /** The ranks poll in one call, so they are sampled at every look. */
    @ParameterizedTest
    @ValueSource(strings = {"$(pgrep -P $watch -f ' agent orders:')", "$watch"})
    void killingTheAgentOrWatchLeavesNoRankStopped(String victim) {
        String often = Shell.line(Solver.quick("watch", "--stall", "0.1s", "--"));
        String states = job.shell("""
                %s timeout 60 %s ./troubles deadlock 0 >log 2>&1 & watch=$!
                until grep -q job-stalled log; do sleep 0.1; done
                launcher=$(pgrep -P $watch -x timeout)
                kill -KILL %s; sleep 1
                for rank in $(sed -n 's/^rank . is process //p' log); do grep -E '^(State|TracerPid)' /proc/$rank/status; done
                kill $launcher; wait; sleep 1
                """.formatted(often, job.build(MpiStack.OPEN_MPI_4), victim))
                .run()
                .out();

        assertThat(states).matches("(State:\t[RS] .*\nTracerPid:\t0\n){2}");
    }

    @Test
    void forAUserWhoIsNotRoot() {
        String launcher = job.build(MpiStack.OPEN_MPI_4);
        job.shell("cp " + Solver.JAR + " . && chmod -R a+rwX .").run().expect(0);

        assertSkipped(job.error(
                job.shell("HOME=$PWD setpriv --reuid=nobody --regid=nogroup --clear-groups " + Project.JAVA
                                + " -jar solver.jar watch --report watch.json --stall 2s --end-on-stall -- " + launcher
                                + " ./troubles skip 0")
                        .run(),
                "job-stalled"));
    }

    @Test
    void onTwoNodesUnderAnSrunThatMakesItsOwnAllocation() {
        job.build(MpiStack.OPEN_MPI_4);

        Finding finding = job.error(
                job.onCluster(WATCH + " srun --mpi=pmix -N2 ./troubles skip 0").run(), "job-stalled");

        assertSkipped(finding);
        assertThat(finding.hosts()).containsExactly("node2");
    }

    @Test
    void inApptainer() {
        job.build(MpiStack.OPEN_MPI_5);
        String container = "%1$s/apptainer/bin/apptainer -s exec --userns --bind %1$s/openmpi5 %1$s/bare-root"
                .formatted(Project.TOOLS.toAbsolutePath());

        assertSkipped(job.error(
                job.onCluster("HOME=$PWD PMIX_MCA_gds=hash PMIX_MCA_psec=native " + WATCH + " srun --mpi=pmix -N2 "
                                + container + " ./troubles skip 0")
                        .run(),
                "job-stalled"));
    }

    @Test
    void overSsh() {
        job.build(MpiStack.OPEN_MPI_4);

        assertSkipped(job.error(
                job.onCluster(
                                WATCH
                                        + " mpiexec.openmpi --host node1,node2 --mca oob_tcp_if_include eth0 --mca btl_tcp_if_include eth0 ./troubles skip 0",
                                "--ssh")
                        .env("PATH", System.getenv("PATH") + ":" + Project.TOOLS.resolve("ssh/bin"))
                        .run(),
                "job-stalled"));
    }

    @Test
    void aCancelBringsALastLook() {
        job.build(MpiStack.OPEN_MPI_4);
        String patient = Shell.line(Solver.quick("watch", "--report", "watch.json", "--"));

        assertSkipped(job.error(
                job.onCluster(
                                patient
                                        + " srun --mpi=pmix -N2 ./troubles skip 0 & until squeue -h -s | grep -q gatun; do sleep 0.2; done; sleep 12; scancel 1; wait $!")
                        .run(),
                "job-stalled"));
    }

    @Test
    void attachLeavesTheJobRunning() {
        job.build(MpiStack.OPEN_MPI_4);

        Outcome outcome = job.onCluster(
                        "srun --mpi=pmix -N2 ./troubles skip 0 2>log & until grep -q 'rank 1' log; do sleep 0.1; done; "
                                + ATTACH + " 1; code=$?; sleep 1; squeue -h -s -o 'step %j'; scancel 1; exit $code")
                .run()
                .expect(3);

        assertSkipped(job.error(outcome, "job-stalled"));
        assertThat(outcome.out())
                .contains("looked at job 1 for 3 s")
                .endsWith("\nstep troubles\n")
                .doesNotContain("step gatun");
    }

    @Test
    void attachToABusyProcessFindsNoStall() {
        Outcome outcome = job.shell(job.build(MpiStack.MPICH_4)
                        + " ./troubles healthy 0 2>log & until grep -q 'rank 1' log; do sleep 0.1; done; " + ATTACH
                        + " --pid $! && wait $!")
                .run()
                .expect(0);

        assertThat(outcome.out()).contains("no stall lasted that long", "troubles.c:");
    }
}
