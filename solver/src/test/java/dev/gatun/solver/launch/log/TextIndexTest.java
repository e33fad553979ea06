package dev.gatun.solver.launch.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TextIndexTest {
    /** Few, so that texts share their starts. The last two have the low bits of "a". */
    private static final String LETTERS = "aaab\u00E1\u0161";

    private final Random random = new Random(1);

    private String text(int shortest, int longest) {
        StringBuilder text = new StringBuilder();
        random.ints(random.nextInt(shortest, longest + 1), 0, LETTERS.length())
                .forEach(at -> text.append(LETTERS.charAt(at)));
        return text.toString();
    }

    @Test
    void itFindsWhatAPlainSearchDoesInTheSameOrder() {
        List<String> texts = Stream.generate(() -> text(4, 9)).limit(300).toList();
        TextIndex<Integer> index = new TextIndex<>();
        for (int number = 0; number < texts.size(); number++) {
            index.add(texts.get(number), number);
        }
        int hits = 0;
        for (String line : Stream.generate(() -> text(0, 30)).limit(500).toList()) {
            List<String> expected = new ArrayList<>();
            var starts = new TextIndex.Starts();
            for (int at = 0; at < line.length(); at++) {
                for (int number = 0; number < texts.size(); number++) {
                    if (line.startsWith(texts.get(number), at)) {
                        expected.add(number + " at " + at);
                        starts.add(at);
                    }
                }
            }
            List<String> inAll = new ArrayList<>();
            List<String> inPart = new ArrayList<>();
            index.find(line, (number, at) -> inAll.add(number + " at " + at));
            index.find(line, starts, (number, at) -> inPart.add(number + " at " + at));

            assertThat(inAll).as(line).isEqualTo(expected).isEqualTo(inPart);
            hits += expected.size();
        }
        assertThat(hits).isGreaterThan(1000);
    }
}
