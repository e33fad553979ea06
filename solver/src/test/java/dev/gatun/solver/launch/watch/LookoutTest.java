package dev.gatun.solver.launch.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.solver.base.text.Json;
import dev.gatun.solver.base.text.Terminal;
import dev.gatun.solver.diagnosis.evidence.Profile;
import dev.gatun.solver.diagnosis.report.PlainText;
import dev.gatun.solver.diagnosis.report.Section;
import dev.gatun.solver.launch.agent.NodeView;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LookoutTest {
    private final SimulatedJob job = new SimulatedJob();
    private final Lookout lookout = job.lookout;

    private String screenOfTenThousandRanks(double quietSeconds) {
        IntStream.range(0, 100).forEach(node -> job.hear(node, 100, quietSeconds));
        String text = PlainText.ofSections(Section.of(job.report())).on(Terminal.NONE);
        assertThat(text.lines().mapToInt(line -> 1 + line.length() / 160).sum())
                .as(text)
                .isLessThan(40);
        return text;
    }

    private void hear(int rank, int ranks, String end) {
        lookout.take(Json.read("""
                {"agent": "a", "host": "n0", "running": 1, "is_last": false, "ranks": [%s],
                 "lives": [{"rank": %d, "host": "n0", "pid": 7, "first_resident": 1, "resident": 1, "mapped": 1, "stack_top": 1, "handles_faults": false%s}]}""".formatted(Json.write(SimulatedJob.facts(rank, ranks)), rank, end), NodeView.class));
    }

    @ParameterizedTest
    @CsvSource({"2, 1", "3, 2"})
    void aRankOfAnEarlierAndLargerLaunchIsForgotten(int laterRanks, int kept) {
        hear(2, 3, ", \"ended_at\": 1");
        hear(0, laterRanks, "");

        assertThat(lookout.soFar(0).activity().orElseThrow().lives()).hasSize(kept);
    }

    @Test
    void aStallOfTenThousandRanksFitsOneScreen() {
        assertThat(screenOfTenThousandRanks(301)).contains("rank 777 on n7 is in fsync", "9999 ranks wait");
        assertThat(lookout.newStall()).isPresent();
        assertThat(lookout.newStall()).isEmpty();
    }

    @Test
    void soDoesTheirUsage() {
        assertThat(screenOfTenThousandRanks(0)).startsWith("The job was bound by waiting for rank 777 on n7.");
        Profile profile = job.report().profile().orElseThrow();
        assertThat(profile.timeline()).hasSize(112).allMatch(moment -> moment.rankSeconds() == 320_000);
        assertThat(profile.paths()).hasSize(300).allMatch(path -> path.seconds() == 120_000);
    }

    @Test
    void oneNodeThatGetsOnIsEnough() {
        job.hear(0, 2, 900);
        job.hear(1, 2, 0);

        assertThat(lookout.newStall()).isEmpty();
    }

    @Test
    void aStallIsNotCertainWhileANodeIsUnseen() {
        job.hear(0, 2, 900);

        assertThat(lookout.newStall()).isPresent();
        assertThat(lookout.isCertainlyStalled()).isFalse();
    }
}
