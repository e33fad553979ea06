package dev.gatun.cuda;

/**
 * The extent of a grid, in blocks, or of a block, in threads.
 *
 * @param x the fastest dimension
 * @param y the second
 * @param z the third
 */
public record Dim3(int x, int y, int z) {
    /** Checks that each is at least 1. */
    public Dim3 {
        if (x < 1 || y < 1 || z < 1) {
            throw new IllegalArgumentException("an extent of " + x + " x " + y + " x " + z + " is empty");
        }
    }

    /** One dimension. */
    public static Dim3 of(int x) {
        return new Dim3(x, 1, 1);
    }

    /** Two dimensions. */
    public static Dim3 of(int x, int y) {
        return new Dim3(x, y, 1);
    }
}
