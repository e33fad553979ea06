package dev.gatun.solver.checkpoint;

import java.io.IOException;

/** A checkpoint is not as it was written. Any other failure to read it may pass, and is no reason to give it up. */
public final class Damage extends IOException {
    private static final long serialVersionUID = 1L;

    public Damage(String cause) {
        super(cause);
    }
}
