package dev.gatun.solver.workload.multigrid;

import static dev.gatun.solver.workload.multigrid.Legs.FIRST_DAMPING;
import static dev.gatun.solver.workload.multigrid.Legs.SECOND_DAMPING;

import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.rank.grid.Decomposition;
import dev.gatun.solver.rank.halo.Halos;
import dev.gatun.solver.rank.job.MemoryBudget;
import dev.gatun.solver.rank.job.Session;
import dev.gatun.solver.rank.job.Team;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The {@link VCycle}'s like over {@link AlgebraicLevel}s, with the same smoother. It costs several times as much, but misses no island. */
final class AlgebraicCycle {
    /** At the height of the set-up. */
    private static final double BYTES_A_CELL = 500;

    private static final double OTHER_HEAP = 32e6;

    /** A matrix's entries are counted in an int. */
    private static final long MAX_CELLS = 200_000_000;

    private AlgebraicCycle() {}

    /** Makes the levels, and prepares a cycle on the finest. With no room for them it warns, and gives none. All ranks must call it. */
    static Optional<Supplier<Products>> prepare(
            Session session, Halos halos, Backend backend, Decomposition parts, Level finest) {
        Team team = session.team();
        try {
            requireRoom(
                    session, parts.withGhosts(team.rank(), Points.LAYERS + 1).cells());
        } catch (Team.AgreedFailure shortage) {
            team.console()
                    .warn("these materials may take thousands of cycles, for lack of room: "
                            + shortage.failure().getMessage());
            return Optional.empty();
        }
        return Optional.of(prepare(team, backend.sparse(), new FinestPoints(team, halos, parts), finest));
    }

    private static void requireRoom(Session session, long cells) {
        String what = "algebraic multigrid";
        double bytes = BYTES_A_CELL * (double) cells;
        MemoryBudget.check(session, what, bytes);
        session.team().agreeTo(() -> {
            if (cells > MAX_CELLS) {
                throw Failure.badInput(
                        what + " takes at most " + Text.count(MAX_CELLS, "cell") + " a rank: use more ranks");
            }
            long heap = Runtime.getRuntime().maxMemory();
            if (session.gpu().isEmpty() && bytes + OTHER_HEAP > (double) heap) {
                throw Failure.badInput(what + " needs " + Text.bytes(bytes + OTHER_HEAP) + " of Java's heap, which has "
                        + Text.bytes((double) heap) + ": set JAVA_TOOL_OPTIONS=-Xmx"
                        + (long) Math.ceil(1.1 * bytes / (1 << 30)) + "g");
            }
        });
    }

    private static <V, M> Supplier<Products> prepare(
            Team team, SparseBackend<V, M> backend, FinestPoints cells, Level finest) {
        List<AlgebraicLevel<V, M>> levels = AlgebraicLevel.all(team, backend, cells, finest.stencil());
        V rhs = backend.vector(cells.points().size());
        List<Runnable> steps = new ArrayList<>(List.of(backend.load(cells, finest.rhs(), rhs)));
        V solution = addSteps(backend, levels, rhs, steps);
        steps.removeIf(Patches.NO_EXCHANGE::equals);
        Runnable cycle = backend.inOrder(steps);
        Supplier<Products> store = backend.store(cells, levels.getFirst().links(), rhs, solution, finest.solution());
        return () -> {
            cycle.run();
            return store.get();
        };
    }

    /** Returns where they leave the first level's solution. Each step spoils one more layer of ghosts, and one layer of the solution's is still right. */
    private static <V, M> V addSteps(
            SparseBackend<V, M> backend, List<AlgebraicLevel<V, M>> levels, V rhs, List<Runnable> steps) {
        AlgebraicLevel<V, M> level = levels.getFirst();
        V solution = backend.vector(level.points().size());
        V other = backend.vector(level.points().size());
        Runnable secondStep = backend.relax(level.links(), level.scales(), SECOND_DAMPING, rhs, other, solution);
        steps.add(level.points().exchange(backend, rhs));
        steps.add(backend.relaxFromZero(level.scales(), FIRST_DAMPING, rhs, other));
        steps.add(secondStep);
        if (levels.size() > 1) {
            V coarseRhs = backend.vector(level.coarse().size());
            steps.add(backend.residual(level.links(), rhs, solution, other));
            steps.add(backend.multiply(level.restriction(), other, coarseRhs, false));
            V correction = addSteps(backend, levels.subList(1, levels.size()), coarseRhs, steps);
            steps.add(level.coarse().exchange(backend, correction));
            steps.add(backend.multiply(level.interpolation(), correction, solution, true));
        }
        steps.add(backend.relax(level.links(), level.scales(), FIRST_DAMPING, rhs, solution, other));
        steps.add(secondStep);
        return solution;
    }
}
