package dev.gatun.solver.workload.multigrid;

import dev.gatun.solver.rank.grid.Decomposition;
import dev.gatun.solver.rank.grid.RankGrid;
import dev.gatun.solver.rank.job.Team;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The levels, and one V-cycle over them from a zero guess. It is symmetric, and its eigenvalues against A lie in (0, 1].
 * A level that is too small to share is gathered: the root then has it again, whole, and all coarser ones.
 */
final class VCycle {
    /** Fewer cells take the root less time than two halo exchanges would. */
    private static final int GATHERED_CELLS = 1024;

    /** Each of these coarse levels leaves about a twentieth of the error from below it, so more would gain nothing. */
    private static final int REVISITED_LEVELS = 4;

    private sealed interface Stage {
        Level level();
    }

    private record Exchanges(Runnable stencil, Runnable rhs, Runnable solution) {}

    private record Smoothed(
            Level level,
            Patch weights,
            Exchanges exchanges,
            Runnable down,
            Supplier<Products> up,
            Optional<Revisit> revisit)
            implements Stage {}

    /** Full multigrid's second cycle on a level works on the first one's residual. Its way up writes a correction, which is then added. */
    private record Revisit(Runnable takeResidual, Supplier<Products> up, Runnable add) {}

    private record Gathered(Level level, Runnable stencilExchange) implements Stage {}

    /** What is below a level of one point. Its solution stays zero. */
    private record Bottom(Level level) implements Stage {}

    private final Team team;
    private final Patches patches;
    private final boolean uniform;
    private final Set<Side> insulated;
    private final UniformLevels uniformLevels;
    private final List<Stage> stages = new ArrayList<>();

    VCycle(Team team, Patches patches, Decomposition finest, boolean uniform, Set<Side> insulated) {
        this.team = team;
        this.patches = patches;
        this.uniform = uniform;
        this.insulated = insulated;
        uniformLevels = new UniformLevels(patches, insulated);
        List<Decomposition> plan = plan(finest, team.isRoot());
        List<Level> levels = plan.stream().map(this::allocate).toList();
        for (int i = 0; i < plan.size(); i++) {
            Decomposition parts = plan.get(i);
            Level level = levels.get(i);
            if (isGathered(parts)) {
                stages.add(new Gathered(level, exchangeIf(!uniform && level.isFinest(), level.stencil(), parts, 1)));
            } else {
                stages.add(i + 1 == plan.size() ? new Bottom(level) : smoothed(parts, level, levels.get(i + 1)));
            }
            if (uniform) {
                uniformLevels.add(
                        parts, level.stencil(), stages.getLast() instanceof Smoothed stage ? stage.weights() : null);
            }
        }
    }

    private Level allocate(Decomposition parts) {
        return new Level(
                patches.backend().allocate(parts, team.rank(), stencilPlanes(parts), Patches.rows(parts, uniform)),
                patches.allocate(parts, team.rank(), 1),
                patches.allocate(parts, team.rank(), 1));
    }

    private Runnable exchangeIf(boolean needed, Patch patch, Decomposition parts, int depth) {
        return needed ? patches.exchange(patch, parts, team.rank(), depth) : Patches.NO_EXCHANGE;
    }

    private Smoothed smoothed(Decomposition parts, Level level, Level coarse) {
        Backend backend = patches.backend();
        Stretch coarseRows = level.stencil().rows().coarser();
        Patch weights = backend.allocate(parts.coarser(), team.rank(), Weights.PLANES, coarseRows);
        var exchanges = new Exchanges(
                exchangeIf(!uniform, level.stencil(), parts, Patch.GHOST_CELLS),
                patches.exchange(level.rhs(), parts, team.rank(), Legs.RHS_DEPTH),
                exchangeIf(!level.isFinest(), level.solution(), parts, Legs.CORRECTION_DEPTH));
        return new Smoothed(
                level,
                weights,
                exchanges,
                backend.down(level, weights, coarse),
                backend.up(level, weights, coarse),
                isRevisited(parts) ? Optional.of(revisit(parts, level, weights, coarse)) : Optional.empty());
    }

    private static boolean isRevisited(Decomposition parts) {
        return parts.coarsenings() >= 1 && parts.coarsenings() <= REVISITED_LEVELS;
    }

    private Revisit revisit(Decomposition parts, Level level, Patch weights, Level coarse) {
        Backend backend = patches.backend();
        Patch correction = patches.allocate(parts, team.rank(), 1);
        return new Revisit(
                backend.takeResidual(level),
                backend.up(new Level(level.stencil(), level.rhs(), correction), weights, coarse),
                backend.add(level, correction));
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
            bytes += Patch.bytes(parts, rank, isRevisited(parts) ? 3 : 2, Patches.rows(parts, false))
                    + Patch.bytes(parts, rank, stencilPlanes(parts), rows)
                    + (isGathered(parts) ? 0 : Patch.bytes(parts.coarser(), rank, Weights.PLANES, rows.coarser()));
            bytes += uniform ? UniformLevels.bytes(parts) : 0;
        }
        return bytes;
    }

    Level finest() {
        return stages.getFirst().level();
    }

    /** Makes all levels from the conductivity, which must be right one cell into the neighbours'. */
    void setUp(Patch conductivity, double unit) {
        Faces.filling(patches.backend(), finest().stencil(), conductivity, unit, insulated)
                .forEach(Runnable::run);
        for (int i = 0; i < stages.size(); i++) {
            Level next = below(i);
            if (stages.get(i) instanceof Smoothed stage) {
                stage.exchanges().stencil().run();
                Patch coarse = Objects.requireNonNull(next).stencil();
                patches.backend()
                        .coarsening(stage.level().stencil(), stage.weights(), coarse)
                        .run();
            } else if (stages.get(i) instanceof Gathered stage) {
                stage.stencilExchange().run();
                Gather.toRoot(team, stage.level().stencil(), next == null ? null : next.stencil());
            }
        }
    }

    /** The coarser levels wait for the first cycle: a GPU is then busy with the residual while they are queued. */
    void setUpUniform() {
        uniformLevels.setUpNext();
    }

    /**
     * Takes the finest level's right-hand side to its solution. Returns this rank's shares of their products.
     *
     * @param full whether coarse levels solve their part well before they hand it up, as in full multigrid. That is not symmetric.
     */
    Products run(boolean full) {
        uniformLevels.setUpRest();
        return run(0, full);
    }

    private Products run(int index, boolean full) {
        Products products = new Products();
        if (stages.get(index) instanceof Smoothed stage) {
            descend(stage, index, full);
            products = stage.up().get();
            stage.exchanges().solution().run();
            if (full && stage.revisit().isPresent()) {
                Revisit revisit = stage.revisit().get();
                revisit.takeResidual().run();
                descend(stage, index, false);
                var _ = revisit.up().get();
                revisit.add().run();
                stage.exchanges().solution().run();
            }
        } else if (stages.get(index) instanceof Gathered stage) {
            Level whole = below(index);
            Gather.toRoot(team, stage.level().rhs(), whole == null ? null : whole.rhs());
            products = whole == null ? products : run(index + 1, full);
            Gather.fromRoot(
                    team, whole == null ? null : whole.solution(), stage.level().solution(), Legs.CORRECTION_DEPTH);
        }
        return products;
    }

    private void descend(Smoothed stage, int index, boolean full) {
        stage.exchanges().rhs().run();
        stage.down().run();
        var _ = run(index + 1, full);
    }

    private @Nullable Level below(int index) {
        return index + 1 < stages.size() ? stages.get(index + 1).level() : null;
    }
}
