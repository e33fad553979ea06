package dev.gatun.solver.run;

/** The values of {@code --device}. */
public enum DeviceChoice {
    AUTO,
    CPU,
    GPU
}
