package dev.gatun.solver.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.gatun.solver.Python;
import dev.gatun.solver.Solver;
import dev.gatun.solver.base.text.Json;
import dev.gatun.testing.Command;
import dev.gatun.testing.Gpu;
import dev.gatun.testing.MpiStack;
import dev.gatun.testing.Outcome;
import dev.gatun.testing.Project;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

public class LuleshIT {
    /** The fingerprint of a whole run. Unlike the energies it is our own, so it shows only that all runs agree. */
    public static final String EDGE_10 = "5e2724496743adf4";

    /** From the reference program. */
    record Known(int ranks, String options, int cycles, double originEnergy, String fingerprint) {}

    static final List<Known> KNOWN = List.of(
            new Known(1, "-s 5", 72, 7853.665102145845, "1bbebb054eba019c"),
            new Known(1, "-s 10", 231, 27205.31168470347, EDGE_10),
            new Known(8, "-s 5", 231, 27205.31168470347, EDGE_10),
            new Known(1, "-s 30", 932, 202507.47850719938, "387d8a2cce5e6502"),
            new Known(1, "-s 45", 1477, 423487.51134005643, "cddaaf8adce00a59"),
            new Known(8, "-s 30 -i 50 -p", 50, 17506358.823902737, "e835aa5033ca3f45"));

    record Result(int steps, double originEnergy, String fingerprint) {}

    @TempDir
    Path folder;

    private static Result result(Outcome outcome) {
        return Json.read(Json.write(Solver.report(outcome.expect(0)).result().orElseThrow()), Result.class);
    }

    private static void assertIs(Known known, Outcome outcome) {
        Result result = result(outcome);
        assertThat(result.steps()).isEqualTo(known.cycles());
        assertThat(result.originEnergy()).isCloseTo(known.originEnergy(), withinPercentage(1e-8));
        assertThat(result.fingerprint()).isEqualTo(known.fingerprint());
        if (known.options().contains("-p")) {
            assertThat(outcome.err())
                    .contains("cycle = 1, time = 6.852019e-07, dt=6.852019e-07", "cycle = 50, time = 1.295174e-05");
        }
    }

    private static List<String> words(String options) {
        return List.of((options + " --report -").split(" "));
    }

    private Outcome quick(int ranks, String options) {
        return MpiStack.quickestFor(ranks)
                .launch(ranks, Solver.scalar("lulesh", words(options)))
                .in(folder)
                .run();
    }

    private Outcome onGpu(int ranks, String options) {
        return Gpu.launch(ranks, Solver.with("lulesh", "--device", "gpu", words(options)))
                .in(folder)
                .run();
    }

    @ParameterizedTest
    @FieldSource("KNOWN")
    void onTheCpu(Known known) {
        boolean small = known.cycles() < 900 && !known.options().contains("-p");
        Project.assumeSmall(small);
        List<String> vectorised = Solver.with("lulesh", "--device", "cpu", words(known.options()));
        vectorised.add(1, "-Dgatun.cpu.sweep=vector");
        vectorised.addFirst("env");
        assertIs(
                known,
                small && !known.options().equals("-s 10")
                        ? quick(known.ranks(), known.options())
                        : MpiStack.quickestFor(known.ranks())
                                .launch(known.ranks(), vectorised)
                                .within(Duration.ofMinutes(10))
                                .run());
    }

    @ParameterizedTest
    @FieldSource("KNOWN")
    @Tag(Gpu.TAG)
    void onTheGpu(Known known) {
        assertIs(known, onGpu(known.ranks(), known.options()));
    }

    @Test
    @Tag(Gpu.TAG)
    void gpuAndCpuRanksGoOnFromEachOthersCheckpoints() {
        String saved = "--edge 10 --checkpoint saved --resume ";
        onGpu(3, saved + "-i 40 --halo ucx").expect(0);
        Gpu.launch(2, Solver.with("lulesh", "--device", "cpu", words(saved + "-i 90")))
                .in(folder)
                .run()
                .expect(0);
        assertIs(KNOWN.get(1), onGpu(2, saved + "--halo device"));
    }

