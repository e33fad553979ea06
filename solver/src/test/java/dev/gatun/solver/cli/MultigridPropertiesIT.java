package dev.gatun.solver.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.solver.Python;
import dev.gatun.testing.Command;
import dev.gatun.testing.Gpu;
import dev.gatun.testing.MpiStack;
import dev.gatun.testing.Project;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seeded problems whose source NumPy makes from a chosen solution: odd and thin shapes, rough materials, insulated sides. */
class MultigridPropertiesIT {
    /** The last cases, which need algebraic levels. */
    private static final int MIXTURES = 5;

    private static final int CASES = Integer.getInteger("gatun.tries", Project.LARGE ? 28 : 14) + MIXTURES;

    @TempDir
    static Path folder;

    private static String alone;

    @BeforeAll
    static void poseAndSolveAlone() {
        Python.run(folder, "cases = " + CASES + "\n" + """
                random = np.random.default_rng(20261229)

                def material(kind, shape):
                    y, x = np.mgrid[:shape[0], :shape[1]] / np.array(shape)[:, None, None]
                    blocks = np.kron(random.random(shape) < 0.4, np.ones((5, 5)))[:shape[0], :shape[1]] > 0
                    good = [None, (x - 0.5) ** 2 + (y - 0.4) ** 2 < 0.07, x + y > 0.9, blocks, random.random(shape) < 0.5][min(kind, 4)]
                    return np.ones(shape) if kind == 0 else 10 ** (4 * random.random(shape)) if kind == 5 else np.where(good, 1e4, 1.0)

                # Rows, columns, the good conductor's share, and its conductivity.
                mixtures = [(120, 131, 0.5, 1e4), (3, 1500, 0.5, 1e4), (1200, 5, 0.4, 1e5), (71, 64, 0.6, 1e7), (23, 90, 0.45, 1e6)]

                with open('cases.txt', 'w') as lines:
                    for case in range(cases):
                        sides = [random.integers(6, 20), random.integers(200, 700)] if case % 7 == 0 else random.integers(40, 110, 2) * (1 if case % 6 else 3) + case % 5
                        sides = random.permutation([random.integers(1, 4), random.integers(3, 900)] if case % 7 == 1 else sides)
                        mixture = mixtures[case - cases] if case >= cases - len(mixtures) else None
                        sides = mixture[:2] if mixture else sides
                        shape = tuple(int(side) + 2 for side in sides)
                        scale = [1, 1, 1e-200, 1e200][case % 4]
                        k = material(case % 6, shape) * (10 ** random.uniform(-9, 9) if case % 6 else 1)
                        k = np.where(random.random(shape) < mixture[2], mixture[3], 1) if mixture else k
                        y, x = np.mgrid[:shape[0], :shape[1]] / max(shape)
                        u = scale * (np.sin(5 * x + 1) * np.cos(3 * y) + random.integers(2) * random.random(shape))
                        insulated = list(random.permutation(['top', 'bottom', 'left', 'right'])[:random.integers(4)])
                        h = random.choice([1, 0.03])
                        f = np.zeros(shape)
                        inner = np.s_[1:-1, 1:-1]
                        for side, there, edge in [('top', np.s_[:-2, 1:-1], np.s_[0]), ('bottom', np.s_[2:, 1:-1], np.s_[-1]),
                                                  ('left', np.s_[1:-1, :-2], np.s_[:, 0]), ('right', np.s_[1:-1, 2:], np.s_[:, -1])]:
                            face = 2 / (1 / k[inner] + 1 / k[there])
                            face[edge] *= side not in insulated
                            f[inner] -= face * (u[there] - u[inner]) / h ** 2
                        start = u.copy()
                        start[inner] = scale * random.choice([0, 3]) * random.random(u[inner].shape)
                        for name, array in dict(u=u, start=start, f=f, k=k).items():
                            np.save(f'{name}{case}', array)
                        print(f'--method multigrid --initial start{case}.npy --source f{case}.npy --spacing {h} --output out{case}.npy',
                              f'--tolerance {scale * 10.0 ** -random.integers(*(3, 5) if mixture else (1, 8))}',
                              *([f'--conductivity k{case}.npy'] if case % 6 or mixture else []),
                              *(['--insulated', ','.join(insulated)] if insulated else []), file=lines)
                """);
        alone = Command.of(runs(2)).in(folder).run().expect(0).out();
    }

