package dev.gatun.solver.rank.probe;

import dev.gatun.solver.base.text.Console;
import java.util.function.Supplier;

/** No failure in observing a job may stop it. */
public final class Guard {
    private Guard() {}

    public static void run(Runnable step) {
        var _ = or(false, () -> {
            step.run();
            return true;
        });
    }

    public static <T> T or(T fallback, Supplier<T> observation) {
        try {
            return observation.get();
        } catch (RuntimeException | LinkageError e) {
            new Console(true).warn("part of the self-report is missing: " + e);
            return fallback;
        }
    }
}
