package dev.gatun.solver.doctor;

import dev.gatun.solver.diagnosis.Diagnosis;
import dev.gatun.solver.driver.ProgressLine;
import dev.gatun.solver.facts.Measurement;
import dev.gatun.solver.facts.Observations;
import dev.gatun.solver.halo.HaloAvailability;
import dev.gatun.solver.job.Session;
import dev.gatun.solver.job.Team;
import dev.gatun.solver.links.Edge;
import dev.gatun.solver.links.LinkVerdicts;
import dev.gatun.solver.links.PairSchedule;
import dev.gatun.solver.links.PairSchedule.Pair;
import dev.gatun.solver.probe.Guard;
import dev.gatun.solver.report.Folded;
import dev.gatun.solver.report.Report;
import dev.gatun.solver.text.Console;
import dev.gatun.solver.text.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Measures the pairs of a job, if that was asked for or a neighbour looks slow, and then each suspect alone. */
public final class PairCheck {
    private record Plan(Optional<PairSchedule> schedule) {}

    private record Repeats(List<Edge.Key> links) {}

    private record Links(List<Measurement.Link> all) {}

    private static final int MAX_REPEATS = 600;
    private static final int MAX_REPEATS_A_PASS = 60;
    private static final Duration TIME_FOR_REPEATS = Duration.ofMinutes(2);

    /** So that one disturbance does not spoil every try. */
    private static final Duration PAUSE = Duration.ofMillis(300);

    private final Session session;
    private final Team team;
    private final Console console;
    private final Runnable alive;

    /** On the root only. */
    private Optional<Observations> seen = Optional.empty();

    /** {@code alive} is run on every rank after each step. */
    public PairCheck(Session session, Console console, Runnable alive) {
        this.session = session;
        this.console = console;
        this.alive = alive;
        team = session.team();
    }

    /** All ranks must call it. Only the root has the report, and gets it back with the pairs and their findings. */
    public Optional<Report> extend(Optional<Report> report, LinkOptions options) {
        seen = report.map(found -> options.applyTo(found.observations()));
        Optional<PairSchedule> schedule = team.fromRoot(Plan.class, () -> plan(seen.orElseThrow(), options))
                .schedule();
        schedule.ifPresent(this::measure);
        if (schedule.isEmpty() && !options.hasFloor()) {
            return report;
        }
        return report.map(found -> found.with(
                seen.orElseThrow(),
                Diagnosis.of(seen.orElseThrow(), session.options().ignored(), Guard::run)));
    }

    private Plan plan(Observations job, LinkOptions options) {
        if (job.measurements().size() < 2) {
            return new Plan(Optional.empty());
        }
        if (options.wantsAllPairs()) {
            return new Plan(Optional.of(PairSchedule.of(job.facts())));
        }
        return new Plan(Optional.of(PairSchedule.of(job.facts()).withFewestPeers())
                .filter(_ -> new LinkVerdicts(job).hasSuspects()));
    }

    private void measure(PairSchedule schedule) {
        List<List<Pair>> rounds = schedule.rounds();
        List<Optional<Integer>> peers = rounds.stream()
                .map(round -> round.stream()
                        .flatMap(pair -> peer(pair.first(), pair.second()).stream())
                        .findFirst())
                .toList();
        console.log(Folded.line(
                "measuring",
                Text.count(rounds.stream().mapToLong(List::size).sum(), "pair") + " in "
                        + Text.count(rounds.size(), "round")));
        try (HaloAvailability available = new HaloAvailability(
                        session, peers.stream().flatMap(Optional::stream).toList());
                SafeRoutes routes = new SafeRoutes(session, available);
                QuietWaits waits = new QuietWaits(team)) {
            collect(together(peers, routes, waits), false);
            repeatSuspects(routes, waits);
        }
    }

    private Optional<Integer> peer(int first, int second) {
        return team.rank() == first ? Optional.of(second) : Optional.of(first).filter(_ -> team.rank() == second);
    }

    private List<Measurement.Link> together(List<Optional<Integer>> peers, SafeRoutes routes, QuietWaits waits) {
        List<Measurement.Link> mine = new ArrayList<>();
        long start = System.nanoTime();
        try (ProgressLine progress = ProgressLine.onErrorStream()) {
            for (int done = 1; done <= peers.size(); done++) {
                peers.get(done - 1)
                        .ifPresent(peer ->
                                routes.all().forEach(route -> mine.add(new PairTimer(route, peer, waits).measure())));
                waits.barrier();
                alive.run();
                double seconds = (System.nanoTime() - start) / 1e9;
                if (console.speaks() && progress.isDue(seconds) && done < peers.size()) {
                    progress.show(
                            seconds,
                            (double) done / peers.size(),
                            "round " + done + " of " + peers.size(),
                            Text.duration(seconds / done) + " a round");
                }
            }
        }
        return mine;
    }

    private void repeatSuspects(SafeRoutes routes, QuietWaits waits) {
        long deadline = System.nanoTime() + TIME_FOR_REPEATS.toNanos();
        for (int done = 0; ; ) {
            boolean spent = done >= MAX_REPEATS || System.nanoTime() - deadline > 0;
            List<Edge.Key> links =
                    team.fromRoot(Repeats.class, () -> repeats(spent)).links();
            if (links.isEmpty()) {
                return;
            }
            if (done == 0) {
                console.log(Folded.line("measuring", "what looks slow again, alone"));
            }
            LockSupport.parkNanos(PAUSE.toNanos());
            List<Measurement.Link> mine = new ArrayList<>();
            for (Edge.Key link : links) {
                peer(link.first(), link.second())
                        .ifPresent(peer -> mine.add(new PairTimer(routes.named(link.path()), peer, waits).measure()));
                waits.barrier();
                alive.run();
            }
            collect(mine, true);
            done += links.size();
        }
    }

    private Repeats repeats(boolean spent) {
        return new Repeats(
                spent
                        ? List.of()
                        : new LinkVerdicts(seen.orElseThrow())
                                .toRepeat().stream()
                                        .limit(MAX_REPEATS_A_PASS)
                                        .map(Edge::key)
                                        .toList());
    }

    private void collect(List<Measurement.Link> mine, boolean alone) {
        List<Links> all = team.gather(new Links(mine), Links.class);
        seen = seen.map(job -> job.with(IntStream.range(0, all.size())
                .mapToObj(rank -> job.measurements()
                        .get(rank)
                        .withPairs(
                                alone ? List.of() : all.get(rank).all(),
                                alone ? all.get(rank).all() : List.of()))
                .toList()));
    }
}
