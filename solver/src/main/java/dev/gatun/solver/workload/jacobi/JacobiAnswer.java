package dev.gatun.solver.workload.jacobi;

import dev.gatun.solver.diagnosis.compare.Run;
import dev.gatun.solver.rank.check.KnownAnswer;
import dev.gatun.solver.rank.grid.Fingerprint;
import dev.gatun.solver.rank.grid.GpuDevice;
import dev.gatun.solver.rank.grid.RankGrid;
import dev.gatun.solver.rank.job.Team;
import dev.gatun.solver.rank.job.VectorSupport;
import dev.gatun.solver.rank.job.WarmUp;
import java.lang.foreign.ValueLayout;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Some steps from a field of noise, so that every bit of the arithmetic counts. */
public final class JacobiAnswer implements KnownAnswer {
    /** The fingerprint is the same on every device. */
    record Problem(int size, int steps, long fingerprint) {
        Extent grid() {
            return new Extent(size, size);
        }

        static double startAt(int row, int column) {
            return (Fingerprint.term(row, column + 1L) >>> 11) * 0x1p-53;
        }
    }

    /** For one core, and for all of a large GPU's multiprocessors. */
    static final Problem SMALL = new Problem(512, 200, 0x56f40951d84c9591L);

    static final Problem LARGE = new Problem(2048, 100, 0xedd2ee178674bb88L);

    private final Problem problem;
    private final Sweep sweep;

    JacobiAnswer(Problem problem, Sweep sweep) {
        this.problem = problem;
        this.sweep = sweep;
    }

    /** All ranks must call it. */
    public static Source source(Team team) {
        return source(team, sweep -> sweep);
    }

    static Source source(Team team, UnaryOperator<Sweep> around) {
        boolean vectorised = VectorSupport.agree(team, true);
        CpuTiling tiling = vectorised ? CpuTiling.tuned(SMALL.grid(), new RankGrid(1, 1, 1), 1) : CpuTiling.scalar();
        WarmUp.start(vectorised, SweepFactory::toy).await();
        Supplier<Sweep> onOneCore = () -> new CpuSweep(Block.whole(SMALL.grid(), tiling.depth()), tiling, 1);
        settle(new JacobiAnswer(SMALL, onOneCore.get()));
        return new Source() {
            @Override
            public KnownAnswer onCpu() {
                return new JacobiAnswer(SMALL, around.apply(onOneCore.get()));
            }

            @Override
            public KnownAnswer onGpu(GpuDevice gpu) {
                GpuTiling tuned = GpuTiling.tuned(gpu, LARGE.grid());
                return new JacobiAnswer(
                        LARGE, around.apply(new GpuSweep(gpu, Block.whole(LARGE.grid(), tuned.depth()), tuned)));
            }
        };
    }

    /** Until it gets no faster, or a node that is measured again would beat those that were not. */
    private static void settle(JacobiAnswer answer) {
        try (answer) {
            double before = Double.POSITIVE_INFINITY;
            for (double now = answer.solve().seconds();
                    now < 0.8 * before;
                    now = answer.solve().seconds()) {
                before = now;
            }
        }
    }

    @Override
    public Run solve() {
        sweep.field().fill((band, cells) -> {
            long at = 0;
            for (int row = band.rows().first(); row < band.rows().end(); row++) {
                for (int column = band.columns().first();
                        column < band.columns().end();
                        column++) {
                    cells.setAtIndex(ValueLayout.JAVA_DOUBLE, at++, Problem.startAt(row, column));
                }
            }
        });
        long start = System.nanoTime();
        for (int left = problem.steps(); left > 0; ) {
            int steps = sweep.passSteps(left);
            sweep.advanceEdges(steps);
            sweep.advanceCore(steps, () -> true);
            left -= steps;
        }
        sweep.await();
        double seconds = (System.nanoTime() - start) / 1e9;
        return new Run(
                (double) problem.grid().cells() * problem.steps(),
                seconds,
                sweep.field().fingerprint() == problem.fingerprint());
    }

    @Override
    public void close() {
        sweep.close();
    }
}
