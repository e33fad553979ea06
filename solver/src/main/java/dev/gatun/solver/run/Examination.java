package dev.gatun.solver.run;

import dev.gatun.solver.halo.HaloPath;
import dev.gatun.solver.halo.Route;
import dev.gatun.solver.halo.Trial;
import dev.gatun.solver.problem.Grid;
import dev.gatun.solver.report.Measurement;
import dev.gatun.solver.sweep.Sweep;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Doctor's measurements. Each has a budget of time, so that a slow path or a crowded node does not make it long. */
final class Examination {
    /** Eight of these make a double that is neither zero nor extreme. */
    private static final byte ORDINARY_BYTE = 0x3f;

    private static final long SMALL_BYTES = 8;
    private static final long LARGE_BYTES = 1 << 20;
    private static final double BATCH_SECONDS = 0.02;
    /** The best of several batches, since the first are slowed by the JIT and by setting up connections. */
    private static final int BATCHES = 6;

    private static final int MAX_EXCHANGES = 5000;
    private static final long SWEEP_NANOS = 150_000_000;
    /** Blocks well past the caches: 34 MB for two threads, 537 MB on a GPU. */
    private static final int CPU_COLUMNS = 2048;

    private static final int GPU_SIZE = 8192;
    private static final int MAX_CPU_ROWS = 16_384;

    private final Session session;
    private final Team team;
    private final Routes routes;

    Examination(Session session, Routes routes) {
        this.session = session;
        this.routes = routes;
        team = session.team();
    }

    Measurement measure() {
        boolean onGpu = session.gpu().isPresent();
        int columns = onGpu ? GPU_SIZE : CPU_COLUMNS;
        int rows = onGpu ? GPU_SIZE : Math.clamp(1024 * team.min(session.threads()), CPU_COLUMNS, MAX_CPU_ROWS);
        try (Engine engine = Engine.start(session, new Grid(rows * team.size(), columns), Integer.MAX_VALUE)) {
            Sweep sweep = engine.sweep();
            sweep.write(sweep.block().rowsWithRing(), (_, cells) -> cells.fill(ORDINARY_BYTE));
            engine.ready().join();
            double cells = (double) rows * columns;
            int steps = sweep.passSteps(sweep.block().depth());
            double sweepGlups = cells
                    * steps
                    / bestNanos(sweep, () -> {
                        sweep.advanceEdges(steps);
                        sweep.advanceInterior(steps, () -> true);
                    });
            double copyGlups = cells / bestNanos(sweep, sweep::copy);
            return new Measurement(
                    team.rank(),
                    onGpu ? 1 : session.threads(),
                    sweepGlups,
                    copyGlups,
                    team.size() > 1 ? links(engine.gpu()) : List.of());
        }
    }

    /** All ranks work at once, as in a solve, so that each gets its real share of the node. */
    private long bestNanos(Sweep sweep, Runnable work) {
        team.barrier();
        long best = Long.MAX_VALUE;
        long deadline = System.nanoTime() + SWEEP_NANOS;
        for (int round = 0; round < 2 || System.nanoTime() - deadline < 0; round++) {
            long start = System.nanoTime();
            work.run();
            sweep.await();
            best = Math.min(best, System.nanoTime() - start);
        }
        return best;
    }

    private List<Measurement.Link> links(Optional<Route.Gpu> gpu) {
        List<Route> paths = new ArrayList<>(List.of(routes.route(HaloPath.HOST, Optional.empty())));
        HaloChoice asked = session.options().halo();
        if (gpu.isPresent()) {
            paths.add(routes.route(HaloPath.STAGED, gpu));
            if ((asked == HaloChoice.DEVICE
                            ? routes.obstacle(HaloPath.DEVICE, true)
                            : routes.doubt(HaloPath.DEVICE, true))
                    .isEmpty()) {
                paths.add(routes.route(HaloPath.DEVICE, gpu));
            }
        }
        if ((gpu.isPresent() || asked == HaloChoice.UCX)
                && routes.doubt(HaloPath.UCX, gpu.isPresent()).isEmpty()) {
            paths.add(routes.route(HaloPath.UCX, gpu));
        }
        List<Measurement.Link> links = new ArrayList<>();
        for (Route route : paths) {
            // Even ranks pair with the next, then odd ones: so each link is measured alone.
            for (int parity = 0; parity < Math.min(2, team.size() - 1); parity++) {
                int peer = team.rank() % 2 == parity ? team.rank() + 1 : team.rank() - 1;
                Measurement.Link link = link(route, peer);
                if (peer > team.rank() && peer < team.size()) {
                    links.add(link);
                }
            }
        }
        return links;
    }

    private Measurement.Link link(Route route, int peer) {
        List<Integer> peers = team.neighbours().contains(peer) ? List.of(peer) : List.of();
        try (Trial small = new Trial(route, peers, SMALL_BYTES);
                Trial large = new Trial(route, peers, LARGE_BYTES)) {
            double latency = time(small);
            double transfer = time(large);
            long[] intact = team.allGather(small.isIntact() && large.isIntact() ? 1 : 0);
            boolean bothIntact = intact[team.rank()] == 1 && peers.stream().allMatch(other -> intact[other] == 1);
            return new Measurement.Link(
                    peer, route.path().toString(), 1e6 * latency, LARGE_BYTES / transfer / 1e9, bothIntact);
        }
    }

    private double time(Trial trial) {
        double best = trial.time(3);
        for (int batch = 0; batch < BATCHES; batch++) {
            best = Math.min(best, trial.time((int)
                    team.min(Math.clamp((long) (BATCH_SECONDS / best), 1, MAX_EXCHANGES))));
        }
        return best;
    }
}
