package dev.gatun.solver.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.solver.Python;
import dev.gatun.solver.Solver;
import dev.gatun.solver.base.text.Values;
import dev.gatun.solver.diagnosis.report.Report;
import dev.gatun.testing.Command;
import dev.gatun.testing.Outcome;
import dev.gatun.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MultigridIT {
    private static final String METHOD = "--method multigrid ";

    @TempDir
    Path folder;

    private Outcome solve(String options) {
        return Command.of(Solver.quick(List.of(options.split(" +", -1))))
                .in(folder)
                .run();
    }

    /** In one launch. Returns their summaries. */
    private String solveAll(String... lines) throws IOException {
        Files.write(folder.resolve("runs.txt"), List.of(lines));
        return Command.of(Project.java(SolveRuns.class, "runs.txt", "--device", "cpu"))
                .in(folder)
                .run()
                .expect(0)
                .out();
    }

    @Test
    void withTheDefaultsItAgreesWithALongJacobiRun() throws IOException {
        Files.writeString(folder.resolve("plate.in"), "dimension_nb 41\ncorner 100\nmax_steps 2\n");
        Report report = Solver.report(solve(METHOD + "plate.in --output fast.npy --output fast.png --report -")
                .expect(0));
        solve("plate.in --steps 12000 --output slow.npy").expect(0);

        Solver.Result result = Solver.result(report);
        assertThat(report.workload()).contains("multigrid");
        assertThat(result.converged()).contains(true);
        assertThat(report.result().orElseThrow().number("cycles"))
                .isEqualTo((double) result.steps())
                .isBetween(5.0, 8.0);
        assertThat(Double.parseDouble(
                        Python.run(folder, "print(abs(np.load('fast.npy') - np.load('slow.npy')).max())")))
                .isLessThan(result.errorEstimate().orElseThrow());
        assertThat(result.errorEstimate().orElseThrow()).isLessThan(1e-7);
    }

    @Test
    void aStartOfOneValueGivesWayToFullMultigridWhichSavesCycles() throws IOException {
        Python.run(folder, """
                u = np.zeros((402, 402))
                u[-1] = np.sin(np.linspace(0, np.pi, 402))
                np.save('even.npy', u)
                u[200, 200] = 1e-9
                np.save('guess.npy', u)
                """);
        String rest = ".npy --source 1e-5 --tolerance 1e-8 --report - --output ";
        Values even = Solver.report(
                        solve(METHOD + "--initial even" + rest + "a.npy").expect(0))
                .result()
                .orElseThrow();
        Values guess = Solver.report(
                        solve(METHOD + "--initial guess" + rest + "b.npy").expect(0))
                .result()
                .orElseThrow();

        assertThat(even.text("start")).contains("full-multigrid");
        assertThat(guess.text("start")).isEmpty();
        assertThat(even.number("cycles")).isLessThan(guess.number("cycles"));
        assertThat(Double.parseDouble(Python.run(folder, "print(abs(np.load('a.npy') - np.load('b.npy')).max())")))
                .isLessThan(2e-8);
    }

    @Test
    void aSmoothProblemConvergesToSecondOrderInTheSpacing() throws IOException {
        String problem = """
                def problem(n):
                    y, x = np.mgrid[:n + 1, :n + 1] / n
                    u, k = np.sin(2 * x) * np.exp(y), 1 + x * x
                    return u, k, 3 * k * u - 4 * x * np.cos(2 * x) * np.exp(y)
                """;
        Python.run(folder, problem + """
                for n in 16, 32, 64:
                    u, k, f = problem(n)
                    u[1:-1, 1:-1] = 0
                    np.save(f'u{n}', u), np.save(f'k{n}', k), np.save(f'f{n}', f)
                """);
        solveAll(Stream.of(16, 32, 64)
                .map(n -> (METHOD + "--initial u#.npy --conductivity k#.npy --source f#.npy --output out#.npy")
                                .replace("#", "" + n)
                        + " --spacing " + 1.0 / n)
                .toArray(String[]::new));
        assertThat(Python.run(folder, problem + """
                errors = [abs(np.load(f'out{n}.npy') - problem(n)[0]).max() for n in (16, 32, 64)]
                print(*np.log2(np.divide(errors[:-1], errors[1:])).round(1))
                """)).isEqualTo("2.0 2.0");
    }

    /** One material is set up on small models, and a file of ones on the whole grid. Each level's parity counts. */
    @Test
    void oneMaterialGivesTheBitsOfAFileOfOnes() throws IOException {
        Python.run(folder, """
                for case, shape in enumerate([(257, 128), (255, 202), (25, 1100), (99, 2)]):
                    np.save(f'u{case}', np.random.default_rng(case).random(np.add(shape, 2)))
                    np.save(f'k{case}', np.ones(np.add(shape, 2), 'u1'))
                """);
        List<String> sides =
                List.of("", " --insulated bottom,right", " --insulated top", " --insulated left,right,bottom");
        List<String> fingerprints = solveAll(IntStream.range(0, 2 * sides.size())
                        .mapToObj(run -> (METHOD + "--source 0.01 --initial u#.npy"
                                                + (run % 2 == 0 ? "" : " --conductivity k#.npy"))
                                        .replace("#", "" + run / 2)
                                + sides.get(run / 2))
                        .toArray(String[]::new))
                .lines()
                .filter(line -> line.startsWith("fingerprint"))
                .toList();
        assertThat(fingerprints).hasSize(2 * sides.size());
        for (int run = 0; run < fingerprints.size(); run += 2) {
            assertThat(fingerprints.get(run)).isEqualTo(fingerprints.get(run + 1));
        }
    }

    /** At 2^k + 1 cells, every level has a point beside the far end. The answer is zero. */
    @Test
    void longInsulatedStripsConvergeAsSquaresDo() throws IOException {
        Python.run(folder, """
                for case, shape in enumerate([(4097, 17), (9, 1025), (5000, 20)]):
                    np.save(f'u{case}', np.pad(np.ones(shape), 1))
                """);
        List<String> sides = List.of("left,right,top", "top,bottom,left", "left,right");
        solveAll(IntStream.range(0, sides.size())
                .mapToObj(run -> (METHOD
                                        + "--initial u#.npy --tolerance 1e-4 --output out#-{step}.npy --print-interval 1 --insulated ")
                                .replace("#", "" + run)
                        + sides.get(run))
                .toArray(String[]::new));
        assertThat(Python.run(
                        folder,
                        "print([bool(abs(np.load(f'out{case}-00002.npy')).max() < 0.01) for case in range(3)])"))
                .isEqualTo("[True, True, True]");
    }

    /** The answer is zero. */
    @Test
    void twoMaterialsAtRandomTakeUnderFiftyCycles() throws IOException {
        Python.run(folder, """
                for case, (rows, columns, block) in enumerate([(500, 500, 7), (500, 500, 1), (20000, 3, 1)]):
                    good = np.random.default_rng(case).random((rows + 2, columns + 2)) < 0.5
                    np.save(f'k{case}', np.where(good, 1e4, 1).repeat(block, 0).repeat(block, 1)[:rows + 2, :columns + 2])
                    np.save(f'u{case}', np.pad(100 * np.random.default_rng(9).random((rows, columns)), 1))
                """);
        String summaries = solveAll(IntStream.range(0, 3)
                .mapToObj(run -> (METHOD + "--initial u#.npy --conductivity k#.npy --tolerance 1e-6 --output out#.npy")
                        .replace("#", "" + run))
                .toArray(String[]::new));
        assertThat(SolveRuns.values(summaries, "tolerance"))
                .hasSize(3)
                .allMatch(line -> line.matches("met after [1-4]\\d cycles.*"));
        assertThat(Python.run(
                        folder, "print([bool(abs(np.load(f'out{case}.npy')).max() < 1e-6) for case in range(3)])"))
                .isEqualTo("[True, True, True]");
    }

    @Test
    void withNoRoomForAlgebraicLevelsItWarnsAndStillSolves() {
        Python.run(folder, "np.save('k', np.where(np.random.default_rng(1).random((402, 402)) < 0.5, 1e4, 1))");
        String options = METHOD + "--size 400 --conductivity k.npy --tolerance 1 ";
        List<String> cramped = Solver.quick(List.of((options + "--report a.json --output a.npy").split(" ", -1)));
        cramped.add(1, "-Xmx48m");

        assertThat(Command.of(cramped).in(folder).run().expect(0).err())
                .containsOnlyOnce("of Java's heap")
                .contains("-Xmx1g");
        assertThat(solve(options + "--report b.json --output b.npy").expect(0).out())
                .contains("algebraic");
        assertThat(solve("compare a.json b.json").expect(0).out()).contains("not comparable");
        assertThat(Python.run(folder, "print(abs(np.load('a.npy') - np.load('b.npy')).max() < 1)"))
                .isEqualTo("True");
    }

    @Test
    void neitherAWildGuessNorUnusedCellsLoosenTheAnswer() throws IOException {
        Python.run(folder, """
                u, f = plate(12, 100, 0.5), np.zeros((14, 14))
                u[0, 0] = u[5, -1] = f[0, 3] = 1e300
                np.save('u', u), np.save('f', f)
                """);
        String common = METHOD + "--insulated right --output ";
        solveAll(
                common + "clean.npy --size 12",
                common + "guess.npy --size 12 --fill 1e200",
                common + "unused.npy --initial u.npy --source f.npy");
        assertThat(
                        Python.run(
                                folder,
                                "print([bool(abs(np.load(name) - np.load('clean.npy'))[1:, 1:].max() < 2e-7) for name in ('guess.npy', 'unused.npy')])"))
                .isEqualTo("[True, True]");
    }

    @Test
    void snapshotsShowAFieldThatASourceTakesOutOfItsStartingRange() {
        solve(METHOD + "--size 20 --corner 0 --fill 0 --source 1 --print-interval 1 --animation u.gif --output u.png")
                .expect(0);
        assertThat(Python.run(folder, """
                from PIL import Image, ImageSequence
                frames = [np.asarray(frame.convert('RGB')) for frame in ImageSequence.Iterator(Image.open('u.gif'))]
                same(frames[-1][40:, :620], np.asarray(Image.open('u.png').convert('RGB'))[40:, :620])
                print(len({frame.shape for frame in frames}))
                """)).isEqualTo("1");
    }

    @Test
    void aToleranceBelowRoundingFailsWithTheBestFieldThereIs() {
        Outcome outcome = solve(METHOD + "--size 30 --tolerance 1e-17 --output u.npy --report -")
                .expect(1);
        Solver.Result result = Solver.result(Solver.report(outcome));
        assertThat(outcome.err())
                .contains(
                        "the tolerance 1e-17 is below what doubles allow for this problem: the error is estimated under");
        assertThat(result.converged()).contains(false);
        assertThat(result.errorEstimate().orElseThrow()).isBetween(1e-15, 1e-12);
        assertThat(Python.run(folder, "u = np.load('u.npy'); print(abs(after(u, 5000) - u).max() < 1e-12)"))
                .isEqualTo("True");
    }

    @Test
    void compareTellsProblemsApartAndFindsOneFieldForEach() {
        solve(METHOD + "--size 20 --source 1 --insulated top,left --report a.json")
                .expect(0);
        solve(METHOD + "--size 20 --source 1e0 --insulated Left --insulated TOP --threads 3 --report b.json")
                .expect(0);
        solve(METHOD + "--size 20 --source 1 --insulated top --report c.json").expect(0);
        assertThat(solve("compare a.json b.json").expect(0).out()).contains("same: ");
        assertThat(solve("compare a.json c.json").expect(0).out()).contains("not comparable");
    }

    @Test
    void aJacobiRunThatEndsFarFromItsTolerancePointsHere() {
        assertThat(solve("--size 50 --steps 10 --tolerance 1e-6").expect(0).err())
                .contains("--method multigrid");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a = a[:, 1:]     | --source a.npy       | --source: a.npy is 7 x 6, and the field, with its ring, is 7 x 7
            a[2, 3] = np.nan | --source a.npy       | a.npy: the value at [2, 3] is NaN, and every one must be finite
            a[0, 4] = 0      | --conductivity a.npy | a.npy: the value at [0, 4] is 0, and a conductivity must be more than 0
            a[1, 1] = 1e-13  | --conductivity a.npy | the largest may be at most 1e12 times the least
                             | --source a.npy --output a.npy | a.npy is named twice
            """)
    void aBadFileIsRefusedWithThePlace(String damage, String options, String message) {
        Python.run(folder, "a = np.ones((7, 7))\n" + Objects.requireNonNullElse(damage, "") + "\nnp.save('a', a)");
        assertThat(solve(METHOD + "--size 5 " + options).expect(2).err()).contains(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --spacing 2                                            | --spacing needs --method multigrid
            --method multigrid --insulated top,left,right,bottom   | all four sides
            --method multigrid --insulated up                      | 'up' is not top, bottom, left or right
            --method multigrid --source 0,5                        | --source: '0,5' is ambiguous
            --method multigrid --conductivity 2                    | --conductivity takes a .npy file, and there is no '2'
            --method multigrid --source inf                        | --source: 'inf' must be finite
            --method multigrid --size 5 --source 1e200 --spacing 1e50 | spacing^2 x source / conductivity has values over
            --method multigrid --checkpoint saved                  | --checkpoint needs --method jacobi
            --method multigrid --size 1e7                          | multigrid on a 10000000 x 10000000 grid needs
            """)
    void badOptionsAreRefusedWithTheCause(String options, String message) {
        assertThat(solve(options).expect(2).err()).contains(message);
    }
}
