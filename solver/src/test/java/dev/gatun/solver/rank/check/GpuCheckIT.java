package dev.gatun.solver.rank.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.cuda.Cuda;
import dev.gatun.cuda.PinnedBuffer;
import dev.gatun.mpi.Buffer;
import dev.gatun.solver.Solver;
import dev.gatun.solver.diagnosis.evidence.Curve;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.Reading;
import dev.gatun.solver.diagnosis.report.Report;
import dev.gatun.solver.rank.job.ReportFile;
import dev.gatun.testing.Command;
import dev.gatun.testing.Gpu;
import dev.gatun.testing.Outcome;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

@Tag(Gpu.TAG)
@Isolated("it needs the card to itself")
class GpuCheckIT {
    private static final List<String> CHECK = Solver.with("check", "--time", "15s", "--report", "report.json");

    @TempDir
    Path folder;

    private Outcome outcome;

    private Report run(Command command, int exitCode) {
        Gpu.assumePresent();
        outcome = command.in(folder).within(Duration.ofMinutes(2)).run();
        outcome.expect(exitCode);
        return ReportFile.read(folder.resolve("report.json"));
    }

    @Test
    void aSoundCardPasses() {
        assertThat(Checks.withStatus(run(Command.of(CHECK), 0), Reading.Status.PASS))
                .contains(
                        "gpu-memory-bandwidth",
                        "host-to-gpu",
                        "gpu-to-host",
                        "gpu-tensor",
                        "gpu-clock",
                        "gpu-wrong-words",
                        "gpu-wrong-sums",
                        "gpu-wrong-answers");
    }

    @Test
    void aCardThatAnotherProcessLoadsIsNeitherPassedNorBlamed() {
        Gpu.assumePresent();
        try (Command.Running _ = Command.of(Solver.with("--device", "gpu", "--size", "8192", "--steps", "1e9"))
                .start()) {
            Report report = run(Command.of(CHECK), 3);

            assertThat(Solver.problems(report)).as("%s", outcome).containsExactly("gpu-busy");
            assertThat(outcome.out()).startsWith("The node is not judged.").doesNotContain("--exclude");
        }
    }

    @Test
    void oneWrongBitOnTheGpuIsNamed() {
        assertThat(Checks.withStatus(run(Command.of(Checks.planted(0)), 3), Reading.Status.FAIL))
                .contains("gpu-wrong-answers");
    }

    @Test
    void theKernelsCountWhatIsWrong() {
        Gpu.assumePresent();
        String uuid = Cuda.load().devices().getFirst().uuid().toString();
        try (Card card = new Card(new RankFacts.Gpu(uuid, "", "", Optional.empty(), false, false), 1)) {
            Buffer words = card.context().allocate(Card.THREADS * Long.BYTES);
            card.launch("check_write", Card.THREADS, words, 0L, 0L);
            card.space.stream().fill(words.slice(8, 16), (byte) 0);
            assertThat(card.count(wrong -> card.launch("check_read", Card.THREADS, words, 0L, 0L, wrong)))
                    .isEqualTo(2);

            PinnedBuffer matrices = GpuLoad.matrices(card.context());
            matrices.segment().set(ValueLayout.JAVA_FLOAT, matrices.byteSize() - Float.BYTES, 0.5f);
            Buffer onGpu = card.context().allocate(matrices.byteSize());
            card.space.stream().copy(matrices.whole(), onGpu.whole());
            assertThat(card.count(wrong -> card.launch(
                            "check_products", Card.THREADS, onGpu, onGpu.slice(2048, 4096), GpuLoad.ROUNDS, wrong)))
                    .as("one sum in each warp")
                    .isEqualTo(Card.THREADS / 32);
        }
    }

    /** NCCL takes two ranks on one GPU only if it thinks them on two nodes. */
    @Test
    void twoRanksTimeCollectivesOnEveryPath() {
        List<String> rank =
                new ArrayList<>(List.of("sh", "-c", "NCCL_HOSTID=h$OMPI_COMM_WORLD_RANK exec \"$@\"", "rank"));
        rank.addAll(CHECK);

        Report report = run(Gpu.launch(2, rank).env("NCCL_SOCKET_IFNAME", "lo"), 0);

        assertThat(report.curves()).hasSize(9).extracting(Curve::path).containsOnly("host", "device", "nccl");
        assertThat(Checks.withStatus(report, Reading.Status.PASS)).containsOnlyOnce("gpu-tensor", "gpu-wrong-words");
    }
}
