package dev.gatun.solver.diagnosis.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.solver.base.text.Json;
import dev.gatun.solver.base.text.Terminal;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Profile;
import dev.gatun.solver.diagnosis.report.Finding;
import dev.gatun.solver.diagnosis.report.PlainText;
import dev.gatun.solver.diagnosis.report.Report;
import dev.gatun.solver.diagnosis.report.Section;
import dev.gatun.solver.diagnosis.report.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.FieldSource;

/** Every rule on written facts: see {@link Scenario}. */
class RulesTest {
    /** It must be the only finding. */
    @ParameterizedTest
    @FieldSource("dev.gatun.solver.diagnosis.faults.Example#FIRING")
    void fires(Example example) {
        assertThat(example.job().findings()).as("%s", example).isNotEmpty().allSatisfy(finding -> {
            assertThat(Text.name(finding.severity()) + " " + finding.id())
                    .isEqualTo(example.expected().get(0) + " " + example.fault().id());
            assertThat(finding.evidence()).contains(example.expected().get(1));
            assertThat(finding.fix()).contains(example.expected().get(2));
        });
    }

    @ParameterizedTest
    @FieldSource("dev.gatun.solver.diagnosis.faults.Example#QUIET")
    void staysQuiet(Example example) {
        assertThat(example.job().findings()).as("%s", example).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(Evidence.Ending.class)
    void nothingIsConcludedFromNothing(Evidence.Ending ending) {
        assertThat(new Diagnosis(Evidence.NONE.with(ending)).found()).isEmpty();
        assertThat(new Diagnosis(Evidence.NONE
                                .with(ending)
                                .with(Scenario.requestOf("srun -N2 --ntasks-per-node=4 ./app")))
                        .found())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        script export UCX_TLS=$(cat tls)~srun ./app | UCX_TLS: only running the script
        log all is well                              | a file does not show them
        watched                                      | which GPU each rank took
        watched; ranks=6                             | 2 of the 6 ranks
        failed; transports=[]                        | the job failed before they showed
        node.host='n0'                               | the network between nodes
        """)
    void whatIsUnknownIsListed(String given, String gap) {
        assertThat(Gaps.of(Scenario.given(given).evidence())).anyMatch(text -> text.contains(gap));
        assertThat(Gaps.of(Scenario.healthy(4).evidence())).isEmpty();
    }

    @Test
    void aReportHoldsNoSettingThatIsNotOnItsAllowList() {
        Evidence job = Scenario.given("program; conditions.settings=[{'name': 'LD_PRELOAD', 'value': '/private.so'}]")
                .evidence();
        assertThat(job.setting("LD_PRELOAD")).isPresent();
        assertThat(Json.write(Report.of(job, Report.Halo.NONE, Verdict.NONE))).doesNotContain("private");
    }

    /** One that only a trial can show has a recorded case instead. */
    @Test
    void everyFaultHasExamplesBothWays() {
        List<String> ids = Faults.ids();
        assertThat(ids).doesNotHaveDuplicates();
        List<Fault> seen = Faults.all().stream()
                .filter(fault -> !fault.symptoms().isEmpty()
                        || Stream.of(fault.getClass().getDeclaredMethods())
                                .anyMatch(method -> method.getName().equals("check")))
                .toList();
        assertThat(seen).hasSizeGreaterThan(40);
        assertThat(Example.FIRING.stream().map(Example::fault)).containsAll(seen);
        assertThat(Example.QUIET.stream().map(Example::fault)).containsAll(seen);
    }

    @Test
    void aFindingNamesItsRanksAndWhatWasMeasuredThere() {
        assertThat(Scenario.healthy(4)
                        .with(
                                "cpu-job; transports.2.links.0.lanes=['tcp/eth0']; transports.3.links.0.lanes=['tcp/eth0']")
                        .findings())
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.ranks()).containsExactly(2, 3);
                    assertThat(finding.cost().orElseThrow()).contains("9 us, 2 GB/s");
                });
    }

    @Test
    void eachRuleIsGuardedOnItsOwn() {
        Evidence seen = Scenario.healthy(4)
                .with("facts.*.mpi.ucx.knows_cuda=false")
                .evidence()
                // Without usage and checked nodes, some rules would not be run.
                .withUsage(Scenario.given("timed").evidence().usage(), Profile.NONE)
                .withChecked(Scenario.given("checked wrong-answers most 0 0 0 0")
                        .evidence()
                        .checked());
        List<Runnable> rules = new ArrayList<>();
        List<Finding> findings = new Diagnosis(seen, rule -> {
                    rules.add(rule);
                    if (rules.size() > 1) {
                        rule.run();
                    }
                })
                .verdict(Set.of())
                .findings();

        assertThat(rules).hasSameSizeAs(Faults.ids());
        assertThat(findings).extracting(Finding::id).containsExactly("ucx-no-cuda");
    }

    @Test
    void aThousandRanksPrintNoMoreThanFour() {
        String fault = "facts.*.mpi.ucx.knows_cuda=false";

        assertThat(printed(Scenario.healthy(1000).with(fault)))
                .hasSameSizeAs(printed(Scenario.healthy(4).with(fault)))
                .allMatch(line -> line.length() < 200);
    }

    @Test
    void textFromOutsideCannotForgeALineOrACommand() {
        List<String> lines = printed(Scenario.healthy(4)
                .with("facts.*.mpi.ucx.knows_cuda=false; facts.*.mpi.ucx.tls='$(reboot)\\n\\u001b[2J'"));

        assertThat(lines).noneMatch(line -> line.contains("\033") || line.startsWith("["));
        assertThat(lines).anyMatch(line -> line.contains("export UCX_TLS='$(reboot)"));
    }

    private static List<String> printed(Scenario scenario) {
        Report report = scenario.report();
        return PlainText.ofSections(Section.of(report.with(
                        report.evidence().withMeasurements(List.of()),
                        new Diagnosis(scenario.evidence()).verdict(Set.of()))))
                .on(Terminal.NONE)
                .lines()
                .toList();
    }
}
