package dev.gatun.solver.run;

import dev.gatun.solver.ExitCode;
import dev.gatun.solver.Failure;
import dev.gatun.solver.Text;
import dev.gatun.solver.halo.Halo;
import dev.gatun.solver.halo.HostHalo;
import dev.gatun.solver.halo.StagedHalo;
import dev.gatun.solver.problem.Block;
import dev.gatun.solver.problem.Grid;
import dev.gatun.solver.problem.Problem;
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

/** A sweep holding the starting field, and the halo path that suits it, as all ranks have agreed them. */
record Engine(Sweep sweep, Halo halo, Report.Device device, String haloPath) implements AutoCloseable {
    /** With fewer cell updates a rank, the scalar sweep is done before the vector one would be compiled. */
    private static final double WORTH_VECTORISING = 5e7;

    static Engine start(Team team, SolveOptions options, GpuAccess gpu, Problem problem) {
        team.agreeTo(() -> {
            if (team.size() > problem.grid().rows()) {
                throw Failure.badInput(team.size() + " ranks cannot share "
                        + Text.count(problem.grid().rows(), "row")
                        + ": each needs at least one, so use fewer ranks or a larger grid");
            }
        });
        team.agreeTo(() -> {
            if (options.device() == DeviceChoice.GPU && gpu.kernels().isEmpty()) {
                throw new Failure(
                        ExitCode.DEPLOYMENT_FAULT, "--device gpu, but there is no usable GPU: " + gpu.obstacle());
            }
        });
        boolean allHaveGpus = team.min(gpu.kernels().isPresent() ? 1 : 0) == 1;
        return allHaveGpus ? onGpu(team, gpu.kernels().orElseThrow(), problem) : onCpu(team, options, problem);
    }

    private static Engine onGpu(Team team, GpuKernels kernels, Problem problem) {
        Grid grid = problem.grid();
        Block block = block(team, grid, GpuTiling.depth(kernels, grid.rows() / team.size(), grid.columns()));
        MemoryBudget.checkGpu(team, block, kernels.context());
        GpuSweep sweep = new GpuSweep(kernels, block);
        sweep.initialise(problem);
        Halo halo = team.peers()
                .<Halo>map(world -> new StagedHalo(world, block, sweep.copies(), kernels.context(), sweep.edgeStream()))
                .orElse(Halo.NONE);
        var device = new Report.Device("gpu", kernels.context().device().name(), "ptx", 1, 1, block.depth());
        return new Engine(sweep, halo, device, team.size() == 1 ? "none" : "staged");
    }

    private static Engine onCpu(Team team, SolveOptions options, Problem problem) {
        Grid grid = problem.grid();
        int share = CoreShare.threads(team);
        int threads = options.threads().orElse(share);
        boolean vectorised = chooseVectors(team, problem);
        CpuTiling tiling =
                vectorised ? CpuTiling.tuned(grid.rows() / team.size(), grid.columns(), threads) : CpuTiling.scalar();
        Block block = block(team, grid, tiling.depth());
        MemoryBudget.checkHost(team, block);

        CompletableFuture<?> compiled = vectorised
                ? CompletableFuture.runAsync(
                        new CpuWarmUp(), Thread.ofPlatform().daemon()::start)
                : CompletableFuture.completedFuture(true);
        CpuSweep sweep = new CpuSweep(block, tiling, threads);
        sweep.initialise(problem);
        compiled.join();

        Halo halo = team.peers()
                .<Halo>map(world -> new HostHalo(world, block, sweep.copies()))
                .orElse(Halo.NONE);
        var device = new Report.Device(
                "cpu",
                dev.gatun.solver.host.Host.processorName(),
                tiling.description(),
                (int) team.min(threads),
                (int) team.max(threads),
                block.depth());
        return new Engine(sweep, halo, device, team.size() == 1 ? "none" : "host");
    }

    private static boolean chooseVectors(Team team, Problem problem) {
        double updates = (double) problem.grid().cells() * problem.steps() / team.size();
        boolean wanted = switch (System.getProperty("gatun.cpu.sweep", "")) {
            case "vector" -> true;
            case "scalar" -> false;
            default -> updates > WORTH_VECTORISING;
        };
        Optional<String> obstacle = wanted ? VectorSupport.obstacle() : Optional.empty();
        boolean agreed = team.min(wanted && obstacle.isEmpty() ? 1 : 0) == 1;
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
        halo.close();
        sweep.close();
    }
}
