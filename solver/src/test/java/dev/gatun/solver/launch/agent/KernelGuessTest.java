package dev.gatun.solver.launch.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.gatun.solver.diagnosis.evidence.Usage;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KernelGuessTest {
    @ParameterizedTest
    @CsvSource({
        "COUNTED, 0, 0, COMMUNICATION",
        "UNCOUNTED, 0, 0, COMMUNICATION",
        "UNCOUNTED, 100000, 0, COMPUTE",
        "UNCOUNTED, 0, 200000000, IO",
        "NONE, 0, 0, COMPUTE"
    })
    void withNoSampleInMpiTheKernelsTimeGoesToItsOneCause(
            KernelGuess.Sockets sockets, long faults, long diskBytes, Usage.Kind cause) {
        Map<Usage.Kind, Double> seconds = new EnumMap<>(Usage.Kind.class);
        Usage.Io none = new Usage.Io(0, 0, 0, 0, false);
        KernelGuess guess = new KernelGuess();

        guess.share(0.1, faults, none, diskBytes, sockets, (to, time) -> seconds.merge(to.kind(), time, Double::sum));

        assertThat(seconds.get(cause)).isGreaterThan(0.095);
    }

    @Test
    void countersThatRunBackwardsGiveNoTimeToFiles() {
        Map<Usage.Kind, Double> seconds = new EnumMap<>(Usage.Kind.class);
        KernelGuess guess = new KernelGuess();

        guess.noteFiles(Optional.of(new FileCalls.Measured(0.5, Whereabouts.of(Usage.Kind.IO, "write"))), -1, 0);
        guess.share(
                -1,
                0,
                new Usage.Io(0, 0, 0, 0, false),
                0,
                KernelGuess.Sockets.NONE,
                (to, time) -> seconds.merge(to.kind(), time, Double::sum));

        assertThat(seconds.get(Usage.Kind.IO)).isZero();
    }

    @Test
    void timedCallsOutweighTheCostsAndWhatDoesNotFitInOneWindowGoesToTheNext() {
        Map<Usage.Kind, Double> seconds = new EnumMap<>(Usage.Kind.class);
        Whereabouts write = Whereabouts.of(Usage.Kind.IO, "write");
        KernelGuess guess = new KernelGuess();

        for (double share : new double[] {0.75, 0}) {
            guess.noteFiles(Optional.of(new FileCalls.Measured(share, write)), 0.2, 0);
            guess.share(
                    0.1,
                    0,
                    new Usage.Io(0, 0, 0, 0, false),
                    1L << 30,
                    KernelGuess.Sockets.UNCOUNTED,
                    (to, time) -> seconds.merge(to.kind(), time, Double::sum));
        }

        assertThat(seconds.get(Usage.Kind.IO)).isCloseTo(0.15, within(0.001));
        assertThat(seconds.get(Usage.Kind.COMMUNICATION)).isCloseTo(0.05, within(0.001));
    }
}
