package dev.gatun.solver.workload.multigrid;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class ReproducibleSumTest {
    /** Shuffled, cut into rows at random, and shared among some sums. */
    private static double sum(List<Double> terms, Random random) {
        Collections.shuffle(terms, random);
        List<ReproducibleSum> parts = Stream.generate(ReproducibleSum::new)
                .limit(1 + random.nextInt(4))
                .toList();
        for (int first = 0; first < terms.size(); ) {
            int end = Math.min(terms.size(), first + 1 + random.nextInt(500));
            double[] row =
                    terms.subList(first, end).stream().mapToDouble(term -> term).toArray();
            parts.get(random.nextInt(parts.size()))
                    .add((rounders, sums) -> ReproducibleSum.slice(row, row.length, rounders, sums));
            first = end;
        }
        ReproducibleSum all = new ReproducibleSum();
        parts.forEach(all::add);
        return all.value();
    }

    @Property(seed = "20261229", tries = 150, shrinking = ShrinkingMode.OFF)
    void anyOrderGivesOneSumThatIsNearlyExact(@ForAll long seed) {
        Random random = new Random(seed);
        int least = random.nextInt(-800, 700);
        int spread = random.nextInt(1, 120);
        // Few bits make ties in the rounding of slices.
        double grain = random.nextBoolean() ? 2 : 0x1p53;
        List<Double> terms = Stream.generate(() ->
                        Math.scalb(Math.rint(random.nextDouble(-1, 1) * grain) / grain, least + random.nextInt(spread)))
                .limit(1 + random.nextInt(3000))
                .collect(Collectors.toCollection(ArrayList::new));
        double exact = terms.stream()
                .map(BigDecimal::new)
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .doubleValue();
        double largest = terms.stream().mapToDouble(Math::abs).max().orElseThrow();

        double sum = sum(terms, random);
        assertThat(sum(terms, random)).isEqualTo(sum);
        assertThat(Math.abs(sum - exact)).isLessThanOrEqualTo(2 * terms.size() * Math.ulp(largest));
    }

    @Example
    void aTermOutOfRangeIsNotHidden() {
        for (double bad : new double[] {Double.NaN, Double.NEGATIVE_INFINITY, 1e300}) {
            assertThat(sum(new ArrayList<>(List.of(1.0, bad, 2.0)), new Random(1)))
                    .isNaN();
        }
    }
}
