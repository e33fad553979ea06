package dev.gatun.solver.workload.multigrid;

import java.util.Arrays;

/**
 * The 3 x 3 fine points between four coarse ones: how they are interpolated, and their share of the coarse operator.
 * The weights follow the conductances, so that heat flux and not temperature is kept smooth across a jump (Alcouffe,
 * Brandt, Dendy and Painter, 1981). Points are numbered row by row, and so are the four corners.
 */
final class CoarseCell {
    /** What {@link #share} has: the links along the cell's four sides and its diagonals, then each corner's ground toward the left and right, and toward the top and bottom. */
    static final int TOP = 0;

    static final int LEFT = 1;
    static final int FALLING = 2;
    static final int RISING = 3;
    static final int RIGHT = 4;
    static final int BOTTOM = 5;
    static final int SIDE_GROUNDS = 6;
    static final int END_GROUNDS = 10;
    static final int SHARES = 14;

    private static final int CENTRE = 4;
    private static final int CORNERS = 4;

    /** A point has a weight for each corner, then one for the fixed left and right, and one for the fixed top and bottom. They add up to 1. */
    private static final int SIDES = CORNERS;

    private static final int ENDS = CORNERS + 1;
    private static final int PARTS = CORNERS + 2;

    /** Two more points, which stand for those. */
    private static final int SIDE_POINT = 9;

    private static final int END_POINT = 10;

    private final boolean ninePoints;
    private final int firstColumn;
    private final int rows;
    private final int columns;
    private final double[] weights = new double[(END_POINT + 1) * PARTS];
    private final double[] links = new double[9];

    /** The fine links of the row above the cell, and of its own three. */
    private final double[][][] linkRows = new double[4][][];

    private double sideGround;
    private double endGround;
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
        weights[SIDE_POINT * PARTS + SIDES] = 1;
        weights[END_POINT * PARTS + ENDS] = 1;
        for (int point = 0; point < 9; point++) {
            if (!isInterior(point)) {
                int row = top + point / 3;
                weights[point * PARTS + (row < 1 || row > rows ? ENDS : SIDES)] = 1;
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
        double[][] here = linkRows[point / 3 + 1];
        int column = left + point % 3 - firstColumn;
        Stencil.links(links, linkRows[point / 3], here, ninePoints, column);
        sideGround = ninePoints ? here[Stencil.SIDE_GROUND][column] : 0;
        endGround = links[CENTRE] - sideGround;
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
        // A ground across the line is like a neighbour there. Only that toward the line's own ends counts.
        int fixed = step == 1 ? SIDES : ENDS;
        double ground = Math.max(0, step == 1 ? sideGround : endGround);
        if (before + after + ground == 0) {
            before = 1;
            after = isInterior(point + step) ? 1 : 0;
        }
        double sum = before + after + ground;
        weights[point * PARTS + corner(point - step)] = before / sum;
        weights[point * PARTS + fixed] = ground / sum;
        weights[point * PARTS + (isInterior(point + step) ? corner(point + step) : fixed)] += after / sum;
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
        for (int part = 0; part < PARTS; part++) {
            double sum = part == SIDES ? sideGround : part == ENDS ? endGround : 0;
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
                    addLink(shares, at, point, SIDE_POINT, held[Stencil.SIDE_GROUND][column]);
                    addLink(
                            shares,
                            at,
                            point,
                            END_POINT,
                            held[Stencil.GROUND][column] - held[Stencil.SIDE_GROUND][column]);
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
        shares[at + TOP] -= conductance * a * b;
        shares[at + LEFT] -= conductance * a * c;
        shares[at + FALLING] -= conductance * a * d;
        shares[at + RISING] -= conductance * b * c;
        shares[at + RIGHT] -= conductance * b * d;
        shares[at + BOTTOM] -= conductance * c * d;
        for (int fixed = SIDES; fixed <= ENDS; fixed++) {
            double flow = conductance * (weights[from * PARTS + fixed] - weights[to * PARTS + fixed]);
            if (flow != 0) {
                int grounds = at + (fixed == SIDES ? SIDE_GROUNDS : END_GROUNDS);
                shares[grounds] -= flow * a;
                shares[grounds + 1] -= flow * b;
                shares[grounds + 2] -= flow * c;
                shares[grounds + 3] -= flow * d;
            }
        }
    }
}
