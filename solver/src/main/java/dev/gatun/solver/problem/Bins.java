package dev.gatun.solver.problem;

/** A row or column of cells, ring included, cut into {@code count} nearly equal runs: at most one a cell. */
public record Bins(int cells, int count) {
    public int of(int cell) {
        return (int) ((long) cell * count / cells);
    }

    public int start(int bin) {
        return (int) Math.ceilDiv((long) bin * cells, count);
    }

    /** The bins that hold any of these rows. */
    public Rows holding(Rows rows) {
        return new Rows(of(rows.first()), of(rows.end() - 1) + 1);
    }
}
