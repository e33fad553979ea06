package dev.gatun.solver.run;

import dev.gatun.cuda.Cuda;
import dev.gatun.mpi.Launch;
import dev.gatun.solver.probe.NodeProbe;
import dev.gatun.solver.probe.ProcessProbe;
import dev.gatun.solver.report.RankFacts;
import java.util.concurrent.CompletableFuture;

/** The part of joining a job that need not wait for the command line to be read. */
public final class HeadStart implements AutoCloseable {
    /** The facts that depend on no option. Loading the class observes them, once, on whichever thread comes first. */
    static final class Surroundings {
        static final RankFacts.Start START = ProcessProbe.observe(Launch.current());
        static final RankFacts.Node NODE = NodeProbe.observe(!Launch.current().isAlone());

        private Surroundings() {}
    }

    /** The main thread, the two started here, and the one that links CUDA. */
    private static final int BUSY_THREADS = 4;

    private final CompletableFuture<?> gpu;

    public HeadStart(boolean withGpu) {
        gpu = withGpu
                ? CompletableFuture.runAsync(
                        GpuAccess::wake, Thread.ofPlatform().daemon()::start)
                : CompletableFuture.completedFuture(true);
        Thread.ofPlatform().daemon().start(() -> {
            var _ = Surroundings.NODE;
            if (withGpu && Cuda.isDriverPresent() && Runtime.getRuntime().availableProcessors() >= BUSY_THREADS) {
                ClassPreloader.run();
            }
        });
    }

    /** Waits for the driver: a process that exits while it is starting may crash. */
    @Override
    public void close() {
        gpu.exceptionally(_ -> null).join();
    }
}
