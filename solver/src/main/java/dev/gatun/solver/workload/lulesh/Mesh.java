package dev.gatun.solver.workload.lulesh;

import dev.gatun.solver.rank.grid.Box;
import dev.gatun.solver.rank.grid.Decomposition;
import dev.gatun.solver.rank.grid.Decomposition.Neighbour;
import dev.gatun.solver.rank.grid.FieldSpec;
import dev.gatun.solver.rank.grid.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One rank's elements and nodes, and the index lists that join them: the kernels know of nothing else. Columns run along
 * x, rows along y and planes along z. Corner c of an element is the node c % 2, c / 2 % 2 and c / 4 further on.
 *
 * <p>Element arrays have a slot for each own element, then for each that a neighbour has beside those, and a last one that
 * stays zero.
 */
final class Mesh {
    static final int CORNERS = 8;
    static final int FACES = 6;
    static final double SIDE = 1.125;

    /** The flag of a node that other ranks have too. */
    static final int SHARED = 8;

    /** What this rank sends to one peer and where it puts what it gets. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Swap(int peer, int[] sent, int[] received) {}

    /** So that each part of an array begins on a cache line. */
    private static final int ALIGNMENT = 32;

    final int edge;
    final Box elements;
    final Box nodes;
    final int slots;
    final int nodeSlots;

    private final Decomposition parts;
    private final int rank;
    private final List<Neighbour> neighbours;

    Mesh(Decomposition parts, int rank) {
        this.parts = parts;
        this.rank = rank;
        edge = parts.field().whole().columns().count();
        elements = parts.owned(rank);
        nodes = nodesOf(elements);
        neighbours = parts.neighbours(rank, 1, Decomposition.Reach.CORNERS);
        slots = aligned(parts.withGhosts(rank, 1).cells() + 1);
        nodeSlots = aligned(nodes.cells());
    }

    private static int aligned(long count) {
        return Math.toIntExact(Math.ceilDiv(count, ALIGNMENT) * ALIGNMENT);
    }

    static FieldSpec elementField(String name, int edge) {
        return FieldSpec.unbounded(name, Box.of(edge, edge, edge));
    }

    FieldSpec nodeField(String name) {
        return FieldSpec.unbounded(name, nodesOf(parts.field().whole()));
    }

    private static Box nodesOf(Box elements) {
        Box box = elements;
        for (int axis = 0; axis < Box.AXES; axis++) {
            box = box.with(axis, new Span(box.span(axis).first(), box.span(axis).end() + 1));
        }
        return box;
    }

    /** Ranks that share a node all compute it, alike. Only the last of them writes it to files. */
    Box ownedNodes() {
        return ownedNodes(rank);
    }

    private Box ownedNodes(int owner) {
        Box box = parts.owned(owner);
        for (int axis = 0; axis < Box.AXES; axis++) {
            box = box.span(axis).end() == edge
                    ? box.with(axis, new Span(box.span(axis).first(), edge + 1))
                    : box;
        }
        return box;
    }

    int slot(int z, int y, int x) {
        if (elements.contains(z, y, x)) {
            return (int) elements.index(z, y, x);
        }
        long first = elements.cells();
        for (Neighbour neighbour : neighbours) {
            if (neighbour.receive().contains(z, y, x)) {
                return (int) (first + neighbour.receive().index(z, y, x));
            }
            first += neighbour.receive().cells();
        }
        return slots - 1;
    }

    /** For each element. */
    Box.CellFunction nodeAt(int corner) {
        return (z, y, x) -> (int) nodes.index(z + corner / 4, y + corner / 2 % 2, x + corner % 2);
    }

    /** For each element: its neighbour toward -x, +x, -y and so on. At a plane of symmetry that is itself. */
    Box.CellFunction elementAcross(int face) {
        int by = face % 2 * 2 - 1;
        return (z, y, x) -> slot(
                Math.max(0, z + (face / 2 == 2 ? by : 0)),
                Math.max(0, y + (face / 2 == 1 ? by : 0)),
                Math.max(0, x + (face / 2 == 0 ? by : 0)));
    }

    /** For each node: a bit for each plane of symmetry that it lies on, and {@link #SHARED}. */
    int nodeFlags(int z, int y, int x) {
        return (x == 0 ? 1 : 0) | (y == 0 ? 2 : 0) | (z == 0 ? 4 : 0) | (facesANeighbour(nodes, z, y, x) ? SHARED : 0);
    }

    /** Whether one of these elements or nodes is on a side of them where another rank's go on. */
    boolean facesANeighbour(Box cells, int z, int y, int x) {
        return rowFacesANeighbour(cells, z, y) || isAtACut(cells.columns(), elements.columns(), x);
    }

    boolean rowFacesANeighbour(Box cells, int z, int y) {
        return isAtACut(cells.planes(), elements.planes(), z) || isAtACut(cells.rows(), elements.rows(), y);
    }

    private boolean isAtACut(Span cells, Span own, int at) {
        return (at == cells.first() && own.first() > 0) || (at == cells.end() - 1 && own.end() < edge);
    }

    int elementsAround(int z, int y, int x) {
        return (z % edge == 0 ? 1 : 2) * (y % edge == 0 ? 1 : 2) * (x % edge == 0 ? 1 : 2);
    }

    /**
     * The corner forces at shared nodes. They travel singly and not as sums, so that every rank adds a node's eight in
     * one order.
     */
    List<Swap> forceSwaps(ForceSlots places) {
        return neighbours.stream()
                .map(neighbour -> {
                    Box shared = sharedNodes(neighbour);
                    return new Swap(
                            neighbour.peer(),
                            forcesAt(shared, neighbour.send(), places),
                            forcesAt(shared, neighbour.receive(), places));
                })
                .toList();
    }

    private Box sharedNodes(Neighbour neighbour) {
        return nodes.intersect(nodesOf(parts.owned(neighbour.peer())));
    }

    private static int[] forcesAt(Box shared, Box some, ForceSlots places) {
        return IntStream.range(0, CORNERS)
                .flatMap(corner -> IntStream.of(
                        some.map((z, y, x) -> shared.contains(z + corner / 4, y + corner / 2 % 2, x + corner % 2)
                                ? places.of(corner, z, y, x)
                                : -1)))
                .filter(index -> index >= 0)
                .toArray();
    }

    /** The velocity gradient across each shared face. */
    List<Swap> gradientSwaps() {
        List<Swap> swaps = new ArrayList<>();
        for (Neighbour neighbour : parts.neighbours(rank, 1, Decomposition.Reach.FACES)) {
            Box sent = neighbour.send();
            Box received = neighbour.receive();
            int axis = !sent.columns().equals(received.columns())
                    ? 0
                    : !sent.rows().equals(received.rows()) ? 1 : 2;
            Box.CellFunction index = (z, y, x) -> axis * slots + slot(z, y, x);
            swaps.add(new Swap(neighbour.peer(), sent.map(index), received.map(index)));
        }
        return swaps;
    }

    /** Each shared node, from the rank that has read it from a file. */
    List<Swap> nodeSwaps() {
        List<Swap> swaps = new ArrayList<>();
        for (Neighbour neighbour : neighbours) {
            Box shared = sharedNodes(neighbour);
            Box theirs = ownedNodes(neighbour.peer());
            int[] received = shared.map((z, y, x) -> theirs.contains(z, y, x) ? (int) nodes.index(z, y, x) : -1);
            swaps.add(new Swap(neighbour.peer(), nodes.indexesOf(shared), received));
        }
        return swaps;
    }
}
