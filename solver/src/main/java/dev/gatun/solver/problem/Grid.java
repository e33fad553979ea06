package dev.gatun.solver.problem;

/** The extent of a field's interior: the ring comes on top. */
public record Grid(int rows, int columns) {
    /** Past any machine's memory, and small enough that byte counts fit a long. */
    static final int MAX_SIDE = 100_000_000;

    public long cells() {
        return (long) rows * columns;
    }

    public long cellsWithRing() {
        return (rows + 2L) * (columns + 2L);
    }

    @Override
    public String toString() {
        return rows + " x " + columns;
    }
}
