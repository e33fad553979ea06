package dev.gatun.solver.workload.multigrid;

import dev.gatun.solver.rank.job.Team;
import dev.gatun.solver.workload.multigrid.SparseBackend.Split;
import java.util.ArrayList;
import java.util.List;

/** One rank's part of a level whose coarse points follow the links, wherever they lie on the plate. */
record AlgebraicLevel<V, M>(Points points, M links, V scales, M interpolation, M restriction, Points coarse) {
    /** From the finest on. The last has no coarse point but the ground. All ranks must call it. */
    static <V, M> List<AlgebraicLevel<V, M>> all(
            Team team, SparseBackend<V, M> backend, FinestPoints cells, Patch stencil) {
        List<AlgebraicLevel<V, M>> levels = new ArrayList<>();
        Points points = cells.points();
        M links = points.withGhosts(backend, backend.finestLinks(cells, stencil));
        V seeds = backend.vector(points.size());
        backend.seed(cells, seeds);
        for (long count = team.sum(points.own()); ; ) {
            int size = points.size();
            var split =
                    new Split<>(links, backend.vector(size), backend.vector(size), backend.vector(size), points.own());
            AlgebraicLevel<V, M> level = of(team, backend, points, split, seeds);
            levels.add(level);
            backend.free(List.of(seeds, split.thresholds(), split.numbers()), List.of());
            points = level.coarse();
            links = points.withGhosts(backend, backend.coarseLinks(links, level.interpolation(), level.restriction()));
            // Any value will do that differs from point to point, and not with the ranks.
            seeds = backend.vector(points.size());
            backend.multiply(level.restriction(), split.priorities(), seeds, false)
                    .run();
            backend.free(List.of(split.priorities()), List.of());
            long finer = count;
            count = team.sum(points.own());
            // Only rounding could leave a point with no strong link, which would never go.
            if (count == 0 || count == finer) {
                return levels;
            }
        }
    }

    private static <V, M> AlgebraicLevel<V, M> of(
            Team team, SparseBackend<V, M> backend, Points points, Split<V, M> split, V seeds) {
        V scales = backend.vector(points.size());
        points.exchange(backend, seeds).run();
        backend.weigh(split, seeds, scales);
        Runnable exchange = points.exchange(backend, split.numbers());
        while (!team.all(backend.decide(split))) {
            exchange.run();
        }
        V origins = backend.vector(points.own() + 1);
        int coarseOwn = backend.number(split, origins);
        exchange.run();
        Points coarse = points.coarser(backend, split.numbers(), coarseOwn);
        M direct = backend.direct(split);
        M interpolation = backend.interpolation(split, direct);
        M restriction = backend.restriction(split.links(), direct, interpolation, origins, coarseOwn);
        backend.free(List.of(origins), List.of(direct));
        return new AlgebraicLevel<>(points, split.links(), scales, interpolation, restriction, coarse);
    }
}
