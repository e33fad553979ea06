package dev.gatun.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gatun.cuda.Context;
import dev.gatun.cuda.Cuda;
import java.util.ArrayList;
import java.util.List;

/** The GPU for tests tagged "gpu". Where there is none they skip, unless scripts/test-gpu runs them. */
public final class Gpu {
    public static final String TAG = "gpu";

    private Gpu() {}

    public static void assumePresent() {
        assumeTrue(Boolean.getBoolean("gatun.requireGpu") || Cuda.isDriverPresent(), "needs an NVIDIA GPU");
    }

    /** A job under the mpirun on PATH, which in scripts/test-gpu is the bundle's. */
    public static Command launch(int ranks, List<String> command) {
        assumePresent();
        List<String> words = new ArrayList<>(List.of("mpirun", "-n", "" + ranks, "env"));
        words.addAll(command);
        return Command.of(words);
    }

    public static Context open() {
        assumePresent();
        return Cuda.load().devices().getFirst().open();
    }
}
