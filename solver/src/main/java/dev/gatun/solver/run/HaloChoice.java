package dev.gatun.solver.run;

/** The values of {@code --halo}. */
public enum HaloChoice {
    AUTO,
    STAGED,
    DEVICE,
    UCX
}
