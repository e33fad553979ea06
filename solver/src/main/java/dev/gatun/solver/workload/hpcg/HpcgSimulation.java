package dev.gatun.solver.workload.hpcg;

import dev.gatun.solver.driver.ProgressLine;
import dev.gatun.solver.driver.Simulation;
import dev.gatun.solver.grid.Field;
import dev.gatun.solver.grid.Range;
import dev.gatun.solver.grid.RankGrid;
import dev.gatun.solver.halo.Halos;
import dev.gatun.solver.halo.IndexedHalo;
import dev.gatun.solver.job.MemoryBudget;
import dev.gatun.solver.job.Session;
import dev.gatun.solver.job.Team;
import dev.gatun.solver.job.VectorSupport;
import dev.gatun.solver.report.Folded;
import dev.gatun.solver.report.Report;
import dev.gatun.solver.storage.Origin;
import dev.gatun.solver.storage.Position;
import dev.gatun.solver.storage.Schedule;
import dev.gatun.solver.text.Text;
import dev.gatun.solver.text.Values;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One rank's part of the benchmark. A step is a timed set. */
final class HpcgSimulation implements Simulation {
    /** While both forms of the matrices are held. */
    private static final double BYTES_A_ROW = 1000;

    private static final double BYTES_A_GHOST = 500;
    private static final double OFFICIAL_SECONDS = 1800;
    private static final double OFFICIAL_SHARE_OF_MEMORY = 0.25;

    /** HPCG spreads set-up and reordering over so many sets. */
    static final int SETS_A_SETUP = 10;

    private final Team team;
    private final Settings settings;
    private final List<Geometry> levels;
    private final Path results;
    private final Session session;
    private final Backend backend;
    private final Report.Device device;
    private final List<IndexedHalo> halos;
    private @Nullable Benchmark benchmark;

    HpcgSimulation(Session session, Halos halos, Settings settings, RankGrid ranks, Path results) {
        this.settings = settings;
        this.results = results;
        this.session = session;
        team = session.team();
        Geometry finest = new Geometry(settings.local(), ranks, team.rank());
        levels = finest.levels();
        double bytes = BYTES_A_ROW * finest.rows()
                + BYTES_A_GHOST
                        * finest.peers().stream()
                                .mapToLong(IndexedHalo.Peer::entries)
                                .sum();
        MemoryBudget.check(session, description(), bytes, share -> settings.shrunkTo(share * finest.rows()));
        boolean vectorised = session.gpu().isEmpty() && VectorSupport.agree(team, true);
        backend = Backend.open(session, vectorised);
        device = session.describeDevice(
                session.gpu().isPresent() ? "ptx" : vectorised ? VectorProducts.description() : "scalar", 1);
        this.halos = levels.stream()
                .map(level -> new IndexedHalo(halos, backend.space(), level.peers(), 1))
                .toList();
    }

    private String description() {
        return "HPCG on " + Settings.spell(settings.sides()) + " points a rank";
    }

    private Benchmark benchmark() {
        return Objects.requireNonNull(benchmark);
    }

    @Override
    public Report.Device device() {
        return device;
    }

    @Override
    public Schedule schedule() {
        return settings.seconds() == 0
                ? Schedule.ofSteps(1, 0)
                : Schedule.ofTime(Duration.ofSeconds(settings.seconds()), 0);
    }

    private SetCost cost() {
        return new SetCost(
                levels.stream().map(level -> level.whole().cells()).toList(),
                benchmark().nonzeros,
                benchmark().iterations);
    }

    @Override
    public Work work() {
        return new Work(
                cost().operations() * cost().credit() / 1e9,
                "GFLOP/s",
                (benchmark().setupSeconds + benchmark().optimisingSeconds) / SETS_A_SETUP);
    }

    @Override
    public List<Field> fields() {
        return List.of();
    }

    @Override
    public double updatesPerStep() {
        return (double) cost().equations().getFirst() * benchmark().iterations;
    }

    @Override
    public Origin initialise() {
        benchmark = new Benchmark(backend, levels, halos, this::withProgress);
        return new Origin(Values.NONE, description(), Range.EMPTY);
    }

