package dev.gatun.solver.workload.lulesh;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RegionsTest {
    /** The reference's count of evaluations in a cycle, under glibc. */
    @ParameterizedTest
    @CsvSource({
        "45, 11, 1, 1, 491028",
        "30, 1, 1, 3, 108000",
        "20, 50, 2, 4, 111459",
        "30, 2, 0, 0, 27000",
        "10, 5, 3, 1, 8686"
    })
    void theWorkIsTheReferences(int size, int regions, int balance, int cost, long evaluations) {
        assertThat(IntStream.generate(new Regions(regions, balance, cost).evaluationsOn(0))
                        .limit((long) size * size * size)
                        .asLongStream()
                        .sum())
                .isEqualTo(evaluations);
    }
}
