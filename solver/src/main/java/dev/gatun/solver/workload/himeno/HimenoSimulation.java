package dev.gatun.solver.workload.himeno;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.gatun.mpi.Op;
import dev.gatun.solver.driver.Simulation;
import dev.gatun.solver.driver.StencilStepper;
import dev.gatun.solver.grid.Decomposition;
import dev.gatun.solver.grid.Field;
import dev.gatun.solver.grid.Range;
import dev.gatun.solver.grid.RankGrid;
import dev.gatun.solver.halo.Halos;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;

/** One rank's part of the benchmark. */
final class HimenoSimulation implements Simulation {
    private final Team team;
    private final Size size;
    private final RankGrid ranks;
    private final Schedule schedule;
    private final HimenoSweep sweep;
    private final Report.Device device;
    private final StencilStepper stepper;
    private final CompletableFuture<?> compiled;

    HimenoSimulation(Session session, Halos halos, Size size, Decomposition parts, Schedule schedule) {
        this.size = size;
        this.schedule = schedule;
        team = session.team();
        ranks = parts.ranks();
        Subdomain mine = Subdomain.of(parts, team.rank());
        MemoryBudget.check(session, "Himeno's size " + size, mine.bytes());
        // However short the run: its speed is what it is for.
        boolean vectorised = session.gpu().isEmpty() && VectorSupport.agree(team, true);
        compiled = VectorSupport.warmUp(vectorised, HostSweep::warmUp);
        sweep = session.gpu()
                .<HimenoSweep>map(gpu -> new DeviceSweep(mine, gpu))
                .orElseGet(() -> new HostSweep(mine, vectorised, session.threads()));
        device = session.describeDevice(
                session.gpu().isPresent() ? "ptx" : vectorised ? VectorRows.description() : "scalar", 1);
        stepper = new StencilStepper(
                sweep, halos.open(sweep.field(), parts.neighbours(team.rank(), 1, Decomposition.Reach.EDGES)));
    }

    @Override
    public Report.Device device() {
        return device;
    }

    @Override
    public Schedule schedule() {
        return schedule;
    }

    @Override
    public Work work() {
        return new Work(size.operationsPerSweep() / 1e9, "GFLOP/s");
    }

    @Override
    public List<Field> fields() {
        return List.of(sweep.field());
    }

    @Override
    public Origin initialise() {
        sweep.field().fill((band, cells) -> {
            float value = size.startingValue(band.planes().first());
            for (int i = 0; i < cells.byteSize() / Float.BYTES; i++) {
                cells.setAtIndex(JAVA_FLOAT, i, value);
            }
        });
        return new Origin(
                Values.NONE.with("himeno", problem()),
                "Himeno " + size + ", " + size.field().whole(),
                new Range(0, 1));
    }

    private Values problem() {
        return Values.NONE.with("size", size.name());
    }

    @Override
    public Position start(Position from) {
        stepper.fillGhostCells();
        compiled.join();
        return from;
    }

    @Override
    public Position advance(Position from, long steps, LongConsumer progress) {
        stepper.advance(steps, progress);
        return new Position(from.step() + steps, Optional.of(team.reduceDouble(sweep.gosa(), Op.SUM)));
    }

    @Override
    public Conclusion conclude(Position end, Report.Merit merit, Report.Timing timing) {
        List<String> lines = new ArrayList<>(List.of(Folded.line("MFLOPS", Text.figure(1e3 * merit.value()))));
        end.change().ifPresent(gosa -> lines.add(Folded.line("Gosa", String.format(Locale.ROOT, "%.9e", gosa))));
        if (ranks.size() > 1) {
            lines.add(Folded.line("rank grid", ranks.toString()));
        }
        return new Conclusion(
                problem().with(schedule.values()),
                Values.NONE.with("gosa", end.change()).with("rank_grid", ranks.toString()),
                lines);
    }

    @Override
    public void close() {
        stepper.close();
    }
}
