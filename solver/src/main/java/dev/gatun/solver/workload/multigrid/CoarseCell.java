package dev.gatun.solver.workload.multigrid;

import java.util.Arrays;

/**
 * The 3 x 3 fine points between four coarse ones: how they are interpolated, and their share of the coarse operator.
 * The weights follow the conductances, so that heat flux and not temperature is kept smooth across a jump (Alcouffe,
 * Brandt, Dendy and Painter, 1981). Points are numbered row by row, and so are the four corners.
 */
final class CoarseCell {
    /** What {@link #share} has: the links along the cell's four sides and its diagonals, then each corner's ground. */
    static final int TOP = 0;

    static final int LEFT = 1;
    static final int FALLING = 2;
    static final int RISING = 3;
    static final int RIGHT = 4;
    static final int BOTTOM = 5;
    static final int GROUNDS = 6;
    static final int SHARES = 10;

    private static final int CENTRE = 4;
    private static final int CORNERS = 4;

    /** A tenth point, which stands for the fixed sides. */
    private static final int GROUND = 9;

    /** A point's weight for each corner, and then what they fall short of 1 by, which the fixed sides give. */
    private static final int PARTS = CORNERS + 1;

    private final boolean ninePoints;
    private final int firstColumn;
    private final int rows;
    private final int columns;
    private final double[] weights = new double[(GROUND + 1) * PARTS];
    private final double[] links = new double[9];

    /** The fine links of the row above the cell, and of its own three. */
    private final double[][][] linkRows = new double[4][][];

    private int top;
    private int left;

    /** Its window on the fine links will begin at {@code firstColumn}. */
    CoarseCell(Patch fineStencil, int firstColumn) {
        this.firstColumn = firstColumn;
        ninePoints = fineStencil.planes() == Stencil.NINE_POINT_PLANES;
        rows = fineStencil.field().spec().interior().rows().count();
        columns = fineStencil.field().spec().interior().columns().count();
    }

    /** A cell goes by the coarse row and column of its top left corner. */
    void moveToRow(int row, Window fineLinks) {
        top = 2 * row - 1;
        Arrays.setAll(linkRows, i -> fineLinks.row(top - 1 + i));
    }

    /** And finds its weights. */
    void moveToColumn(int column) {
        left = 2 * column - 1;
        Arrays.fill(weights, 0);
        for (int point = 0; point <= GROUND; point++) {
            if (point == GROUND || !isInterior(point)) {
                weights[point * PARTS + CORNERS] = 1;
            } else if (point % 2 == 0 && point != CENTRE) {
                weights[point * PARTS + corner(point)] = 1;
            }
        }
        weighBetween(1, 1);
        weighBetween(7, 1);
        weighBetween(3, 3);
        weighBetween(5, 3);
        weighCentre();
    }

    private boolean isInterior(int point) {
        int row = top + point / 3;
        int column = left + point % 3;
        return row >= 1 && row <= rows && column >= 1 && column <= columns;
    }

    private void readLinks(int point) {
        Stencil.links(links, linkRows[point / 3], linkRows[point / 3 + 1], ninePoints, left + point % 3 - firstColumn);
    }

    private static int corner(int point) {
        return point / 6 * 2 + point % 3 / 2;
    }

    /** A point between the corners {@code step} before and after it. Its neighbours across that line are taken to move with it. */
    private void weighBetween(int point, int step) {
        if (!isInterior(point)) {
            return;
        }
        readLinks(point);
        int across = 4 - step;
        double before =
                Math.max(0, links[CENTRE - step] + (links[CENTRE - step - across] + links[CENTRE - step + across]));
        double after =
                Math.max(0, links[CENTRE + step] + (links[CENTRE + step - across] + links[CENTRE + step + across]));
        // Beside a fixed side the ground is a link across the line. Only at the line's end does it count.
        boolean last = !isInterior(point + step);
        after += last ? Math.max(0, links[CENTRE]) : 0;
        double sum = before + after;
        weights[point * PARTS + corner(point - step)] = sum > 0 ? before / sum : 0.5;
        weights[point * PARTS + (last ? CORNERS : corner(point + step))] = sum > 0 ? after / sum : 0.5;
    }

    /** It balances its eight neighbours exactly. */
    private void weighCentre() {
        if (!isInterior(CENTRE)) {
            return;
        }
        readLinks(CENTRE);
        double diagonal = 0;
        for (double link : links) {
            diagonal += link;
        }
        weights[CENTRE * PARTS + CORNERS] = 1;
        for (int part = 0; part < PARTS; part++) {
            double sum = 0;
            for (int point = 0; point < 9; point++) {
                sum += links[point] * weights[point * PARTS + part];
            }
            weights[CENTRE * PARTS + part] = sum / diagonal;
        }
    }

    /** Writes the {@link Weights} that its top left corner has. */
    void storeWeights(double[][] to, int at) {
        to[Weights.LEFT][at] = weights[PARTS];
        to[Weights.RIGHT][at] = weights[PARTS + 1];
        to[Weights.ABOVE][at] = weights[3 * PARTS];
        to[Weights.BELOW][at] = weights[3 * PARTS + 2];
        for (int corner = 0; corner < CORNERS; corner++) {
            to[Weights.CORNERS + corner][at] = weights[CENTRE * PARTS + corner];
        }
    }

    /** Writes its share of the Galerkin product, from {@code at} on. It has the links that its top left 2 x 2 points hold. */
    void share(double[] shares, int at) {
        Arrays.fill(shares, at, at + SHARES, 0);
        for (int i = 0; i < 2; i++) {
            for (int j = 0; j < 2; j++) {
                int point = 3 * i + j;
                double[][] held = linkRows[i + 1];
                int column = left + j - firstColumn;
                addLink(shares, at, point, point + 1, held[Stencil.EAST][column]);
                addLink(shares, at, point, point + 3, held[Stencil.SOUTH][column]);
                if (ninePoints) {
                    addLink(shares, at, point, point + 4, held[Stencil.FALLING][column]);
                    addLink(shares, at, point + 3, point + 1, held[Stencil.RISING][column]);
                    addLink(shares, at, point, GROUND, held[Stencil.GROUND][column]);
                }
            }
        }
    }

    private void addLink(double[] shares, int at, int from, int to, double conductance) {
        if (conductance == 0) {
            return;
        }
        double a = weights[from * PARTS] - weights[to * PARTS];
        double b = weights[from * PARTS + 1] - weights[to * PARTS + 1];
        double c = weights[from * PARTS + 2] - weights[to * PARTS + 2];
        double d = weights[from * PARTS + 3] - weights[to * PARTS + 3];
        double fixed = conductance * (weights[from * PARTS + CORNERS] - weights[to * PARTS + CORNERS]);
        shares[at + TOP] -= conductance * a * b;
        shares[at + LEFT] -= conductance * a * c;
        shares[at + FALLING] -= conductance * a * d;
        shares[at + RISING] -= conductance * b * c;
        shares[at + RIGHT] -= conductance * b * d;
        shares[at + BOTTOM] -= conductance * c * d;
        shares[at + GROUNDS] -= fixed * a;
        shares[at + GROUNDS + 1] -= fixed * b;
        shares[at + GROUNDS + 2] -= fixed * c;
        shares[at + GROUNDS + 3] -= fixed * d;
    }
}
