package dev.gatun.solver.problem;

/** The extent of a field's interior: the ring comes on top. */
public record Grid(int rows, int columns) {
    public long cells() {
        return (long) rows * columns;
    }
}
