package dev.gatun.solver.rank.halo;

import static java.lang.System.Logger.Level.DEBUG;

import dev.gatun.os.Nvtx;
import dev.gatun.solver.diagnosis.report.Report;
import dev.gatun.solver.rank.grid.Decomposition.Neighbour;
import dev.gatun.solver.rank.grid.Field;
import dev.gatun.solver.rank.job.JobDiagnosis;
import dev.gatun.solver.rank.job.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Opens a run's halos, all on the path that is chosen for the first, and keeps their time. */
public final class Halos implements AutoCloseable {
    private static final Nvtx WAIT = new Nvtx("halo");

    private final Session session;
    private @Nullable HaloAvailability available;
    private Optional<HaloPlan> plan = Optional.empty();
    private Report.Halo summary = Report.Halo.NONE;
    private long expected = Long.MAX_VALUE;
    private long waitNanos;
    private long exchanges;

    public Halos(Session session) {
        this.session = session;
    }

    /** About how many exchanges the run will make. Unless it is told before the first halo is opened, they are taken to be many. */
    public void expect(long exchangesInAll) {
        expected = exchangesInAll;
    }

    /**
     * All ranks must call it, and close the halo before the field. It exchanges each copy once: that has MPI connect
     * before any clock starts, and lanes can be read only after some traffic. The path is checked for the first halo, so
     * a later one must be in the same kind of memory, and its peers among the first one's.
     */
    public Halo open(Field field, List<Neighbour> neighbours) {
        return open(
                Route.Gpu.of(field),
                PackedHalo.messageBytes(field, neighbours),
                field.copies().size(),
                route -> PackedHalo.open(route, field, neighbours));
    }

    /** The same, for messages that are packed already. */
    Halo open(Optional<Route.Gpu> gpu, List<Side> sides) {
        Map<Integer, Long> messageBytes = new HashMap<>();
        sides.forEach(side -> messageBytes.put(side.peer(), side.outgoing().byteSize()));
        return open(gpu, messageBytes, 1, route -> route.open(List.of(sides)));
    }

    private Halo open(
            Optional<Route.Gpu> gpu, Map<Integer, Long> messageBytes, int copies, Function<Route, Halo> opener) {
        if (session.team().size() == 1) {
            return new Timed(Halo.NONE);
        }
        if (plan.isEmpty()) {
            choose(gpu, messageBytes);
        }
        HaloAvailability paths = Objects.requireNonNull(available);
        Route first = plan.orElseThrow().route();
        if (gpu.isPresent() != first.gpu().isPresent() || !paths.ranks().containsAll(messageBytes.keySet())) {
            throw new IllegalStateException("the halo path was checked for other memory or other peers");
        }
        Halo halo = opener.apply(paths.route(first.path(), gpu));
        for (int copy = 0; copy < copies; copy++) {
            halo.exchange(copy);
        }
        gpu.ifPresent(device -> device.edges().await());
        return new Timed(halo);
    }

    private void choose(Optional<Route.Gpu> gpu, Map<Integer, Long> messageBytes) {
        available = new HaloAvailability(session, List.copyOf(messageBytes.keySet()));
        HaloPlan chosen = HaloPlan.choose(session, available, gpu, messageBytes, expected);
        plan = Optional.of(chosen);
        long largest = session.team().max(messageBytes.values().stream().reduce(0L, Math::max));
        summary =
                new Report.Halo(chosen.route().path().toString(), chosen.route().memory(), largest, chosen.reason());
        System.getLogger(Halos.class.getName())
                .log(DEBUG, "halo path {0}; bytes by neighbour: {1}", summary.path(), new TreeMap<>(messageBytes));
    }

    public Report.Halo summary() {
        return summary;
    }

    /** Present if the path that the user forced is unsafe. The halos then serve only to diagnose the job. */
    public Optional<String> refusal() {
        return plan.flatMap(HaloPlan::refusal);
    }

    public JobDiagnosis.Peers peers() {
        if (available == null) {
            available = new HaloAvailability(session, session.team().adjacentRanks());
        }
        return available;
    }

    /** Runs the wait of one exchange, which need not be a {@link Halo}'s. */
    public void timeWait(Runnable wait) {
        long start = System.nanoTime();
        WAIT.enter();
        wait.run();
        WAIT.leave();
        waitNanos += System.nanoTime() - start;
        exchanges++;
    }

    public void resetClock() {
        waitNanos = 0;
        exchanges = 0;
    }

    /** The time spent waiting for ghost cells with nothing left to compute. */
    public long waitNanos() {
        return session.team().size() == 1 ? 0 : waitNanos;
    }

    public long exchanges() {
        return session.team().size() == 1 ? 0 : exchanges;
    }

    @Override
    public void close() {
        Optional.ofNullable(available).ifPresent(HaloAvailability::close);
    }

    private final class Timed implements Halo {
        private final Halo halo;
        private final Runnable finish;

        Timed(Halo halo) {
            this.halo = halo;
            finish = halo::finish;
        }

        @Override
        public void start(int copy) {
            halo.start(copy);
        }

        @Override
        public boolean poll() {
            return halo.poll();
        }

        @Override
        public void finish() {
            timeWait(finish);
        }

        @Override
        public void settle() {
            halo.settle();
        }

        @Override
        public void close() {
            halo.close();
        }
    }
}
