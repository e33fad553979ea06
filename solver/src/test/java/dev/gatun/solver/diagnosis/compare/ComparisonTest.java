package dev.gatun.solver.diagnosis.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gatun.solver.Solver;
import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.diagnosis.faults.Diagnosis;
import dev.gatun.solver.diagnosis.faults.Scenario;
import dev.gatun.solver.diagnosis.report.OlderReports;
import dev.gatun.solver.diagnosis.report.PlainText;
import dev.gatun.solver.diagnosis.report.Report;
import dev.gatun.solver.rank.job.ReportFile;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ComparisonTest {
    private static final String SOLVED = "problem={'size': 9, 'corner': 1, 'fill': 0, 'steps': 5, 'print_interval': 0};"
            + "result={'steps': 5, 'fingerprint': 'aa'};"
            + "timing={'solve_seconds': 1, 'compute_seconds': 1, 'halo_seconds': 0, 'glups': 100, 'exchanges': 1};";

    private static Run recorded(String name) {
        return new Run(name, ReportFile.read(Solver.recorded(name)));
    }

    private static Run written(String name, String changes) {
        Report report =
                OlderReports.complete(Scenario.healthy(4).with(SOLVED + changes).report());
        return new Run(name, report.with(report.evidence(), new Diagnosis(report.evidence()).verdict(Set.of())));
    }

    @Test
    void aRealRunWithoutCudaIpcIsSeenAtAGlanceInEitherOrder() {
        List<Run> runs = List.of(recorded("default"), recorded("no-ipc"));
        for (Comparison comparison :
                List.of(new Comparison(runs, Optional.empty()), new Comparison(runs.reversed(), Optional.empty()))) {
            assertThat(comparison.foundFault()).isTrue();
            assertThat(PlainText.of(comparison.rows()).lines().limit(5))
                    .contains(
                            "field        same: 59764ca6d50fa100",
                            "lost         no-ipc lacks cuda_ipc (same node), which default has");
            assertThat(PlainText.of(comparison.rows())).contains("UCX_TLS").doesNotContain("cuda driver", "libmpi");
        }
    }

    @Test
    void aRealUcxThatKnowsNoCudaGetsItsFix() {
        assertThat(PlainText.of(
                        new Comparison(List.of(recorded("default"), recorded("no-cuda")), Optional.empty()).rows()))
                .contains("no-cuda lacks cuda_copy", "export UCX_TLS=self,sm,cuda_copy,cuda_ipc");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            env.SLURM_JOB_ID='2'                                       | false | Nothing else differs
            problem.print_interval=2                                   | false | same: aa
            result.fingerprint='bb'                                    | true  | DIFFERENT for the same problem
            result.fingerprint='bb'; problem.corner=2                  | false | not comparable
            result.fingerprint='bb'; result.steps=4                    | false | not comparable
            result.fingerprint='bb'; workload='other'                  | false | not comparable
            problem.corner=1.0                                         | false | same: aa
            workload='jacobi'; merit={'value': 50, 'unit': 'GLUP/s'}   | false | 0.5 times
            result=; timing=                                           | false | no result
            transports.*.links.1.lanes=['tcp/eth0']; timing.glups=7    | true  | b lacks rc_mlx5 (other node), which a has
            transports.*.links.1.lanes=['tcp/eth0']; timing.glups=7    | true  | b than a; likely cause: the lost transport
            transports.3.links.1.lanes=['tcp/eth0']                    | true  | (other node, rank 3)
            transports.*.links.1.lanes=['dc_mlx5/mlx5_0:1']            | false | dc_mlx5
            transports.*.links.0.lanes=['posix/memory', 'cuda_ipc/cuda'] | true | b lacks cma
            transports.*.links.0.lanes=['sysv/memory', 'cma/memory']; asked.device='cpu' | false | lanes, same node
            transports.*.links=[]; transports.*.source='none'; transports.*.remark='not UCX' | false | not UCX
            transports.*.source='measured'; transports.*.links.1.lanes=['tcp/eth0'] | true | b lacks rc_mlx5 (other node)
            transports.*.source='watched'; transports.*.links.0.lanes=['tcp/lo']    | true | b lacks sysv (same node)
            transports.*.source='measured'; transports.*.links.1.lanes=['not-tcp']  | false | not-tcp
            transports.*.source='measured'; transports.*.links.0.lanes=['vader/memory']; transports.*.links.1.lanes=['rdma/uverbs0'] | false | vader
            facts.*.node.cpus='0'; timing.glups=50                     | false | likely cause: cpu-starved
            facts.*.cuda.chosen=; timing.glups=1                       | false | likely cause: it ran on the CPU
            facts.*.mpi.ucx.version='1.9.0'; timing.glups=50           | false | likely cause: ucx (1.9.0 against 1.15.0)
            result.steps=2; timing.glups=40; halo.path='ucx'           | false | likely cause: halo
            result.steps=2; timing.glups=40                            | false | none that the reports show
            result.steps=2; problem.steps=2; timing.glups=40           | false | likely cause: schedule
            result.rank_grid='1x1x4'; timing.glups=50                  | false | likely cause: rank grid
            timing.glups=50                                            | false | none that the reports show
            """)
    void judgesWrittenFacts(String changes, boolean fault, String words) {
        Comparison comparison = new Comparison(List.of(written("a", ""), written("b", changes)), Optional.empty());
        assertThat(PlainText.of(comparison.rows())).contains(words);
        assertThat(comparison.foundFault()).isEqualTo(fault);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            timing.glups=90.1                                            | false | none of 10% or more
            timing.glups=90                                              | true  | b is 10% slower: 90 GLUP/s against 100 GLUP/s
            timing.glups=500                                             | false | 5 times
            timing.glups=50; workload='jacobi'                           | true  | 50% slower
            timing.glups=50; env.UCX_RNDV_THRESH='1'                     | true  | UCX_RNDV_THRESH
            timing.glups=5; facts.*.cuda.chosen=                         | true  | it ran on the CPU
            problem.print_interval=2; label='new driver'                 | false | undated, new driver
            measurements.0.links.0.gigabytes_per_second=1                | true  | 50% slower: n0 (rank 0) with n0 (rank 1) on the host path, 1 GB/s against 2 GB/s
            measurements.2.links.0.latency_microseconds=18               | true  | 18 us against 9 us
            facts.*.node.host='m$N'                                      | false | none of 10%
            facts.*.node.host='m$N'; measurements.2.links.0.gigabytes_per_second=1 | true | m0 (rank 1) with m1 (rank 2)
            """)
    void aSlowdownPastTheLimitIsAFault(String changes, boolean fault, String text) {
        Comparison comparison = new Comparison(List.of(written("a", ""), written("b", changes)), Optional.of(10.0));

        assertThat(PlainText.of(comparison.rows())).contains(text);
        assertThat(comparison.foundFault()).isEqualTo(fault);
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '"',
            value = {
                "problem.size=10",
                "workload='himeno'",
                "problem.steps=6; result.steps=6",
                "result.steps=4",
                "result=; timing=",
                "problem.seconds=5"
            })
    void aLimitIsOnlyForTheSameWork(String changes) {
        assertThatThrownBy(() -> new Comparison(List.of(written("a", ""), written("b", changes)), Optional.of(10.0)))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("compares the same work");
    }

    @ParameterizedTest
    @ValueSource(strings = {"start='full-multigrid'", "sums='pairwise'"})
    void fieldsByTwoMethodsMayDiffer(String method) {
        String other = "result.fingerprint='0123456789abcdef';";
        Run before = written("a", "result.steps=7");

        assertThat(new Comparison(List.of(before, written("b", other + "result.steps=7")), Optional.empty())
                        .foundFault())
                .isTrue();
        assertThat(new Comparison(
                                List.of(before, written("b", other + "result.steps=7; result." + method)),
                                Optional.empty())
                        .foundFault())
                .isFalse();
    }

    @Test
    void underALimitRunsOfOneDurationCompareAndATransportThatWasGainedIsNoFault() {
        String timed = "problem.steps=; problem.seconds=5;";
        Run before = written("a", timed + "transports.*.links.1.lanes=['tcp/eth0']");
        Run after = written("b", timed + "result.steps=7");

        assertThat(new Comparison(List.of(before, after), Optional.of(10.0)).foundFault())
                .isFalse();
        assertThat(new Comparison(List.of(after, before), Optional.of(10.0)).foundFault())
                .isTrue();
    }
}
