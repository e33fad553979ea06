package dev.gatun.solver.launch.agent;

import java.util.concurrent.ThreadLocalRandom;

/** Samples at a fixed period would meet a job whose steps take as long at the same place each time. */
final class Jitter {
    private Jitter() {}

    static double about(double seconds) {
        return seconds * ThreadLocalRandom.current().nextDouble(0.85, 1.15);
    }
}
