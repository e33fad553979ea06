package dev.gatun.solver.workload.fft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.gatun.solver.base.host.Workers;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FftTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11})
    void equalsTheDirectDftOfRandomInput(int power) {
        int size = 1 << power;
        double[] samples = new Random(power).doubles(2L * size, -1, 1).toArray();
        double[] direct = new double[2 * size];
        for (int k = 0; k < size; k++) {
            for (int n = 0; n < size; n++) {
                double angle = -Math.TAU * (k * n % size) / size;
                direct[2 * k] += samples[2 * n] * Math.cos(angle) - samples[2 * n + 1] * Math.sin(angle);
                direct[2 * k + 1] += samples[2 * n] * Math.sin(angle) + samples[2 * n + 1] * Math.cos(angle);
            }
        }
        assertThat(transform(samples, 1)).containsExactly(direct, within(1e-11)).isEqualTo(transform(samples, 3));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4, 8, 16, 32, 1 << 17})
    void findsTheTwoTonesEvenWhereTheyAlias(int size) {
        assertThat(TwoTones.error(transform(TwoTones.samples(size), 2))).isLessThan(1e-14);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 4, 5, 6, 10, 33, 54, 59, 63})
    void theErrorShowsAWrongBin(int bin) {
        double[] spectrum = transform(TwoTones.samples(64), 1);
        spectrum[2 * bin] += 8;
        assertThat(TwoTones.error(spectrum)).isCloseTo(0.25, within(1e-12));
    }

    private static double[] transform(double[] samples, int threads) {
        try (Workers workers = new Workers(threads)) {
            double[] spectrum = new double[samples.length];
            new Fft(samples.length / 2, workers).transform(samples, spectrum);
            return spectrum;
        }
    }
}
