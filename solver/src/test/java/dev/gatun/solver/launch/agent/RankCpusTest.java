package dev.gatun.solver.launch.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class RankCpusTest {
    private final RankCpus cpus = new RankCpus();

    @Test
    void aCoreThatHwlocVisitsIsNotTheRanks() {
        cpus.update(List.of(0), List.of(1), true);
        assertThat(cpus.all()).containsExactly(1);
        cpus.update(List.of(1), List.of(1), true);
        assertThat(cpus.all()).containsExactly(1);
    }

    @Test
    void aLoneThreadThatWasSeenOnAVisitIsCorrected() {
        cpus.update(List.of(0), List.of(), true);

        assertThat(cpus.update(List.of(2, 3), List.of(), true)).isTrue();
        assertThat(cpus.all()).containsExactly(2, 3);
    }

    @Test
    void threadsThatAreBoundApartCountTogether() {
        cpus.update(List.of(0), List.of(1, 2), true);
        cpus.update(List.of(0), List.of(1), true);

        assertThat(cpus.all()).containsExactly(0, 1, 2);
    }
}
