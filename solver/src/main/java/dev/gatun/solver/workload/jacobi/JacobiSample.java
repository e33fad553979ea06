package dev.gatun.solver.workload.jacobi;

import dev.gatun.solver.rank.grid.RankGrid;
import dev.gatun.solver.rank.job.Session;
import dev.gatun.solver.rank.job.Team;
import dev.gatun.solver.rank.measure.SampleSweep;

/** The sweep that {@code doctor} times. */
public record JacobiSample(Sweep sweep) implements SampleSweep {
    /** Blocks well past the caches: 34 MB for two threads, 537 MB on a GPU. */
    private static final int CPU_COLUMNS = 2048;

    private static final int GPU_SIZE = 8192;
    private static final int MAX_CPU_ROWS = 16_384;

    public static SampleSweep open(Session session) {
        Team team = session.team();
        boolean onGpu = session.gpu().isPresent();
        int rows = onGpu ? GPU_SIZE : Math.clamp(1024 * team.min(session.threads()), CPU_COLUMNS, MAX_CPU_ROWS);
        Extent grid = new Extent(rows * team.size(), onGpu ? GPU_SIZE : CPU_COLUMNS);
        SweepFactory.Made made = SweepFactory.make(session, grid, new RankGrid(1, team.size(), 1), Integer.MAX_VALUE);
        // Any values will do that are neither zero nor extreme.
        made.sweep().field().fill((_, cells) -> cells.fill((byte) 0x3f));
        made.warmUp().await();
        return new JacobiSample(made.sweep());
    }

    @Override
    public double pass() {
        int steps = sweep.maxSteps();
        sweep.advanceEdges(steps);
        sweep.advanceCore(steps, () -> true);
        sweep.await();
        return (double) sweep.field().interior().cells() * steps;
    }

    @Override
    public double copy() {
        sweep.copy();
        sweep.await();
        return (double) sweep.field().interior().cells();
    }

    @Override
    public void close() {
        sweep.close();
    }
}
