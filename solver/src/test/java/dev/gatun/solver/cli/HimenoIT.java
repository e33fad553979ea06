package dev.gatun.solver.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.gatun.solver.Python;
import dev.gatun.solver.Solver;
import dev.gatun.solver.diagnosis.report.Report;
import dev.gatun.solver.rank.job.ReportFile;
import dev.gatun.testing.Command;
import dev.gatun.testing.Gpu;
import dev.gatun.testing.MpiStack;
import dev.gatun.testing.Outcome;
import dev.gatun.testing.Project;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

class HimenoIT {
    /** Known from the original's arithmetic, with Gosa summed in double. {@code bitSum} is of all p, modulo 2^32. */
    record Known(String size, int steps, double gosa, String bitSum) {}

    static final List<Known> KNOWN = List.of(
            new Known("XS", 3, 6.229796414519e-03, "c3e71f17"),
            new Known("XS", 100, 2.317158918159e-03, "71da9228"),
            new Known("S", 100, 2.147504499036e-03, "3cf4656b"),
            new Known("M", 3, 1.693458808768e-03, "0d42a875"),
            new Known("L", 3, 8.606862321311e-04, "c6dd7eee"));

    private static final Known XS = KNOWN.get(1);

    @TempDir
    Path folder;

    private static List<String> scalar(Object... args) {
        return Solver.scalar("himeno", args);
    }

    private Outcome run(int ranks, Object... args) {
        return MpiStack.quickestFor(ranks)
                .launch(ranks, scalar(args))
                .in(folder)
                .run();
    }

    private void assertIs(Known known, Outcome outcome) throws IOException {
        Report report = Solver.report(outcome.expect(0));
        assertThat(Solver.result(report).steps()).isEqualTo(known.steps());
        assertThat(Solver.result(report).gosa().orElseThrow()).isCloseTo(known.gosa(), withinPercentage(1e-7));
        ByteBuffer p = ByteBuffer.wrap(Files.readAllBytes(folder.resolve("p.npy")))
                .order(ByteOrder.LITTLE_ENDIAN)
                .position(128);
        int sum = 0;
        while (p.hasRemaining()) {
            sum += p.getInt();
        }
        assertThat(HexFormat.of().toHexDigits(sum)).isEqualTo(known.bitSum());
    }

    private static List<String> command(Known known, String device) {
        return Solver.with(
                "himeno",
                known.size(),
                "--steps",
                known.steps(),
                "--device",
                device,
                "--output",
                "p.npy",
                "--report",
                "-");
    }

    @ParameterizedTest
    @FieldSource("KNOWN")
    void onTheCpu(Known known) throws IOException {
        Project.assumeSmall(known.equals(XS));
        Outcome outcome = Command.of(command(known, "cpu"))
                .env("JAVA_TOOL_OPTIONS", "-Dgatun.cpu.sweep=vector")
                .in(folder)
                .run();
        assertIs(known, outcome);
        assertThat(outcome.err()).contains("-bit vector sweep", "MFLOPS", "Gosa");
    }

    @ParameterizedTest
    @FieldSource("KNOWN")
    @Tag(Gpu.TAG)
    void onTheGpu(Known known) throws IOException {
        Gpu.assumePresent();
        assertIs(known, Command.of(command(known, "gpu")).in(folder).run());
    }

    @Test
    @Tag(Gpu.TAG)
    void gpuRanksWriteWhatTheCpuWrites() throws IOException {
        Gpu.assumePresent();
        Command.of(Solver.with("himeno", "XS", "--device", "cpu", "--steps", 40, "--checkpoint", "saved"))
                .in(folder)
                .run()
                .expect(0);
        Command.of(Solver.with(
                        "himeno",
                        "XS",
                        "--device",
                        "cpu",
                        "--steps",
                        100,
                        "--output",
                        "cpu.vti",
                        "--output",
                        "cpu.png"))
                .in(folder)
                .run()
                .expect(0);
        List<String> resume = command(XS, "gpu");
        resume.addAll(
                List.of("--rank-grid 2x1x2 --checkpoint saved --resume --output gpu.vti --output gpu.png".split(" ")));
        assertIs(XS, Gpu.launch(4, resume).in(folder).run());
        assertThat(folder.resolve("gpu.vti")).hasSameBinaryContentAs(folder.resolve("cpu.vti"));
        assertThat(folder.resolve("gpu.png")).hasSameBinaryContentAs(folder.resolve("cpu.png"));
    }

    @Test
    void theReportHasItsMeritByTheOriginalsCount() {
        Instant before = Instant.now().minusSeconds(1);
        Report report =
                Solver.report(run(2, "xs", "--steps", 5, "--report", "-").expect(0));

        assertThat(report.workload()).contains("himeno");
        assertThat(Instant.parse(report.startedAt().orElseThrow())).isBetween(before, Instant.now());
        assertThat(report.merit().orElseThrow().unit()).isEqualTo("GFLOP/s");
        assertThat(report.merit().orElseThrow().value())
                .isCloseTo(
                        34.0 * 29 * 29 * 61 * 5 / report.timing().orElseThrow().solveSeconds() / 1e9,
                        withinPercentage(1e-9));
        assertThat(report.timing().orElseThrow().exchanges()).isEqualTo(5);
        assertThat(report.halo().messageBytes()).isEqualTo(32 * 64 * Float.BYTES);
        assertThat(report.result().orElseThrow().text("rank_grid")).contains("2x1x1");
        assertThat(report.transports()).hasSize(2);
    }

