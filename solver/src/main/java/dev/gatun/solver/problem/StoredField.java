package dev.gatun.solver.problem;

/**
 * How a field lies in a file, ring included.
 *
 * @param offset where its first cell is
 * @param byColumns whether in Fortran's order
 */
public record StoredField(Grid grid, long offset, CellType type, boolean bigEndian, boolean byColumns) {
    /** As Gatun writes it. */
    public static StoredField plain(Grid grid, long offset) {
        return new StoredField(grid, offset, CellType.F8, false, false);
    }

    /** The least size of a file that holds it all. */
    public long end() {
        return offset + grid.cellsWithRing() * type.bytes();
    }
}
