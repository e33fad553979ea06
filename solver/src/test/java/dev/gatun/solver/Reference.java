package dev.gatun.solver;

import java.util.List;

/** A problem whose answer is known from a plain C sweep. */
public record Reference(int size, String corner, String fill, int steps, String fingerprint, double nearCorner) {
    public static final List<Reference> SMALL = List.of(
            new Reference(1, "100", "0.5", 1, "3c92cab99e522c91", 50),
            new Reference(2, "100", "0.5", 3, "33935f7b930dc087", 62.5625),
            new Reference(10, "100", "0.5", 0, "0d90567c5d33a54e", 0.5),
            new Reference(10, "100", "0.5", 100, "568bd2baa1efa190", 90.8540439609123),
            new Reference(100, "1", "0", 1000, "4cd3595ee8f225ad", 0.9894291576705837),
            new Reference(257, "-37.25", "3", 101, "2b73d67c0c43bb6d", -36.63563234708729),
            new Reference(700, "100", "0", 650, "a7f787afa491bbae", 99.67406467870623));
    public static final List<Reference> LARGE = List.of(
            new Reference(4096, "100", "0.5", 1000, "59764ca6d50fa100", 99.8507984842398),
            new Reference(20_000, "100", "0.5", 1000, "254ccac79c6ed5c3", 99.86885260973264));

    public static final Reference EXAMPLE = SMALL.get(3);
    public static final Reference UNEVEN = SMALL.get(5);
    public static final Reference SUBNORMAL = SMALL.get(6);

    public List<String> flags() {
        return List.of("--size", "" + size, "--corner", corner, "--fill", fill, "--steps", "" + steps);
    }
}
