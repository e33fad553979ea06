package dev.gatun.solver.run;

import java.util.Optional;

/**
 * How far a solve has come.
 *
 * @param change the largest in its last step, if that was measured
 */
record Position(long step, Optional<Double> change) {
    static final Position START = new Position(0, Optional.empty());

    /** The first multiple of an interval that lies ahead. */
    long nextMultiple(long interval) {
        return (step / interval + 1) * interval;
    }
}
