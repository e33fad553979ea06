package dev.gatun.solver.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.solver.base.text.Terminal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class VerbTest {
    @ParameterizedTest
    @MethodSource("dev.gatun.solver.cli.Verb#listed")
    void itsExampleIsAccepted(Verb verb) {
        List<String> words = List.of(verb.example.split("@ ", 2)[1].split(" "));

        assertThat(words.getFirst()).isEqualTo(verb.word());
        assertThat(verb.parser()
                        .parseArgs(words.stream().skip(1).toArray(String[]::new))
                        .unmatched())
                .isEmpty();
    }

    @Test
    void theListFitsOneScreenOfEightyColumns() {
        assertThat(HelpCommand.overview(new Terminal(80, false)).lines())
                .hasSizeBetween(Verb.listed().size(), 23)
                .allMatch(line -> line.length() <= 80);
    }
}
