package dev.gatun.solver.workload.jacobi;

import dev.gatun.cuda.Context;
import dev.gatun.solver.grid.GpuDevice;
import dev.gatun.testing.Gpu;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GpuSweepTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Tag(Gpu.TAG)
    void equalsTheScalarSweep(boolean squares) {
        try (Context context = Gpu.open()) {
            GpuKernels kernels = new GpuKernels(new GpuDevice(context));
            new Random(20261225)
                    .longs(Integer.getInteger("gatun.tries", 1000))
                    .forEach(seed -> new RandomCase(seed, 12, 4, 1)
                            .check(block -> new GpuSweep(kernels, block, new GpuTiling(squares, block.depth()))));
        }
    }
}
