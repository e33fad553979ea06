package dev.gatun.solver.workload.lulesh;

import dev.gatun.solver.rank.grid.Box;

/**
 * Where each corner's force lies in {@link MeshArrays#forces}. A node adds its eight in pairs: an element's on an even corner, and that of the element
 * before it on the next corner. On a GPU an element hands its odd corners' forces to the next in its warp, which stores each pair as one. That halves
 * their traffic, and changes no bit.
 */
final class ForceSlots {
    private static final int WARP = 32;

    private final Mesh mesh;
    private final boolean handsOn;

    /** For each row of elements, how many before it store their odd corners. Those lie close together, to fill whole cache lines. */
    private final int[] storedBefore;

    ForceSlots(Mesh mesh, boolean handsOn) {
        this.mesh = mesh;
        this.handsOn = handsOn;
        Box own = mesh.elements;
        storedBefore = new int[own.planes().count() * own.rows().count()];
        int stored = 0;
        int row = 0;
        for (int z = own.planes().first(); z < own.planes().end(); z++) {
            for (int y = own.rows().first(); y < own.rows().end(); y++) {
                storedBefore[row++] = stored;
                stored += storedInRow(z, y, own.columns().end() - 1) + 1;
            }
        }
    }

    /** Other ranks want the forces on shared nodes singly. */
    private boolean rowHandsOn(int z, int y) {
        return handsOn && !mesh.rowFacesANeighbour(mesh.elements, z, y);
    }

    private int storedInRow(int z, int y, int beforeColumn) {
        int columns = beforeColumn - mesh.elements.columns().first();
        int element = (int) mesh.elements.index(z, y, beforeColumn);
        return rowHandsOn(z, y) ? element / WARP - (element - columns) / WARP : columns;
    }

    /** For each of this rank's elements: the slot for its odd corners, or -1 if it hands them on. */
    int oddSlot(int z, int y, int x) {
        Box own = mesh.elements;
        int element = (int) own.index(z, y, x);
        boolean stores = !rowHandsOn(z, y)
                || element % WARP == WARP - 1
                || x == own.columns().end() - 1;
        return stores ? storedBefore[element / own.columns().count()] + storedInRow(z, y, x) : -1;
    }

    /** Of any element's force on a corner. One that is handed on, or beyond the mesh, is where a zero stays. */
    int of(int corner, int z, int y, int x) {
        int slot = corner % 2 == 1 && mesh.elements.contains(z, y, x) ? oddSlot(z, y, x) : mesh.slot(z, y, x);
        return corner * mesh.slots + (slot < 0 ? mesh.slots - 1 : slot);
    }

    /** For each node: where the force is of the element that has it as this corner. */
    Box.CellFunction atNodes(int corner) {
        return (z, y, x) -> of(corner, z - corner / 4, y - corner / 2 % 2, x - corner % 2);
    }
}
