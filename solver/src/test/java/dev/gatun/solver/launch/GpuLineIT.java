package dev.gatun.solver.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.gatun.solver.Solver;
import dev.gatun.solver.base.text.Json;
import dev.gatun.solver.diagnosis.evidence.Profile;
import dev.gatun.solver.diagnosis.evidence.Usage;
import dev.gatun.solver.diagnosis.report.Finding;
import dev.gatun.solver.diagnosis.report.Report;
import dev.gatun.testing.Command;
import dev.gatun.testing.Gpu;
import dev.gatun.testing.MpiStack;
import dev.gatun.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag(Gpu.TAG)
@Isolated("it measures the card's use")
class GpuLineIT {
    private static final String ENDLESS = """
        __global__ void await(volatile int *flag) { while (!*flag) {} }
        int main() {
          int *flag;
          cudaMalloc(&flag, sizeof *flag);
          cudaMemset(flag, 0, sizeof *flag);
          await<<<1, 1>>>(flag);
          return cudaDeviceSynchronize();
        }
        """;

    /** Takes turns on the host and the card, so many milliseconds each, and prints the share of its time that it waited for the card. */
    private static final String TURNS = """
        #include <chrono>
        #include <cstdio>
        #include <cstdlib>
        __device__ long long nanos() { long long now; asm volatile("mov.u64 %0, %globaltimer;" : "=l"(now)); return now; }
        __global__ void spin(long long span) { for (long long start = nanos(); nanos() - start < span;) {} }
        static double now() { return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count(); }
        __attribute__((noinline)) static void prepare(double seconds) {
          for (double start = now(); now() - start < seconds;) for (volatile int i = 0; i < 10000; i = i + 1) {}
        }
        int main(int, char **words) {
          double began = now(), computed = 0;
          while (now() - began < 12) {
            double start = now();
            prepare(atof(words[1]) / 1e3);
            computed += now() - start;
            spin<<<1, 1>>>(atof(words[2]) * 1e6);
            if (cudaDeviceSynchronize()) return 1;
          }
          printf("%f", 1 - computed / (now() - began));
        }
        """;

    private static void compile(Path folder, String name, String source) throws IOException {
        Gpu.assumePresent();
        Files.writeString(folder.resolve(name + ".cu"), source);
        Command.of("nvcc", "-g", "-arch=native", name + ".cu", "-o", name)
                .in(folder)
                .run()
                .expect(0);
    }

    @ParameterizedTest
    @CsvSource({"1, 19, ''", "18, 2, gpu-idle"})
    void aBusyCardIsToldFromAStarvedOne(int onHost, int onCard, String warning, @TempDir Path folder)
            throws IOException {
        compile(folder, "turns", TURNS);

        Outcome outcome = Command.of(Solver.with(
                        "watch", "--report", "watch.json", "--", "mpirun", "-n", "1", "./turns", onHost, onCard))
                .in(folder)
                .run()
                .expect(0);

        Report report = Json.read(Files.readString(folder.resolve("watch.json")), Report.class);
        Usage rank = report.usage().getFirst();
        Profile.Gpu card = report.profile().orElseThrow().gpus().getFirst();
        assertThat(rank.share(Usage.Kind.GPU_WAIT))
                .as("%s", outcome)
                .isCloseTo(Double.parseDouble(outcome.out()), within(0.05));
        assertThat(card.use()).as("%s", outcome).isCloseTo(onCard / 20.0, within(0.15));
        assertThat(rank.gpu()).hasValue(card.uuid());
        assertThat(String.join(" ", Solver.problems(report))).as("%s", outcome).isEqualTo(warning);
    }

    /** It might be a long kernel, so watch does not end the job. */
    @Test
    void aRankBehindAKernelThatNeverEndsIsNamed(@TempDir Path folder) throws IOException {
        compile(folder, "endless", ENDLESS);

        Outcome outcome = Command.of(Solver.with(
                        "watch",
                        "--stall",
                        "3s",
                        "--end-on-stall",
                        "--",
                        "mpirun",
                        "-n",
                        "1",
                        "timeout",
                        "15",
                        "./endless"))
                .in(folder)
                .run()
                .expect(124);

        assertThat(outcome.err())
                .contains(
                        "may be stalled",
                        "waiting for the GPU in cudaDeviceSynchronize, called from main (endless.cu:7)");
    }

    /** A program that does not link MPI itself may load CUDA, so its stand-ins take a GPU. */
    @Test
    void transportsWithNoCudaGetAVerifiedFix() {
        Gpu.assumePresent();
        Report report = Solver.report(Command.of(Solver.with(
                        "doctor",
                        "--libmpi",
                        Objects.requireNonNullElseGet(
                                System.getenv("GATUN_LIBMPI"),
                                () -> MpiStack.OPEN_MPI_5.library().toString()),
                        "--report",
                        "-",
                        "--",
                        "mpirun",
                        "-n",
                        "2",
                        "hostname"))
                .env(MpiStack.OPEN_MPI_OVER_UCX)
                .env("UCX_TLS", "self,sm")
                .within(Duration.ofMinutes(4))
                .run()
                .expect(3));
        Finding finding = report.findings().getFirst();
        assertThat(finding.id()).isEqualTo("ucx-no-cuda");
        assertThat(finding.fix()).startsWith("export UCX_TLS=self,sm,cuda_copy");
        assertThat(finding.verified()).hasValue(true);
    }
}
