package dev.gatun.solver.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MpirunArgumentsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            s.jar     | --device cpu /home/u:--size 3              | --device cpu --size 3
            s.jar     | --device=cpu /home/u:(null)                | --device=cpu
            cpp/s.jar | /home/u:/data/a.in:/opt/mpi/lib/mpi.jar -V | /data/a.in -V
            s.jar     | --device cpu /data/a.in                    | --device cpu /data/a.in
            s.jar     | --report /logs/12:30.json                  | --report /logs/12:30.json
            """)
    void givesBackWhatWasTyped(String jar, String received, String typed) {
        assertThat(MpirunArguments.restore(jar, List.of(received.split(" ", -1))))
                .containsExactly(typed.split(" ", -1));
    }
}
