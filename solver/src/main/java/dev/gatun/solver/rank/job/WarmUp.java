package dev.gatun.solver.rank.job;

import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Makes the Vector API available under plain {@code java -jar}, whose manifest cannot add an incubating module. */
public final class VectorSupport {
    private static final String MODULE = "jdk.incubator.vector";

    private static final int FAST_PASSES = 100;

    private static final long PATIENCE_NANOS = 10_000_000_000L;

    private VectorSupport() {}

    /** Whether all ranks will use vectors. {@code -Dgatun.cpu.sweep} overrides the workload's wish. */
    public static boolean agree(Team team, boolean worthwhile) {
        boolean wanted = switch (System.getProperty("gatun.cpu.sweep", "")) {
            case "vector" -> true;
            case "scalar" -> false;
            default -> worthwhile;
        };
        Optional<String> obstacle = wanted ? obstacle() : Optional.empty();
        boolean agreed = team.all(wanted && obstacle.isEmpty());
        if (wanted && !agreed) {
            team.console().warn(obstacle.orElse("some ranks lack the Vector API, so the CPU sweep is scalar"));
        }
        return agreed;
    }

    /** If the sweep is {@code vectorised}, runs its warm-up on a thread of its own. Other set-up can go on until that completes. */
    public static CompletableFuture<?> warmUp(boolean vectorised, Runnable warmUp) {
        return vectorised
                ? CompletableFuture.runAsync(warmUp, Thread.ofPlatform().daemon()::start)
                : CompletableFuture.completedFuture(true);
    }

    /**
     * Repeats a pass over a toy problem until it is compiled. Till then the Vector API is a hundred times slower, and
     * threads that ran it would only keep the compiler from the cores.
     *
     * @param slowNanos between what a pass takes when compiled and when interpreted, on any machine
     */
    public static void compile(Runnable pass, double slowNanos) {
        // Loading a second class of segment later would throw away all code that was compiled for one.
        var _ = MemorySegment.ofArray(new long[0]);
        long deadline = System.nanoTime() + PATIENCE_NANOS;
        for (int fast = 0; fast < FAST_PASSES && System.nanoTime() - deadline < 0; ) {
            long start = System.nanoTime();
            pass.run();
            if (System.nanoTime() - start < slowNanos) {
                fast++;
            } else {
                // Uncompiled, every vector is garbage, and the heap would grow by hundreds of megabytes for good.
                System.gc();
            }
        }
    }

    /** Loads the module if need be. Returns what to tell the user if it cannot be had. */
    public static Optional<String> obstacle() {
        if (ModuleLayer.boot().findModule(MODULE).isPresent()) {
            return Optional.empty();
        }
        try {
            Class.forName("jdk.internal.module.Modules")
                    .getMethod("loadModule", String.class)
                    .invoke(null, MODULE);
            return Optional.empty();
        } catch (ReflectiveOperationException e) {
            return Optional.of("the Vector API is not available, so the CPU sweep is scalar and several times slower;"
                    + " use a Java that has " + MODULE + ", and start it with --add-modules " + MODULE);
        }
    }
}
