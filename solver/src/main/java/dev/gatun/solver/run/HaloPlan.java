package dev.gatun.solver.run;

import dev.gatun.solver.Text;
import dev.gatun.solver.halo.HaloPath;
import dev.gatun.solver.halo.Route;
import dev.gatun.solver.halo.Trial;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The halo path that all ranks have agreed on.
 *
 * @param reason why this one; empty where there was no choice
 * @param refusal present if the path that the user forced is unsafe: {@code route} then serves only to diagnose the job
 */
record HaloPlan(Route route, String reason, Optional<String> refusal) {
    /** The best batch counts: on a rank bound to one core, the JIT can spoil several. */
    private static final int BATCHES = 5;

    private static final int BATCH_EXCHANGES = 3;

    static HaloPlan choose(Session session, Routes routes, Optional<Route.Gpu> gpu, long messageBytes) {
        HaloPath plain = gpu.isPresent() ? HaloPath.STAGED : HaloPath.HOST;
        return switch (session.options().halo()) {
            // On the CPU the exchange is rare and overlapped, and a second UCX context would only slow the start.
            case AUTO ->
                gpu.isPresent()
                        ? fastest(session.team(), routes, gpu, messageBytes)
                        : new HaloPlan(routes.route(plain, gpu), "", Optional.empty());
            case STAGED -> new HaloPlan(routes.route(plain, gpu), gpu.isPresent() ? "as asked" : "", Optional.empty());
            case DEVICE -> forced(session.team(), routes, HaloPath.DEVICE, plain, gpu);
            case UCX -> forced(session.team(), routes, HaloPath.UCX, plain, gpu);
        };
    }

    private static HaloPlan forced(Team team, Routes routes, HaloPath path, HaloPath plain, Optional<Route.Gpu> gpu) {
        Optional<String> refusal =
                routes.obstacle(path, gpu.isPresent()).map(obstacle -> "--halo " + path + " is refused: " + obstacle);
        if (refusal.isEmpty() && path == HaloPath.DEVICE && routes.isDeviceUncertain()) {
            team.console()
                    .warn(
                            "this MPI does not say whether it takes device pointers; if the job crashes, use --halo staged");
        }
        return new HaloPlan(
                routes.route(refusal.isEmpty() ? path : plain, gpu), refusal.isEmpty() ? "as asked" : "", refusal);
    }

    private static HaloPlan fastest(Team team, Routes routes, Optional<Route.Gpu> gpu, long messageBytes) {
        HaloPath best = HaloPath.STAGED;
        long bestNanos = Long.MAX_VALUE;
        List<String> verdicts = new ArrayList<>();
        for (HaloPath path : List.of(HaloPath.STAGED, HaloPath.DEVICE, HaloPath.UCX)) {
            Optional<String> obstacle = routes.doubt(path, true);
            if (obstacle.isPresent()) {
                verdicts.add("not " + path + ": " + obstacle.get());
                continue;
            }
            try (Trial trial = new Trial(routes.route(path, gpu), team.neighbours(), messageBytes)) {
                long nanos = Long.MAX_VALUE;
                for (int batch = 0; batch < BATCHES; batch++) {
                    nanos = Math.min(nanos, team.max((long) (1e9 * trial.time(BATCH_EXCHANGES))));
                }
                boolean intact = team.all(trial.isIntact());
                verdicts.add(
                        intact
                                ? path + " takes " + Text.duration(nanos / 1e9)
                                : "not " + path + ": it damaged a message");
                if (intact && nanos < bestNanos) {
                    best = path;
                    bestNanos = nanos;
                }
            }
        }
        return new HaloPlan(routes.route(best, gpu), String.join("; ", verdicts), Optional.empty());
    }
}
