package dev.gatun.solver.workload.multigrid;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The planes of a level's operator, which is a network of conductances: (A u) at a point is the sum over its links of
 * conductance x (u - u at the other end). Unlike a matrix's diagonal, that form loses nothing to cancellation.
 */
final class Stencil {
    /** What the smoother multiplies a residual by: about one over the diagonal, and zero outside the interior. */
    static final int SCALE = 0;

    /** From (i, j) to (i, j + 1). On the finest level, links reach the ring, where a correction is zero. */
    static final int EAST = 1;

    /** From (i, j) to (i + 1, j). */
    static final int SOUTH = 2;

    /** The finest level has no more. */
    static final int FIVE_POINT_PLANES = 3;

    /** From (i, j) to (i + 1, j + 1). */
    static final int FALLING = 3;

    /** From (i + 1, j) to (i, j + 1). */
    static final int RISING = 4;

    /** From (i, j) to the fixed sides: the sum of the matrix's row. */
    static final int GROUND = 5;

    /** The part of that which goes to the left and right sides. Only the next level's set-up reads it. */
    static final int SIDE_GROUND = 6;

    static final int NINE_POINT_PLANES = 7;

    /** A {@link Window} on it has the planes, and then these: the links that the cell to the west holds. */
    static final int WEST = NINE_POINT_PLANES;

    private static final int WEST_FALLING = WEST + 1;
    private static final int WEST_RISING = WEST + 2;

    static final List<Window.View> VIEWS = Stream.concat(
                    IntStream.range(0, NINE_POINT_PLANES).mapToObj(plane -> new Window.View(plane, 0)),
                    Stream.of(EAST, FALLING, RISING).map(plane -> new Window.View(plane, -1)))
            .toList();

    private Stencil() {}

    /** Writes cell i's conductances to its 3 x 3 neighbourhood, row by row, with its ground in the middle. */
    static void links(double[] links, double[][] above, double[][] here, boolean ninePoints, int i) {
        links[0] = ninePoints ? above[WEST_FALLING][i] : 0;
        links[1] = above[SOUTH][i];
        links[2] = ninePoints ? above[RISING][i] : 0;
        links[3] = here[WEST][i];
        links[4] = ninePoints ? here[GROUND][i] : 0;
        links[5] = here[EAST][i];
        links[6] = ninePoints ? here[WEST_RISING][i] : 0;
        links[7] = here[SOUTH][i];
        links[8] = ninePoints ? here[FALLING][i] : 0;
    }

    /** Finds a row's {@link #SCALE}. A negative link counts as none, so that by Gershgorin no eigenvalue passes 2. */
    static void scale(double[] out, double[][] above, double[][] here, boolean ninePoints, int count) {
        Arrays.fill(out, 0, count, 0);
        addPositive(out, here[WEST], here[EAST], count);
        addPositive(out, above[SOUTH], here[SOUTH], count);
        if (ninePoints) {
            addPositive(out, above[WEST_FALLING], here[FALLING], count);
            addPositive(out, above[RISING], here[WEST_RISING], count);
            for (int i = 0; i < count; i++) {
                out[i] += Math.max(0, here[GROUND][i]);
            }
        }
        for (int i = 0; i < count; i++) {
            out[i] = 1 / out[i];
        }
    }

    private static void addPositive(double[] out, double[] one, double[] other, int count) {
        for (int i = 0; i < count; i++) {
            out[i] += Math.max(0, one[i]) + Math.max(0, other[i]);
        }
    }
}
