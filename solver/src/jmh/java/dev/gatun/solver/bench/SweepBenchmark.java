package dev.gatun.solver.bench;

import dev.gatun.solver.grid.Box;
import dev.gatun.solver.grid.RankGrid;
import dev.gatun.solver.job.Session;
import dev.gatun.solver.workload.jacobi.Block;
import dev.gatun.solver.workload.jacobi.CpuSweep;
import dev.gatun.solver.workload.jacobi.CpuTiling;
import dev.gatun.solver.workload.jacobi.GpuKernels;
import dev.gatun.solver.workload.jacobi.GpuSweep;
import dev.gatun.solver.workload.jacobi.GpuTiling;
import dev.gatun.solver.workload.jacobi.Plate;
import dev.gatun.solver.workload.jacobi.Sweep;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Passes over one rank's block, edges and interior, with no exchange. The counter "updates", in ops/ns, is GLUP/s. */
@State(Scope.Benchmark)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class SweepBenchmark {
    /** Enough queued passes that waiting for the GPU costs little. */
    private static final int GPU_PASSES = 100;

    @Param({"cpu", "gpu"})
    public String device = "";

    @Param("4096")
    public int size;

    /** The block is a middle one of so many, on the default rank grid. */
    @Param("1")
    public int ranks;

    private @Nullable Sweep sweep;

    @State(Scope.Thread)
    @AuxCounters
    public static class Counter {
        public long updates;

        @Setup(Level.Iteration)
        public void reset() {
            updates = 0;
        }
    }

    @Setup
    public void open() {
        Session session = Benchmarks.stage().session();
        Plate plate = new Plate(size, 100, 0.5);
        if (device.equals("gpu")) {
            GpuKernels kernels = new GpuKernels(session.gpu().orElseThrow());
            GpuTiling tiling = GpuTiling.tuned(kernels, size / ranks, size);
            sweep = new GpuSweep(kernels, middle(plate, new RankGrid(1, ranks, 1), tiling.depth()), tiling);
        } else {
            RankGrid grid = RankGrid.leastSurface(Box.of(1, size, size), ranks).orElseThrow();
            CpuTiling tiling = CpuTiling.tuned(plate.grid(), grid, session.threads());
            sweep = new CpuSweep(middle(plate, grid, tiling.depth()), tiling, session.threads());
        }
        sweep.initialise(plate);
    }

    private static Block middle(Plate plate, RankGrid grid, int depth) {
        return Block.of(plate.grid(), grid, grid.rows() / 2 * grid.columns() + grid.columns() / 2, depth);
    }

    @Benchmark
    public void passes(Counter counter) {
        Sweep active = Objects.requireNonNull(sweep);
        int steps = active.maxSteps();
        for (int pass = active instanceof GpuSweep ? GPU_PASSES : 1; pass > 0; pass--) {
            active.advanceEdges(steps);
            active.advanceCore(steps, () -> true);
            counter.updates += active.field().interior().cells() * steps;
        }
        active.await();
    }

    @TearDown
    public void close() {
        Objects.requireNonNull(sweep).close();
    }
}
