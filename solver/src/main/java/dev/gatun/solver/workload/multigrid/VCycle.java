package dev.gatun.solver.workload.multigrid;

import dev.gatun.solver.grid.Box;
import dev.gatun.solver.grid.Decomposition;
import dev.gatun.solver.grid.RankGrid;
import dev.gatun.solver.halo.Halo;
import dev.gatun.solver.job.Team;
import dev.gatun.solver.workload.jacobi.Extent;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The levels, and one V-cycle over them from a zero guess. It is symmetric, and its eigenvalues against A lie in (0, 1].
 * A level that is too small to share is gathered: the root then has it again, whole, and all coarser ones.
 */
final class VCycle {
    /** Fewer cells take the root less time than two halo exchanges would. */
    private static final int GATHERED_CELLS = 1024;

    private sealed interface Stage {
        Level level();
    }

    private record Smoothed(Level level, Patch weights, Halo stencilHalo, Halo rhsHalo, Halo solutionHalo)
            implements Stage {}

    private record Gathered(Level level, Halo stencilHalo) implements Stage {}

    /** What is below a level of one point. Its solution stays zero. */
    private record Bottom(Level level) implements Stage {}

    private final Team team;
    private final Patches patches;
    private final HostKernels kernels;
    private final List<Stage> stages = new ArrayList<>();

    VCycle(Team team, Patches patches, HostKernels kernels, Decomposition finest, boolean uniform) {
        this.team = team;
        this.patches = patches;
        this.kernels = kernels;
        List<Decomposition> plan = plan(finest, team.isRoot());
        for (Decomposition parts : plan) {
            int rank = team.rank();
            Stretch rows = Patches.rows(parts, uniform);
            Level level = new Level(
                    parts,
                    rank,
                    patches.allocate(parts, rank, stencilPlanes(parts), rows),
                    patches.allocate(parts, rank),
                    patches.allocate(parts, rank));
            if (isGathered(parts)) {
                stages.add(new Gathered(
                        level,
                        uniform || parts.coarsenings() > 0
                                ? Halo.NONE
                                : patches.halo(level.stencil(), parts, rank, 1)));
            } else if (stages.size() + 1 == plan.size()) {
                stages.add(new Bottom(level));
            } else {
                stages.add(new Smoothed(
                        level,
                        patches.allocate(parts.coarser(), rank, Weights.PLANES, rows.coarser()),
                        uniform ? Halo.NONE : patches.halo(level.stencil(), parts, rank, Patch.GHOST_CELLS),
                        patches.halo(level.rhs(), parts, rank, Legs.RHS_DEPTH),
                        parts.coarsenings() == 0
                                ? Halo.NONE
                                : patches.halo(level.solution(), parts, rank, Legs.CORRECTION_DEPTH)));
            }
        }
    }

    /** The levels that the root has, or another rank. */
    private static List<Decomposition> plan(Decomposition finest, boolean root) {
        List<Decomposition> plan = new ArrayList<>(List.of(finest));
        while (root || !isGathered(plan.getLast())) {
            Decomposition last = plan.getLast();
            if (isGathered(last)) {
                plan.add(new Decomposition(last.field(), new RankGrid(1, 1, 1), last.finest(), last.coarsenings()));
            } else {
                plan.add(last.coarser());
                if (last.field().interior().cells() == 1) {
                    break;
                }
            }
        }
        return plan;
    }

    private static boolean isGathered(Decomposition parts) {
        return parts.ranks().size() > 1
                && (parts.leastThickness() < Patch.GHOST_CELLS
                        || parts.field().interior().cells() <= GATHERED_CELLS);
    }

    private static int stencilPlanes(Decomposition parts) {
        return parts.coarsenings() == 0 ? Stencil.FIVE_POINT_PLANES : Stencil.NINE_POINT_PLANES;
    }