    private List<Double> withProgress(String name, Function<IntConsumer, List<Double>> solve) {
        long start = System.nanoTime();
        try (ProgressLine line = ProgressLine.onErrorStream()) {
            return solve.apply(done -> {
                double seconds = (System.nanoTime() - start) / 1e9;
                if (team.isRoot() && line.isDue(seconds) && done < Benchmark.REFERENCE_ITERATIONS) {
                    line.show(
                            seconds,
                            (double) done / Benchmark.REFERENCE_ITERATIONS,
                            "iteration " + done,
                            "the untimed " + name + " set");
                }
            });
        }
    }

    @Override
    public Position start(Position from) {
        return from;
    }

    @Override
    public Position advance(Position from, long steps, LongConsumer progress) {
        for (long done = 1; done <= steps; done++) {
            benchmark().runSet();
            progress.accept(done);
        }
        return new Position(from.step() + steps, Optional.empty());
    }

    /** Why the figure could not be submitted, though it be valid. */
    private List<String> shortfalls(double seconds) {
        double shareOfMemory =
                MemoryBudget.shareOfAll(session, (double) backend.space().bytes());
        List<String> reasons = new ArrayList<>();
        if (seconds < OFFICIAL_SECONDS) {
            reasons.add("too short (" + Text.duration(seconds) + " of 1800 s)");
        }
        if (shareOfMemory < OFFICIAL_SHARE_OF_MEMORY) {
            reasons.add("too small (" + Text.figure(100 * shareOfMemory) + "% of the memory, of 25%)");
        }
        List<Integer> ranks = ProcessGrid.counts(levels.getFirst().ranks());
        if (Collections.max(ranks) > Settings.MAX_ASPECT * Collections.min(ranks)) {
            reasons.add("too long a grid of ranks (" + Settings.spell(ranks) + ")");
        }
        return reasons;
    }

    @Override
    public Conclusion conclude(Position end, Report.Merit merit, Report.Timing timing) {
        Benchmark done = benchmark();
        List<String> failed = done.failedTests();
        List<String> shortfalls = shortfalls(timing.solveSeconds());
        String grid = Settings.spell(ProcessGrid.counts(levels.getFirst().ranks()));
        ResultFile text = new ResultFile(
                team,
                levels.getFirst(),
                device.maxThreads(),
                done,
                cost(),
                new ResultFile.Timed(
                        end.step(),
                        timing.solveSeconds(),
                        merit.value(),
                        (double) team.sum(backend.space().bytes()),
                        shortfalls));
        List<String> lines = new ArrayList<>(List.of(
                Folded.line(
                        "result",
                        (failed.isEmpty() ? "VALID" : "INVALID") + ", by an independent implementation of HPCG 3.1"),
                Folded.line(
                        "official",
                        shortfalls.isEmpty() ? "long and large enough" : "no: " + String.join("; ", shortfalls)),
                Folded.line(
                        "sets",
                        end.step() + " of " + done.iterations + " iterations, after " + Text.duration(done.setupSeconds)
                                + " of set-up and " + Text.duration(done.optimisingSeconds) + " of reordering"),
                Folded.line(
                        "equations",
                        cost().equations().getFirst() + ", with " + done.nonzeros.getFirst() + " nonzeros, on " + grid
                                + " ranks")));
        List<String> failures = new ArrayList<>();
        if (!failed.isEmpty()) {
            failures.add("the result is invalid; it fails the tests of " + String.join(", ", failed));
        }
        try {
            team.onRoot(
                    () -> lines.add(Folded.line("written", text.writeIn(results).toString())));
        } catch (Team.AgreedFailure unwritten) {
            failures.add(unwritten.failure().getMessage());
        }
        Geometry finest = levels.getFirst();
        return new Conclusion(
                Values.NONE
                        .with("nx", finest.nx())
                        .with("ny", finest.ny())
                        .with("nz", finest.nz())
                        .with(schedule().values()),
                Values.NONE
                        .with("valid", failed.isEmpty())
                        .with("failed_tests", failed)
                        .with("official", failed.isEmpty() && shortfalls.isEmpty())
                        .with("equations", cost().equations().getFirst())
                        .with("nonzeros", done.nonzeros.getFirst())
                        .with("iterations", done.iterations)
                        .with("setup_seconds", done.setupSeconds)
                        .with("reordering_seconds", done.optimisingSeconds)
                        .with("rank_grid", grid.replace(" ", ""))
                        .with("reference_residuals", done.referenceResiduals),
                lines,
                List.of(text.verdict()),
                failures.stream().reduce((one, other) -> one + "; " + other));
    }

    @Override
    public void close() {
        halos.forEach(IndexedHalo::close);
        backend.close();
    }
}