    @Test
    void aCheckpointResumesOnAnotherGridAndFilesOpenInNumpyAndVtk() throws IOException {
        run(4, "XS", "--steps", 40, "--rank-grid", "1x2x2", "--checkpoint", "saved")
                .expect(0);
        run(1, "XS", "--steps", 70, "--checkpoint", "saved", "--resume").expect(0);
        List<Object> rest = List.of(
                "XS", "--steps", 100, "--checkpoint", "saved", "--resume", "--output", "p.npy", "--report", "-");
        Outcome resumed = run(3, rest, "--rank-grid", "1x1x3", "--output", "p.vti", "--output", "three.png");
        assertIs(XS, resumed);
        assertThat(Solver.result(Solver.report(resumed)).resumedAt()).contains(70L);
        // With no sweep left to take, Gosa comes from the checkpoint.
        assertIs(XS, run(1, rest, "--output", "one.png"));

        assertThat(folder.resolve("three.png")).hasSameBinaryContentAs(folder.resolve("one.png"));
        assertThat(Python.run(folder, """
                from vtkmodules.vtkIOXML import vtkXMLImageDataReader
                from vtkmodules.util.numpy_support import vtk_to_numpy
                p = np.load('p.npy')
                reader = vtkXMLImageDataReader()
                reader.SetFileName('p.vti')
                reader.Update()
                image = reader.GetOutput()
                same(vtk_to_numpy(image.GetPointData().GetArray('p')).reshape(p.shape), p)
                print(p.dtype, p.shape, p[0, 0, 0], p[-1, 0, 0], image.GetDimensions())
                """)).isEqualTo("float32 (32, 32, 64) 0.0 1.0 (64, 32, 32)");
        assertThat(run(1, "S", "--steps", 200, "--checkpoint", "saved", "--resume")
                        .expect(2)
                        .err())
                .contains("another problem", "size XS", "size S");
    }

    @Test
    void aTimedRunSaysHowManySweepsItTookAndComparesWithThatMany() {
        List<String> timedRun = List.of("XS", "--time", "0.5", "--checkpoint", "saved", "--resume", "--report");
        run(2, timedRun, "timed.json").expect(0);
        Report timed = ReportFile.read(folder.resolve("timed.json"));
        assertThat(timed.timing().orElseThrow().solveSeconds()).isGreaterThanOrEqualTo(0.5);
        // The time is for all runs together, or a job that requeues itself would never end.
        assertThat(Solver.result(Solver.report(run(1, timedRun, "-").expect(0))).steps())
                .isEqualTo(Solver.result(timed).steps());
        run(1, "XS", "--steps", Solver.result(timed).steps(), "--report", "counted.json")
                .expect(0);

        assertThat(Command.of(Solver.quick("compare", "timed.json", "counted.json"))
                        .in(folder)
                        .run()
                        .expect(0)
                        .out())
                .contains("same: " + Solver.result(timed).fingerprint(), "GFLOP/s");
    }

    @Test
    void tasksThatAreNotOneJobAreToldThatAndNotToChangeTheirGrid() {
        assertThat(MpiStack.MPICH_4
                        .launch(2, scalar("XS", "--rank-grid", "2x1x1"))
                        .env("GATUN_LIBMPI", MpiStack.OPEN_MPI_4.library().toString())
                        .run()
                        .expect(3)
                        .err())
                .contains("singleton-ranks")
                .doesNotContain("would do");
    }

    @Test
    void aSizeThatDoesNotFitIsRefusedBeforeAllocating() {
        List<String> command =
                new ArrayList<>(List.of("bash", "-c", "ulimit -v 8000000 && MALLOC_ARENA_MAX=2 exec \"$@\"", "-"));
        command.addAll(scalar("XL", "--steps", 1));
        command.add(command.indexOf("-jar"), "-Xmx256m");
        assertThat(Command.of(command).run().expect(2).err()).contains("Himeno's size XL needs 15.1 GB of");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            XXL                                 | expected one of [XS, S, M, L, XL]
            XS --steps 3 --time 5               | mutually exclusive
            XS --time 0                         | must be more than no time
            XS --rank-grid 2x2                  | three counts of ranks
            XS --rank-grid 2x1x1                | is for 2 ranks, and the job has 1: 1x1x1 would do
            XS --output p.dat                   | .dat is for 2-D fields
            XS --time 1 --output p{step}.npy    | need --print-interval
            """)
    void isRefusedWithTheCause(String args, String message) {
        assertThat(Command.of(scalar(List.of(args.split(" ", -1))))
                        .in(folder)
                        .run()
                        .expect(2)
                        .err())
                .containsOnlyOnce("gatun: error:")
                .contains(message);
        assertThat(folder).isEmptyDirectory();
    }
}
