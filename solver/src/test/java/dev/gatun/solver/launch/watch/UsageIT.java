package dev.gatun.solver.launch.watch;

import static dev.gatun.solver.launch.watch.Troubles.line;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.gatun.solver.Solver;
import dev.gatun.solver.base.host.Host;
import dev.gatun.solver.base.text.Shell;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Usage;
import dev.gatun.solver.diagnosis.report.Finding;
import dev.gatun.testing.MpiStack;
import dev.gatun.testing.Outcome;
import dev.gatun.testing.Project;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where the time of a program that times itself goes, and the verdicts on it. */
@Tag("faults")
@Isolated
class UsageIT {
    private static final String WATCH = Shell.line(Solver.quick("watch", "--report", "watch.json", "--")) + " ";

    /** Root samples the kernel too, which at the usual perf_event_paranoid a user may not. */
    private static final String UNPRIVILEGED = "setpriv --bounding-set -perfmon,-sys_admin ";

    /** Wider than the aim of 5 points, which takes a longer run than a test should: this is over four times the sampling's error. */
    private static final double TOLERANCE = 0.1;

    private final Troubles job;

    UsageIT(@TempDir Path folder) {
        job = new Troubles(folder);
    }

    private Finding theWarning(Outcome outcome, String id) {
        assertThat(Solver.problems(job.report())).as("%s", outcome).containsExactly(id);
        return job.report().findings().stream()
                .filter(Finding::counts)
                .findFirst()
                .orElseThrow();
    }

    @ParameterizedTest
    @CsvSource({"OPEN_MPI_4, 'OMPI_MCA_btl=self,tcp', false, mix", "MPICH_4, UCX_TLS=all, true, mix"})
    void eachShareIsNearTheTruth(MpiStack stack, String setting, boolean privileged, String mode) {
        Outcome outcome = job.shell(setting + " " + (privileged ? "" : UNPRIVILEGED) + WATCH + job.build(stack, "timed")
                        + " ./timed " + mode + " 7")
                .run()
                .expect(0);

        assertThat(outcome.out().lines()).hasSize(2).allSatisfy(printed -> {
            double[] truth = Stream.of(printed.split(" "))
                    .mapToDouble(Double::parseDouble)
                    .toArray();
            Usage.Shares shares =
                    job.report().usage().get((int) truth[0]).shares().orElseThrow();
            assertThat(new double[] {shares.compute(), shares.communication(), shares.io(), shares.idle()})
                    .as("%s", outcome)
                    .containsExactly(Arrays.copyOfRange(truth, 1, 5), within(TOLERANCE));
        });
        assertThat(job.report().profile().orElseThrow().paths())
                .anyMatch(path -> path.functions().equals(List.of("main", "relax")))
                .anyMatch(path -> path.functions().equals(List.of("main", "pwrite")));
    }

    /** At a fixed period, all its samples would fall into one half of the step. */
    @Test
    void aJobThatKeepsTimeWithTheSamplesGetsItsTrueShares() {
        Outcome outcome = job.shell(
                        WATCH + job.build(MpiStack.OPEN_MPI_4, "timed").replace("-n 2", "-n 1") + " ./timed steady 8")
                .run()
                .expect(0);

        assertThat(job.report().usage().getFirst().share(Usage.Kind.COMPUTE))
                .as("%s", outcome)
                .isCloseTo(Double.parseDouble(outcome.out().split(" ", -1)[1]), within(2 * TOLERANCE));
    }

    /** Without the kernel's samples, the agent stops each rank for its own. */
    @Test
    void anImbalanceIsNamedEvenWherePerfIsForbidden() {
        Outcome outcome = job.shell(job.forbidding("perf_event_open") + WATCH + job.build(MpiStack.OPEN_MPI_5, "timed")
                        + " ./timed uneven 4")
                .run()
                .expect(0);

        Finding finding = theWarning(outcome, "load-imbalance");
        assertThat(finding.ranks()).containsExactly(1);
        assertThat(finding.evidence())
                .contains("in relax", "MPI_Allreduce from main (" + line("timed.c", "REDUCES") + ")");
        assertThat(outcome.err()).startsWith("The job was bound by waiting for rank 1");
    }

