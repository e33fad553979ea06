package dev.gatun.solver.base.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            model\t\t: 1~model name\t: AMD EPYC 7763                        | AMD EPYC 7763
            CPU implementer\t: 0x41~CPU architecture: 8~CPU part\t: 0xd4f   | Arm part 0xd4f of implementer 0x41
            """)
    void aProcessorIsNamedByWhatItsKernelGives(String lines, String name, @TempDir Path folder) throws IOException {
        assertThat(Host.processorName(Files.writeString(folder.resolve("cpuinfo"), lines.replace('~', '\n'))))
                .isEqualTo(name);
    }
}
