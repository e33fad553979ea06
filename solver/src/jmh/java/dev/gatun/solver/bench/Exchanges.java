package dev.gatun.solver.bench;

import dev.gatun.solver.halo.Trial;

/** Exchanges of one size over one path. Both ranks make the same calls. */
interface Exchanges {
    /** Makes {@link Duet#BATCH} of them. */
    void batch();

    /** Fails unless the other rank's message arrived. */
    void checkAndClose();

    record OfSolver(Trial trial) implements Exchanges {
        @Override
        public void batch() {
            for (int i = 0; i < Duet.BATCH; i++) {
                trial.exchange();
            }
            trial.settle();
        }

        @Override
        public void checkAndClose() {
            try (trial) {
                if (!trial.isIntact()) {
                    throw new IllegalStateException("a message was damaged");
                }
            }
        }
    }
}
