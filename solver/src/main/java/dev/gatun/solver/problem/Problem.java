package dev.gatun.solver.problem;

/**
 * Heat on a square plate of {@code size} x {@code size} cells within a fixed ring.
 *
 * @param printInterval steps between snapshots, or 0 if none was given
 */
public record Problem(int size, double corner, double fill, long steps, long printInterval) {
    public Grid grid() {
        return new Grid(size, size);
    }

    /** The starting value at row {@code i} and column {@code j}, both counted from the ring. */
    public double startingValue(int i, int j) {
        if (i == 0 || j == size + 1) {
            return 0;
        }
        if (i == size + 1) {
            return j == 0 ? corner : (corner * (size - j + 1)) / size;
        }
        return j == 0 ? (corner * i) / size : fill;
    }
}