    private static List<String> runs(int threads) {
        return Project.java(SolveRuns.class, "cases.txt", "--device", "cpu", "--threads", "" + threads);
    }

    @Test
    void theTrueErrorIsWithinTheEstimateAndThatWithinTheTolerance() {
        assertErrorsAreBounded(alone);
    }

    @Test
    void mixturesGetAlgebraicLevelsAndNoSolveTakesFiftyCycles() {
        assertThat(List.of(alone.split("(?m)^problem ", -1)).reversed().subList(0, MIXTURES))
                .allMatch(summary -> summary.contains("algebraic"));
        assertThat(SolveRuns.values(alone, "tolerance"))
                .hasSize(CASES)
                .allMatch(line -> Integer.parseInt(line.split(" ", -1)[2]) < 50);
    }

    /** Of the outputs that the last launch left. */
    private static void assertErrorsAreBounded(String summaries) {
        String estimates = SolveRuns.values(summaries, "error").stream()
                .map(line -> line.split(" ", -1)[2])
                .collect(Collectors.joining(", "));
        assertThat(Python.run(folder, "estimates = [" + estimates + "]\n" + """
                for case, line in enumerate(open('cases.txt')):
                    words = line.split()
                    out, u = np.load(f'out{case}.npy'), np.load(f'u{case}.npy')
                    error = abs(out - u)[1:-1, 1:-1].max()
                    # The summary has three digits.
                    assert error <= estimates[case] <= 1.005 * float(words[words.index('--tolerance') + 1]), (line, error, estimates[case])
                    for side, ring, edge in [('top', np.s_[0, 1:-1], np.s_[1, 1:-1]), ('bottom', np.s_[-1, 1:-1], np.s_[-2, 1:-1]),
                                             ('left', np.s_[1:-1, 0], np.s_[1:-1, 1]), ('right', np.s_[1:-1, -1], np.s_[1:-1, -2])]:
                        same(out[ring], out[edge] if side in line else u[ring])
                print(case + 1)
                """))
                .isEqualTo("" + CASES);
    }

    @Test
    void theVectorKernelsGiveTheSameBits() {
        List<String> command = runs(1);
        command.add(1, "-Dgatun.cpu.sweep=vector");
        String vectorised = Command.of(command).in(folder).run().expect(0).out();
        assertThat(SolveRuns.values(vectorised, "device")).hasSize(CASES).allMatch(line -> line.contains("vector"));
        assertThat(SolveRuns.values(vectorised, "fingerprint")).isEqualTo(SolveRuns.values(alone, "fingerprint"));
    }

    /** Three ranks share one axis, and four both, unless the grid is thin. */
    @ParameterizedTest
    @CsvSource({"3, 1", "4, 3"})
    void anyRanksAndThreadsGiveTheSameBits(int ranks, int threads) {
        Project.assumeSmall(ranks == 4);
        String together = MpiStack.OPEN_MPI_4
                .launch(ranks, runs(threads))
                .in(folder)
                .run()
                .expect(0)
                .out();
        assertSameBits(together);
    }

    /** Few rows are long enough to be built in the GPU's global memory, unless the limit is lowered. */
    @ParameterizedTest
    @CsvSource({"1, auto, 48", "4, staged, 48", "2, device, 2", "3, ucx, 48"})
    @Tag(Gpu.TAG)
    void soDoGpus(int ranks, String halo, int shortRow) {
        List<String> command = Project.java(SolveRuns.class, "cases.txt", "--device", "gpu", "--halo", halo);
        command.add(1, "-Dgatun.gpu.shortRow=" + shortRow);
        String onGpus = Gpu.launch(ranks, command).in(folder).run().expect(0).out();
        assertThat(SolveRuns.values(onGpus, "device")).hasSize(CASES).allMatch(line -> line.contains("ptx"));
        assertErrorsAreBounded(onGpus);
        assertSameBits(onGpus);
    }

    private static void assertSameBits(String summaries) {
        for (String label : List.of("fingerprint", "error")) {
            assertThat(SolveRuns.values(summaries, label)).hasSize(CASES).isEqualTo(SolveRuns.values(alone, label));
        }
    }
}
