package dev.gatun.solver.workload.jacobi;

import dev.gatun.solver.diagnosis.report.Report;
import dev.gatun.solver.rank.grid.GpuDevice;
import dev.gatun.solver.rank.grid.RankGrid;
import dev.gatun.solver.rank.job.MemoryBudget;
import dev.gatun.solver.rank.job.Session;
import dev.gatun.solver.rank.job.Team;
import dev.gatun.solver.rank.job.VectorSupport;
import dev.gatun.solver.rank.job.WarmUp;

/** Makes a sweep for this rank's block, of the kind and depth that all ranks agree on. */
final class SweepFactory {
    /** With fewer cell updates a rank, the scalar sweep is done before the vector one would be compiled. */
    private static final double WORTH_VECTORISING = 2e8;

    /** Between what interpreted and compiled code reach on any machine. */
    private static final double COMPILED_UPDATES_PER_NANO = 0.12;

    /** Other set-up can go on until the {@code warmUp} is over, and the sweep then runs at full speed. */
    record Made(Sweep sweep, Report.Device device, WarmUp warmUp) {}

    private SweepFactory() {}

    static Made make(Session session, Extent grid, RankGrid ranks, long steps) {
        return session.gpu()
                .map(gpu -> onGpu(session, gpu, grid, ranks))
                .orElseGet(() -> onCpu(session, grid, ranks, steps));
    }

    private static Made onGpu(Session session, GpuDevice gpu, Extent grid, RankGrid ranks) {
        GpuTiling tiling = GpuTiling.tuned(gpu, grid.leastShare(ranks));
        Block block = fittingBlock(session, grid, ranks, tiling.depth());
        return new Made(new GpuSweep(gpu, block, tiling), session.describeDevice("ptx", block.depth()), WarmUp.NONE);
    }

    private static Made onCpu(Session session, Extent grid, RankGrid ranks, long steps) {
        double updates = (double) grid.cells() * steps / (double) ranks.size();
        boolean vectorised = VectorSupport.agree(session.team(), updates > WORTH_VECTORISING);
        CpuTiling tiling = vectorised ? CpuTiling.tuned(grid, ranks, session.threads()) : CpuTiling.scalar();
        Block block = fittingBlock(session, grid, ranks, tiling.depth());
        WarmUp warmUp = WarmUp.start(vectorised, SweepFactory::toy);
        Sweep sweep = new CpuSweep(block, tiling, session.threads());
        return new Made(sweep, session.describeDevice(tiling.description(), sweep.maxSteps()), warmUp);
    }

    /** Odd sizes and several tiles reach every branch. */
    static WarmUp.Toy toy() {
        Block toy = Block.whole(new Extent(29, 701), 9);
        Sweep sweep = new CpuSweep(toy, new CpuTiling(CpuTiling.Kind.TILES, toy.depth(), 256), 1);
        return new WarmUp.Toy(
                () -> sweep.advanceCore(toy.depth(), () -> true),
                (double) toy.grid().cells() * toy.depth() / COMPILED_UPDATES_PER_NANO,
                sweep::close);
    }

    private static Block fittingBlock(Session session, Extent grid, RankGrid ranks, int wantedDepth) {
        Team team = session.team();
        Block block = Block.of(grid, ranks, team.rank(), (int) team.min(wantedDepth));
        // Ranks side by side pack what they send and receive.
        long packedCells = ranks.columns() == 1
                ? 0
                : block.withGhosts().cells() - block.owned().cells();
        MemoryBudget.check(session, "a " + grid + " grid", 2.0 * (block.byteSize() + packedCells * Double.BYTES));
        return block;
    }
}
