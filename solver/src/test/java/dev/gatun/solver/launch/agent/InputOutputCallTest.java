package dev.gatun.solver.launch.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gatun.testing.Command;
import java.util.Locale;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InputOutputCallTest {
    /** aarch64 has the kernel's generic table, with two optional parts. */
    @ParameterizedTest
    @CsvSource({"amd64, asm/unistd_64.h", "aarch64, asm-generic/unistd.h"})
    void theNumbersAreThoseOfTheKernelsHeaders(String processor, String header) {
        assumeTrue(processor.equals("aarch64") || processor.equals(System.getProperty("os.arch")));
        for (InputOutputCall call : InputOutputCall.values()) {
            String name = "__NR_" + call.name().toLowerCase(Locale.ROOT);
            String expanded = Command.of(
                            "sh",
                            "-c",
                            "echo $1 | gcc -E -P -D__ARCH_WANT_RENAMEAT -D__ARCH_WANT_NEW_STAT -imacros $0 -",
                            header,
                            name)
                    .run()
                    .expect(0)
                    .out()
                    .strip();

            assertThat(expanded.replace(name, "-1")).as(name).isEqualTo("" + call.numberOn(processor));
        }
    }
}
