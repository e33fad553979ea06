package dev.gatun.solver.rank.halo;

import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.rank.job.Session;
import dev.gatun.solver.rank.job.Team;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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

    /** About what it takes to open and time a path that hands over GPU memory. */
    private static final double TRIAL_NANOS = 3e8;

    static HaloPlan choose(
            Session session,
            HaloAvailability available,
            Optional<Route.Gpu> gpu,
            Map<Integer, Long> messageBytes,
            long exchanges) {
        HaloPath plain = gpu.isPresent() ? HaloPath.STAGED : HaloPath.HOST;
        return switch (session.options().halo()) {
            // On the CPU the exchange is rare and overlapped, and a second UCX context would only slow the start.
            case AUTO ->
                gpu.isPresent()
                        ? fastest(session.team(), available, gpu, messageBytes, exchanges)
                        : new HaloPlan(available.route(plain, gpu), "", Optional.empty());
            case STAGED ->
                new HaloPlan(available.route(plain, gpu), gpu.isPresent() ? "as asked" : "", Optional.empty());
            case DEVICE -> forced(session.team(), available, HaloPath.DEVICE, plain, gpu);
            case UCX -> forced(session.team(), available, HaloPath.UCX, plain, gpu);
        };
    }

    private static HaloPlan forced(
            Team team, HaloAvailability available, HaloPath path, HaloPath plain, Optional<Route.Gpu> gpu) {
        Optional<String> refusal = available
                .obstacle(path, gpu.isPresent())
                .map(obstacle -> "--halo " + path + " is refused: " + obstacle);
        if (refusal.isEmpty() && path == HaloPath.DEVICE && available.isDeviceUncertain()) {
            team.console()
                    .warn(
                            "this MPI does not say whether it takes device pointers; if the job crashes, use --halo staged");
        }
        return new HaloPlan(
                available.route(refusal.isEmpty() ? path : plain, gpu), refusal.isEmpty() ? "as asked" : "", refusal);
    }

    private static HaloPlan fastest(
            Team team,
            HaloAvailability available,
            Optional<Route.Gpu> gpu,
            Map<Integer, Long> messageBytes,
            long exchanges) {
        HaloPath best = HaloPath.STAGED;
        long bestNanos = Long.MAX_VALUE;
        List<String> verdicts = new ArrayList<>();
        for (HaloPath path : List.of(HaloPath.STAGED, HaloPath.DEVICE, HaloPath.UCX)) {
            // Asking about UCX opens a context of its own, which is most of that trial.
            boolean worthTrying =
                    team.any((double) bestNanos * (double) exchanges > TRIAL_NANOS) || path == HaloPath.STAGED;
            Optional<String> obstacle =
                    worthTrying || path == HaloPath.DEVICE ? available.doubt(path, true) : Optional.empty();
            if (obstacle.isEmpty() && !worthTrying) {
                obstacle = Optional.of("the run is too short to repay a trial");
            }
            if (obstacle.isPresent()) {
                verdicts.add("not " + path + ": " + obstacle.get());
                continue;
            }
            try (ExchangeTimer timer = new ExchangeTimer(available.route(path, gpu), messageBytes)) {
                long nanos = Long.MAX_VALUE;
                for (int batch = 0; batch < BATCHES; batch++) {
                    nanos = Math.min(nanos, team.max((long) (1e9 * timer.time(BATCH_EXCHANGES))));
                }
                boolean intact = team.all(timer.isIntact());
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
        return new HaloPlan(available.route(best, gpu), String.join("; ", verdicts), Optional.empty());
    }
}