    @Test
    void synchronousWritesAreNamedAndCompareShowsWhereTheTimeWent() {
        String line = WATCH + job.build(MpiStack.OPEN_MPI_4, "timed").replace("-n 2", "-n 1");
        Outcome even = job.shell(line + " ./timed even 4 && cp watch.json even.json")
                .run()
                .expect(0);
        assertThat(job.report().findings()).as("%s", even).isEmpty();
        assertThat(job.report().summary().orElseThrow()).contains("its own computation", "in relax");

        Finding finding = theWarning(job.shell(line + " ./timed sync 4").run().expect(0), "io-bound");

        assertThat(finding.evidence()).contains("write from main (" + line("timed.c", "WRITES") + ")");
        assertThat(job.shell(Shell.line(Solver.quick("compare", "even.json", "watch.json")))
                        .run()
                        .out())
                .containsPattern("compute -[\\d.]+ s: relax -")
                .containsPattern("file I/O \\+[\\d.]+ s: write \\+");
    }

    @Test
    void attachFindsAJobThatOnlyCommunicates() {
        String attach = Shell.line(Solver.quick("attach", "--for", "4s", "--report", "watch.json", "--pid"));
        Outcome outcome = job.shell("timeout 60 " + job.build(MpiStack.MPICH_4, "timed")
                        + " ./timed none 60 & sleep 1; " + attach + " $!; kill $!; wait")
                .run();

        assertThat(theWarning(outcome, "communication-bound").evidence()).contains("MPI_Allreduce from main");
    }

    @Test
    void tooManyThreadsAreNamedInAJobThatIsKilledAndTheFixLeavesNoneWaiting() {
        String line = "taskset -c " + Text.ranges(Host.allowedCpus().subList(0, 2)) + " " + WATCH
                + job.build(MpiStack.MPICH_4, "timed", "-fopenmp") + " ./timed threads ";

        Finding finding = theWarning(
                job.shell("OMP_NUM_THREADS=2 " + line + "60 & sleep 6; kill $!; wait")
                        .run(),
                "threads-oversubscribed");

        assertThat(finding.fix()).startsWith("export OMP_NUM_THREADS=1");
        Outcome fixed = job.shell(finding.fix() + "\n" + line + "2").run().expect(0);
        assertThat(job.report().usage()).as("%s", fixed).hasSize(2).allMatch(rank -> rank.threads() == 1);
        assertThat(job.report().summary().orElseThrow()).contains("too short");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            5 2000 700 0 | gpu-idle      | busy for 5% of the time, while the ranks spend
            99 700 200 4 | gpu-throttled | ran at 35% of its highest clock: its power limit is lowered from 700 W to 200 W
            """)
    void gpusAreReadFromAStandInForNvml(String card, String id, String words) {
        job.shell("echo " + card + " >card; gcc -shared -fPIC -DSTAND_IN=\"\\\"$PWD\\\"\" -I" + Project.TOOLS
                        + "/nvml/targets/x86_64-linux/include " + Project.ROOT
                        + "/solver/src/test/stand-ins/nvml.c -o libnvidia-ml.so.1")
                .run()
                .expect(0);

        Outcome outcome = job.shell("LD_LIBRARY_PATH=$PWD CUDA_VISIBLE_DEVICES=0 " + WATCH
                        + job.build(MpiStack.MPICH_4, "timed") + " sh -c 'echo $$ >>processes; exec ./timed even 4'")
                .run()
                .expect(0);

        assertThat(theWarning(outcome, id).evidence()).contains(words);
        assertThat(job.report().findings()).extracting(Finding::id).contains("gpu-shared");
        assertThat(job.report().usage()).extracting(Usage::gpu).containsOnly(Optional.of("GPU-0"));
        assertThat(outcome.err()).contains("ranks 0-1: stand-in GPU", "at most 5 GB of 80 GB");
    }
}
