package dev.gatun.solver.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.cuda.Context;
import dev.gatun.testing.Gpu;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class GpuSweepTest {
    @Test
    @Tag(Gpu.TAG)
    void equalsTheScalarSweep() {
        try (Context context = Gpu.open()) {
            GpuKernels kernels = new GpuKernels(context);
            new Random(20261225)
                    .longs(Integer.getInteger("gatun.tries", 1000))
                    .forEach(seed -> new RandomCase(seed, 12).check(block -> new GpuSweep(kernels, block)));
        }
    }

    @Test
    void thePtxSuitsOldDriversAndFusesNothing() {
        assertThat(GpuKernels.ptx()).contains(".version 8.0", ".target sm_70").doesNotContain("fma.", ".ftz");
    }
}
