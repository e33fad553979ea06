package dev.gatun.solver.run;

import dev.gatun.os.Nvtx;
import dev.gatun.solver.halo.Halo;
import dev.gatun.solver.sweep.Sweep;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;

/** The loop: edges, then the interior while the edges travel. */
final class Stepper {
    /** A GPU's passes are only queued. Waiting once in so many cell updates keeps progress true, and costs nothing. */
    private static final double UPDATES_BETWEEN_WAITS = 1e11;

    private static final Nvtx SWEEP = new Nvtx("sweep");
    private static final Nvtx HALO = new Nvtx("halo");

    private final Sweep sweep;
    private final Halo halo;
    private final BooleanSupplier exchange;
    private long haloNanos;
    private long passes;

    Stepper(Sweep sweep, Halo halo) {
        this.sweep = sweep;
        this.halo = halo;
        exchange = halo::poll;
    }

    /** Also makes MPI set up its connections, before any clock starts. */
    void fillGhostRows() {
        halo.start(sweep.current());
        halo.finish();
        halo.settle();
        sweep.await();
    }

    /** Takes so many steps, and tells {@code progress} after each pass how many it has taken. */
    void advance(long steps, LongConsumer progress) {
        double cells = (double) sweep.block().rows() * sweep.block().columns();
        double queuedUpdates = 0;
        for (long done = 0; done < steps; passes++) {
            int pass = sweep.passSteps(steps - done);
            SWEEP.enter();
            sweep.advanceEdges(pass);
            halo.start(1 - sweep.current());
            sweep.advanceInterior(pass, exchange);
            SWEEP.leave();
            long idleSince = System.nanoTime();
            HALO.enter();
            halo.finish();
            HALO.leave();
            haloNanos += System.nanoTime() - idleSince;
            done += pass;
            queuedUpdates += cells * pass;
            if (queuedUpdates > UPDATES_BETWEEN_WAITS) {
                sweep.await();
                queuedUpdates = 0;
            }
            progress.accept(done);
        }
        halo.settle();
        sweep.await();
    }

    /** The time spent waiting for rows with nothing left to compute. */
    long haloNanos() {
        return haloNanos;
    }

    long passes() {
        return passes;
    }
}
