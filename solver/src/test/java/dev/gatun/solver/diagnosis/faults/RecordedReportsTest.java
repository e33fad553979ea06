package dev.gatun.solver.diagnosis.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gatun.solver.Reference;
import dev.gatun.solver.Solver;
import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.base.text.Terminal;
import dev.gatun.solver.diagnosis.compare.Comparison;
import dev.gatun.solver.diagnosis.compare.Run;
import dev.gatun.solver.diagnosis.report.Finding;
import dev.gatun.solver.diagnosis.report.PlainText;
import dev.gatun.solver.diagnosis.report.Report;
import dev.gatun.solver.diagnosis.report.Section;
import dev.gatun.solver.diagnosis.report.SelfReport;
import dev.gatun.solver.rank.job.ReportFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Replays what two ranks sharing a real H100 reported. */
class RecordedReportsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            default  | gpu-shared                    | sysv/memory, cma/memory, cuda_ipc/cuda
            no-ipc   | gpu-shared                    | sysv/memory, cma/memory
            no-cuda  | ucx-no-cuda gpu-shared        | sysv/memory, cma/memory
            host-mpi | mpi-not-cuda-aware gpu-shared | MPI does not use UCX, but pml ob1
            """)
    void eachGetsItsFindingsAndLanes(String name, String ids, String lanes) {
        Report report = ReportFile.read(Solver.recorded(name));

        assertThat(new Diagnosis(report.evidence()).verdict(Set.of()).findings())
                .extracting(Finding::id)
                .containsExactly(ids.split(" ", -1));
        assertThat(PlainText.of(SelfReport.of(report)).lines()).anyMatch(line -> line.endsWith(lanes));
        assertThat(Solver.result(report).fingerprint())
                .isEqualTo(Reference.LARGE.getFirst().fingerprint());
    }

    @Test
    void aLaterSchemaIsRefused(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("a.json"), "{\"schema\": 2}");

        assertThatThrownBy(() -> ReportFile.read(file))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("schema 2");
    }

    @Test
    void damagedReportsAreDiagnosedOrRefusedButNeverCrash(@TempDir Path folder) throws IOException {
        Random random = new Random(3);
        List<String> original = Files.readAllLines(Solver.recorded("doctor"));
        List<String> values = List.of("0", "-1", "1e999", "99999999999", "null", "true", "\"\"", "\"9-0\"", "[]", "{}");
        Report sound = ReportFile.read(Solver.recorded("doctor"));
        int refused = 0;
        for (int i = 0; i < 600; i++) {
            List<String> lines = new ArrayList<>(original);
            int at = random.nextInt(lines.size());
            lines.set(
                    at,
                    i % 6 == 0
                            ? ""
                            : lines.get(at)
                                    .replaceFirst(
                                            ": [^{\\[]*?(,?)$",
                                            ": " + values.get(random.nextInt(values.size())) + "$1"));
            try {
                Report report = ReportFile.read(Files.write(folder.resolve("a.json"), lines));
                assertThat(PlainText.of(new Comparison(
                                                List.of(new Run("a", sound), new Run("b", report)), Optional.empty())
                                        .rows())
                                + PlainText.ofSections(Section.of(report.with(
                                                report.evidence(), new Diagnosis(report.evidence()).verdict(Set.of()))))
                                        .on(Terminal.NONE))
                        .contains("mpi");
            } catch (Failure failure) {
                assertThat(failure).hasMessageContaining("a.json: ");
                refused++;
            }
        }
        assertThat(refused).isStrictlyBetween(0, 600);
    }
}
