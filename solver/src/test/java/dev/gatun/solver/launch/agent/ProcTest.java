package dev.gatun.solver.launch.agent;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ProcTest {
    /** One empty word would make a launcher's ssh seem to lead nowhere, and its node would get no agent. */
    @Test
    void aProcessWithNoCommandLineHasNoWords() throws Exception {
        Process process = new ProcessBuilder("sleep", "60").start();
        Proc proc = Proc.of(process.pid());
        process.destroyForcibly().waitFor();

        assertThat(proc.words()).isEmpty();
    }
}