    static double bytes(Decomposition finest, int rank, boolean uniform) {
        double bytes = 0;
        for (Decomposition parts : plan(finest, rank == 0)) {
            Stretch rows = Patches.rows(parts, uniform);
            bytes += Patch.bytes(parts, rank, 2, Patches.rows(parts, false))
                    + Patch.bytes(parts, rank, stencilPlanes(parts), rows)
                    + (isGathered(parts) ? 0 : Patch.bytes(parts.coarser(), rank, Weights.PLANES, rows.coarser()));
            if (uniform) {
                // At most a conductivity, a stencil, its weights and the next stencil.
                Decomposition model = modelOf(parts);
                bytes += Patch.bytes(
                        model, 0, 1 + 2 * Stencil.NINE_POINT_PLANES + Weights.PLANES, Patches.rows(model, false));
            }
        }
        return bytes;
    }

    Level finest() {
        return stages.getFirst().level();
    }

    /** Makes all levels from the conductivity, which must be right one cell into the neighbours'. */
    void setUp(Patch conductivity, double unit, Set<Side> insulated) {
        Faces.fill(patches.workers(), finest().stencil(), conductivity, unit, insulated);
        List<Coarsening> workers = Coarsening.forThreads(patches.workers());
        for (int i = 0; i < stages.size(); i++) {
            Level next = below(i);
            switch (stages.get(i)) {
                case Smoothed stage -> {
                    stage.stencilHalo().exchange(0);
                    Coarsening.run(
                            patches.workers(),
                            workers,
                            stage.level().stencil(),
                            stage.weights(),
                            Objects.requireNonNull(next).stencil());
                }
                case Gathered stage -> {
                    stage.stencilHalo().exchange(0);
                    Gather.toRoot(team, stage.level().stencil(), next == null ? null : next.stencil());
                }
                case Bottom _ -> {}
            }
        }
    }

    /** The same levels, to the bit, for a conductivity of 1. Each is worked out on a small model, and stretched. */
    void setUpUniform(Set<Side> insulated) {
        List<Coarsening> workers = Coarsening.forThreads(patches.workers());
        Patch above = null;
        for (Stage stage : stages) {
            Decomposition parts = modelOf(stage.level().parts());
            Patch model = model(parts, stage.level().stencil().planes());
            if (above == null) {
                Patch ones = model(parts, 1);
                ones.fill(1);
                Faces.fill(patches.workers(), model, ones, 1, insulated);
            } else {
                model.stretch(above);
            }
            if (stage instanceof Smoothed smoothed) {
                Patch weights = model(parts.coarser(), Weights.PLANES);
                above = model(parts.coarser(), Stencil.NINE_POINT_PLANES);
                Coarsening.run(patches.workers(), workers, model, weights, above);
                smoothed.weights().stretch(weights);
            }
            stage.level().stencil().stretch(model);
        }
    }

    private static Decomposition modelOf(Decomposition parts) {
        Box interior = parts.field().interior();
        return new Extent(
                        Stretch.toModel(interior.rows().count()).modelCells(),
                        Stretch.toModel(interior.columns().count()).modelCells())
                .sharedBy(new RankGrid(1, 1, 1));
    }

    private Patch model(Decomposition parts, int planes) {
        return patches.allocate(parts, 0, planes, Patches.rows(parts, false));
    }

    /** Takes the finest level's right-hand side to its solution. Returns this rank's shares of their products. */
    List<Products> run() {
        return run(0, true);
    }

    private List<Products> run(int index, boolean withProducts) {
        Level next = below(index);
        return switch (stages.get(index)) {
            case Smoothed stage -> {
                Level coarse = Objects.requireNonNull(next);
                stage.rhsHalo().exchange(0);
                kernels.down(stage.level(), stage.weights(), coarse);
                var _ = run(index + 1, false);
                List<Products> products = kernels.up(stage.level(), stage.weights(), coarse, withProducts);
                stage.solutionHalo().exchange(0);
                yield products;
            }
            case Gathered stage -> {
                Gather.toRoot(team, stage.level().rhs(), next == null ? null : next.rhs());
                List<Products> products = next == null ? List.of() : run(index + 1, withProducts);
                Gather.fromRoot(
                        team,
                        next == null ? null : next.solution(),
                        stage.level().solution(),
                        Legs.CORRECTION_DEPTH);
                yield products;
            }
            case Bottom _ -> List.of();
        };
    }

    private @Nullable Level below(int index) {
        return index + 1 < stages.size() ? stages.get(index + 1).level() : null;
    }
}
