package dev.gatun.solver.picture;

import dev.gatun.solver.problem.Bins;
import dev.gatun.solver.problem.Grid;
import dev.gatun.solver.problem.Range;
import java.nio.DoubleBuffer;
import java.util.Arrays;

/** A field shrunk to a picture's size: each pixel has the mean of the cells that it covers. */
public final class Thumbnail {
    private static final int LONG_SIDE = 600;

    /** A very narrow field is stretched to this, to be seen at all. */
    private static final int SHORT_SIDE = 100;

    private final int height;
    private final int width;
    private final Bins down;
    private final Bins across;
    private final double[] means;

    public Thumbnail(Grid grid) {
        double scale = (double) LONG_SIDE / (Math.max(grid.rows(), grid.columns()) + 2);
        height = Math.max(SHORT_SIDE, (int) Math.round(scale * (grid.rows() + 2)));
        width = Math.max(SHORT_SIDE, (int) Math.round(scale * (grid.columns() + 2)));
        down = new Bins(grid.rows() + 2, Math.min(grid.rows() + 2, height));
        across = new Bins(grid.columns() + 2, Math.min(grid.columns() + 2, width));
        means = new double[down.count() * across.count()];
    }

    public Bins down() {
        return down;
    }

    public Bins across() {
        return across;
    }

    /** Adds a rank's shares of the means. */
    public void add(int firstBinRow, DoubleBuffer shares) {
        for (int at = firstBinRow * across.count(); shares.hasRemaining(); at++) {
            means[at] += shares.get();
        }
    }

    public Range range() {
        var spread = Arrays.stream(means).summaryStatistics();
        return new Range(spread.getMin(), spread.getMax());
    }

    int height() {
        return height;
    }

    int width() {
        return width;
    }

    double at(int x, int y) {
        return means[y * down.count() / height * across.count() + x * across.count() / width];
    }
}
