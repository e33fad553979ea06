package dev.gatun.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gatun.cuda.Context;
import dev.gatun.cuda.Cuda;

/** The GPU for tests tagged "gpu". Where there is none they skip, unless scripts/test-gpu runs them. */
public final class Gpu {
    public static final String TAG = "gpu";

    private Gpu() {}

    public static void assumePresent() {
        assumeTrue(Boolean.getBoolean("gatun.requireGpu") || Cuda.isDriverPresent(), "needs an NVIDIA GPU");
    }

    public static Context open() {
        assumePresent();
        return Cuda.load().devices().getFirst().open();
    }
}