    @Test
    void aCheckpointResumesOnOtherRanksAndRegionsAndTheMeshOpensInVtk() {
        String saved = "--edge 10 --checkpoint saved --resume ";
        quick(3, saved + "-i 20 --rank-grid 1x1x3 --threads 3 -r 30 -b 2 -c 0").expect(0);
        quick(4, saved + "-i 40 --halo ucx").expect(0);
        assertIs(KNOWN.get(1), quick(2, saved + "--output blast.vts --output e.npy --output e.png"));

        assertThat(Python.run(folder, """
                from vtkmodules.vtkIOXML import vtkXMLStructuredGridReader
                from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter
                from vtkmodules.util.numpy_support import vtk_to_numpy as array
                reader = vtkXMLStructuredGridReader()
                reader.SetFileName('blast.vts')
                sizes = vtkCellSizeFilter()
                sizes.SetInputConnection(reader.GetOutputPort())
                sizes.Update()
                mesh = sizes.GetOutput()
                cells = mesh.GetCellData()
                same(array(cells.GetArray('energy')).reshape(10, 10, 10), np.load('e.npy'))
                relative = array(cells.GetArray('Volume')) / 0.1125 ** 3
                assert abs(relative.sum() / array(cells.GetArray('relative_volume')).sum() - 1) < 0.05 and relative[0] > 10
                velocity = array(mesh.GetPointData().GetArray('velocity')).reshape(11, 11, 11, 3)
                assert (velocity[:, :, 0, 0] == 0).all() and velocity[0, 0, 3, 0] > 0
                print(mesh.GetNumberOfPoints(), cells.GetArray('energy').GetValue(0).__round__(3))
                """)).isEqualTo("1331 27205.312");
    }

    @Test
    void aCheckpointWhoseForcesWereAddedOneByOneResumesAndTheReportSaysSo() throws IOException {
        try (InputStream stored = LuleshIT.class.getResourceAsStream("/version-1/lulesh-step-30.ckpt")) {
            Files.copy(stored, Files.createDirectory(folder.resolve("saved")).resolve("step-30.ckpt"));
        }
        quick(1, "-s 5 --checkpoint saved --resume -i 50").expect(0);

        Outcome outcome = quick(1, "-s 5 --checkpoint saved --resume");

        assertThat(result(outcome).originEnergy()).isCloseTo(KNOWN.getFirst().originEnergy(), withinPercentage(1e-8));
        assertThat(Solver.report(outcome).result().orElseThrow().text("sums")).contains("pairwise after step 30");
    }

    @Test
    void itEndsWithTheReferencesLinesUnlessQuiet() {
        List<String> lines = Command.of(Solver.scalar("lulesh", "-s", 5, "-p"))
                .run()
                .expect(0)
                .out()
                .lines()
                .toList();
        assertThat(lines)
                .containsSubsequence(
                        "cycle = 72, time = 1.000000e-02, dt=1.193338e-04",
                        "Run completed:",
                        "   Problem size        =  5",
                        "   MPI tasks           =  1",
                        "   Iteration count     =  72",
                        "   Final Origin Energy =  7.853665e+03");
        assertThat(lines.getLast()).matches("FOM {18}= +[\\d.]+ \\(z/s\\)");
        assertThat(Command.of(Solver.scalar("lulesh", "-s", 1, "-p", "-q"))
                        .run()
                        .expect(0)
                        .out())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "2|-s 1|not 2: --edge 2 would do",
                "1|-s 9000|would fit",
                "1|-s 5 --edge 5|give one of them",
                "1|-r 100 -b 9|-b 4 would do"
            })
    void whatCannotBeRunIsRefused(int ranks, String options, String cause) {
        assertThat(quick(ranks, options).expect(2).err()).contains(cause);
    }
}
