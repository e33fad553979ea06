package dev.gatun.solver.workload.hpcg;

import dev.gatun.solver.rank.grid.Box;
import dev.gatun.solver.rank.grid.Decomposition;
import dev.gatun.solver.rank.grid.Decomposition.Neighbour;
import dev.gatun.solver.rank.grid.FieldSpec;
import dev.gatun.solver.rank.grid.RankGrid;
import dev.gatun.solver.rank.halo.IndexedHalo;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** One rank's points on one level. Only the making of the problem knows of it: the solvers see a matrix. */
record Geometry(Box local, RankGrid ranks, int rank) {
    static final int LEVELS = 4;

    /** The finest first. */
    List<Geometry> levels() {
        return Stream.iterate(this, Geometry::coarser).limit(LEVELS).toList();
    }

    Geometry coarser() {
        return new Geometry(Box.of(nz() / 2, ny() / 2, nx() / 2), ranks, rank);
    }

    int nx() {
        return local.columns().count();
    }

    int ny() {
        return local.rows().count();
    }

    int nz() {
        return local.planes().count();
    }

    int rows() {
        return (int) local.cells();
    }

    Box whole() {
        return Box.of(nz() * ranks.planes(), ny() * ranks.rows(), nx() * ranks.columns());
    }

    private Decomposition parts() {
        return new Decomposition(FieldSpec.unbounded("x", whole()), ranks);
    }

    private List<Neighbour> neighbours() {
        return parts().neighbours(rank, 1, Decomposition.Reach.CORNERS);
    }

    List<IndexedHalo.Peer> peers() {
        return neighbours().stream()
                .map(neighbour -> new IndexedHalo.Peer(
                        neighbour.peer(), (int) neighbour.send().cells()))
                .toList();
    }

    /** The rows that each peer needs. */
    int[] sentRows() {
        Box mine = parts().owned(rank);
        return IndexedHalo.join(neighbours().stream().map(neighbour -> mine.indexesOf(neighbour.send())));
    }

    /** The first column of the points in each of the 3 x 3 x 3 boxes around and at this one, or -1 where there are none. */
    int[] firstColumns() {
        Box mine = parts().owned(rank);
        int[] first = new int[RowMatrix.WIDTH];
        Arrays.fill(first, -1);
        first[RowMatrix.WIDTH / 2] = 0;
        int next = rows();
        for (Neighbour neighbour : neighbours()) {
            int direction = 0;
            for (int axis = 0; axis < Box.AXES; axis++) {
                int side = Integer.signum(
                        neighbour.receive().span(axis).first() - mine.span(axis).first());
                direction = 3 * direction + 1 + side;
            }
            first[direction] = next;
            next += (int) neighbour.receive().cells();
        }
        return first;
    }

    /** For each row of the next coarser level, this level's row at the same point. */
    int[] injectedRows() {
        int nx = nx();
        int ny = ny();
        return coarser().local.map((z, y, x) -> 2 * ((z * ny + y) * nx + x));
    }
}
