package dev.gatun.solver.run;

import dev.gatun.solver.Failure;
import dev.gatun.solver.Text;
import dev.gatun.solver.halo.Route;
import dev.gatun.solver.host.Host;
import dev.gatun.solver.problem.Block;
import dev.gatun.solver.problem.Grid;
import dev.gatun.solver.report.Report;
import dev.gatun.solver.sweep.CpuSweep;
import dev.gatun.solver.sweep.CpuTiling;
import dev.gatun.solver.sweep.CpuWarmUp;
import dev.gatun.solver.sweep.GpuKernels;
import dev.gatun.solver.sweep.GpuSweep;
import dev.gatun.solver.sweep.GpuTiling;
import dev.gatun.solver.sweep.Sweep;
import dev.gatun.solver.sweep.VectorSupport;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A sweep for this rank's block, of the kind and depth that all ranks have agreed.
 *
 * @param ready completes once the sweep will run at full speed; other set-up can go on meanwhile
 */
record Engine(Sweep sweep, Optional<Route.Gpu> gpu, Report.Device device, CompletableFuture<?> ready)
        implements AutoCloseable {
    /** With fewer cell updates a rank, the scalar sweep is done before the vector one would be compiled. */
    private static final double WORTH_VECTORISING = 5e7;

    static Engine start(Session session, Grid grid, long steps) {
        Team team = session.team();
        team.agreeTo(() -> {
            if (team.size() > grid.rows()) {
                throw Failure.badInput(team.size() + " ranks cannot share " + Text.count(grid.rows(), "row")
                        + ": each needs at least one, so use fewer ranks or a larger grid");
            }
        });
        return session.gpu()
                .map(kernels -> onGpu(team, kernels, grid))
                .orElseGet(() -> onCpu(team, session.threads(), grid, steps));
    }

    private static Engine onGpu(Team team, GpuKernels kernels, Grid grid) {
        GpuTiling tiling = GpuTiling.tuned(kernels, grid.rows() / team.size(), grid.columns());
        Block block = block(team, grid, tiling.depth());
        MemoryBudget.checkGpu(team, block, kernels.context());
        GpuSweep sweep = new GpuSweep(kernels, block, tiling);
        var device = new Report.Device("gpu", kernels.context().device().name(), "ptx", 1, 1, block.depth());
        return new Engine(
                sweep,
                Optional.of(new Route.Gpu(kernels.context(), sweep.edgeStream())),
                device,
                CompletableFuture.completedFuture(true));
    }

    private static Engine onCpu(Team team, int threads, Grid grid, long steps) {
        boolean vectorised = chooseVectors(team, (double) grid.cells() * steps / team.size());
        CpuTiling tiling =
                vectorised ? CpuTiling.tuned(grid.rows() / team.size(), grid.columns(), threads) : CpuTiling.scalar();
        Block block = block(team, grid, tiling.depth());
        MemoryBudget.checkHost(team, block);
        CompletableFuture<?> ready = vectorised
                ? CompletableFuture.runAsync(
                        new CpuWarmUp(), Thread.ofPlatform().daemon()::start)
                : CompletableFuture.completedFuture(true);
        var device = new Report.Device(
                "cpu",
                Host.processorName(),
                tiling.description(),
                (int) team.min(threads),
                (int) team.max(threads),
                block.depth());
        return new Engine(new CpuSweep(block, tiling, threads), Optional.empty(), device, ready);
    }

    private static boolean chooseVectors(Team team, double updates) {
        boolean wanted = switch (System.getProperty("gatun.cpu.sweep", "")) {
            case "vector" -> true;
            case "scalar" -> false;
            default -> updates > WORTH_VECTORISING;
        };
        Optional<String> obstacle = wanted ? VectorSupport.obstacle() : Optional.empty();
        boolean agreed = team.all(wanted && obstacle.isEmpty());
        if (wanted && !agreed) {
            team.console().warn(obstacle.orElse("some ranks lack the Vector API, so the CPU sweep is scalar"));
        }
        return agreed;
    }

    private static Block block(Team team, Grid grid, int wantedDepth) {
        return Block.of(grid, team.rank(), team.size(), (int) team.min(wantedDepth));
    }

    @Override
    public void close() {
        sweep.close();
    }
}
