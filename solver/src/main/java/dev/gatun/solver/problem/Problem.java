package dev.gatun.solver.problem;

import dev.gatun.solver.Text;

/**
 * Heat on a square plate of {@code size} x {@code size} cells within a fixed ring.
 *
 * @param printInterval steps between snapshots, or 0 if none was given
 */
public record Problem(int size, double corner, double fill, long steps, long printInterval) {
    public Grid grid() {
        return new Grid(size, size);
    }

    /** What decides the field after so many steps, and nothing else. */
    public Problem after(long taken) {
        return new Problem(size, corner, fill, taken, 0);
    }

    @Override
    public String toString() {
        return size + " x " + size + ", corner " + Text.exact(corner) + ", fill " + Text.exact(fill) + ", "
                + Text.count(steps, "step");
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
