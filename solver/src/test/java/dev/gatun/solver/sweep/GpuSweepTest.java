package dev.gatun.solver.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.cuda.Context;
import dev.gatun.testing.Gpu;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class GpuSweepTest {
    @org.junit.jupiter.params.ParameterizedTest
    @org.junit.jupiter.params.provider.ValueSource(booleans = {false, true})
    @Tag(Gpu.TAG)
    void equalsTheScalarSweep(boolean squares) {
        try (Context context = Gpu.open()) {
            GpuKernels kernels = new GpuKernels(context);
            new Random(20261225)
                    .longs(Integer.getInteger("gatun.tries", 1000))
                    .forEach(seed -> new RandomCase(seed, 12)
                            .check(block -> new GpuSweep(kernels, block, new GpuTiling(squares, block.depth()))));
        }
    }

    @Test
    void thePtxSuitsOldDriversAndFusesNothing() {
        assertThat(GpuKernels.ptx())
                .containsPattern("\\.version (7\\.\\d|8\\.0)")
                .contains(".target sm_70")
                .doesNotContain("fma.", ".ftz");
    }
}
