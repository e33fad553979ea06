package dev.gatun.solver.workload.multigrid;

import dev.gatun.solver.rank.grid.Box;
import dev.gatun.solver.rank.grid.Decomposition;
import dev.gatun.solver.rank.halo.Halos;
import dev.gatun.solver.rank.job.Team;
import java.util.EnumMap;
import java.util.Map;

/** A rank's cells as {@link Points}: its own row by row, and then the cells beside each side that has a neighbour. */
final class FinestPoints {
    private final Box own;
    private final Box whole;
    private final Points points;

    /** The first ghost beside each side that has any. */
    private final Map<Side, Integer> beyond = new EnumMap<>(Side.class);

    FinestPoints(Team team, Halos halos, Decomposition parts) {
        own = parts.interior(team.rank());
        whole = parts.field().interior();
        points = new Points(team, halos, Math.toIntExact(own.cells()));
        for (var neighbour : parts.neighbours(team.rank(), 1, Decomposition.Reach.FACES)) {
            Box theirs = parts.interior(neighbour.peer());
            beyond.put(side(theirs), points.size());
            for (int index : theirs.indexesOf(neighbour.receive().intersect(theirs))) {
                var _ = points.hold(neighbour.peer(), 1 + index);
            }
        }
    }

    private Side side(Box theirs) {
        if (theirs.rows().equals(own.rows())) {
            return theirs.columns().first() < own.columns().first() ? Side.LEFT : Side.RIGHT;
        }
        return theirs.rows().first() < own.rows().first() ? Side.TOP : Side.BOTTOM;
    }

    Points points() {
        return points;
    }

    Box own() {
        return own;
    }

    int wholeColumns() {
        return whole.columns().count();
    }

    int beyond(Side side) {
        return beyond.getOrDefault(side, Points.GROUND);
    }

    /** What is beside a side, so many cells along it. */
    int beyond(Side side, int along) {
        return beyond(side) == Points.GROUND ? Points.GROUND : beyond(side) + along;
    }
}
