package dev.gatun.solver.workload.himeno;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.gatun.mpi.Op;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.base.text.Values;
import dev.gatun.solver.diagnosis.report.Report;
import dev.gatun.solver.diagnosis.report.Row;
import dev.gatun.solver.rank.grid.Decomposition;
import dev.gatun.solver.rank.grid.Field;
import dev.gatun.solver.rank.grid.Range;
import dev.gatun.solver.rank.grid.RankGrid;
import dev.gatun.solver.rank.halo.Halos;
import dev.gatun.solver.rank.job.MemoryBudget;
import dev.gatun.solver.rank.job.Session;
import dev.gatun.solver.rank.job.Team;
import dev.gatun.solver.rank.job.VectorSupport;
import dev.gatun.solver.rank.job.WarmUp;
import dev.gatun.solver.workload.driver.Simulation;
import dev.gatun.solver.workload.driver.StencilStepper;
import dev.gatun.solver.workload.storage.Origin;
import dev.gatun.solver.workload.storage.Position;
import dev.gatun.solver.workload.storage.Schedule;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.LongConsumer;

/** One rank's part of the benchmark. */
final class HimenoSimulation implements Simulation {
    /** With fewer of a rank's points times sweeps, the scalar kernel is done before the vector one would be compiled. */
    private static final double WORTH_VECTORISING = 2e7;

    private final Team team;
    private final Size size;
    private final RankGrid ranks;
    private final Schedule schedule;
    private final HimenoSweep sweep;
    private final Report.Device device;
    private final StencilStepper stepper;
    private final WarmUp warmUp;

    HimenoSimulation(Session session, Halos halos, Size size, Decomposition parts, Schedule schedule) {
        this.size = size;
        this.schedule = schedule;
        team = session.team();
        ranks = parts.ranks();
        Subdomain mine = Subdomain.of(parts, team.rank());
        MemoryBudget.check(session, "Himeno's size " + size, mine.bytes());
        double updates = (double) parts.field().interior().cells() * schedule.expectedSteps() / team.size();
        boolean vectorised = session.gpu().isEmpty() && VectorSupport.agree(team, updates > WORTH_VECTORISING);
        warmUp = WarmUp.start(vectorised, HostSweep::toy);
        halos.expect(schedule.expectedSteps());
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
        String description = "Himeno " + size + ", " + size.field().whole();
        return new Origin(Values.NONE.with("himeno", problem()), description, new Range(0, 1));
    }

    private Values problem() {
        return Values.NONE.with("size", size.name());
    }

    @Override
    public Position start(Position from) {
        stepper.fillGhostCells();
        warmUp.await();
        return from;
    }

    @Override
    public Position advance(Position from, long steps, LongConsumer progress) {
        stepper.advance(steps, progress);
        return new Position(from.step() + steps, Optional.of(team.reduceDouble(sweep.gosa(), Op.SUM)));
    }

    @Override
    public Conclusion conclude(Position end, Report.Merit merit, Report.Timing timing) {
        List<Row> rows = new ArrayList<>(List.of(Row.of("MFLOPS", Text.figure(1e3 * merit.value()))));
        end.change().ifPresent(gosa -> rows.add(Row.of("Gosa", String.format(Locale.ROOT, "%.9e", gosa))));
        return new Conclusion(problem().with(schedule.values()), Values.NONE.with("gosa", end.change()), rows)
                .on(ranks, 3);
    }

    @Override
    public void close() {
        stepper.close();
    }
}
