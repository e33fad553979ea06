package dev.gatun.solver.workload.lulesh;

import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.base.text.Printable;
import dev.gatun.solver.base.text.Values;
import dev.gatun.solver.diagnosis.report.Report;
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
import dev.gatun.solver.workload.storage.Origin;
import dev.gatun.solver.workload.storage.Position;
import dev.gatun.solver.workload.storage.Schedule;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** One rank's part of the benchmark. A step is a cycle. */
final class LuleshSimulation implements Simulation {
    /** About the most that the middle section, which pictures show, ever has. */
    private static final double PICTURED_ENERGY = 2000;

    /** With fewer of a rank's elements times cycles, the scalar kernels are done before the vector ones would be compiled. */
    private static final double WORTH_VECTORISING = 7e5;

    private final Team team;
    private final Settings settings;
    private final RankGrid ranks;
    private final int edge;
    private final WarmUp warmUp;
    private final Hydro hydro;
    private final Report.Device device;
    private final Consumer<String> lines;

    /** How nodes have added their forces, which decides the last bits. A checkpoint that does not say had them added one by one. */
    private String sums = "pairwise";

    LuleshSimulation(Session session, Halos halos, Settings settings, Decomposition parts) {
        this.settings = settings;
        team = session.team();
        lines = line -> session.options().report().show(team.console(), Printable.line(line));
        ranks = parts.ranks();
        edge = parts.field().whole().columns().count();
        long slots = parts.withGhosts(team.rank(), 1).cells();
        long most = team.max(slots);
        double addressable = (double) Settings.MAX_SLOTS / most;
        double bytes = MeshArrays.BYTES_A_SLOT * slots;
        MemoryBudget.check(session, description(), bytes, share -> settings.shrunk(Math.min(share, addressable)));
        team.agreeTo(() -> {
            if (addressable < 1) {
                throw Failure.badInput(description() + " gives a rank " + most + ", and the most is "
                        + Settings.MAX_SLOTS + ": use more ranks, or "
                        + settings.shrunk(addressable).orElseThrow());
            }
        });
        double updates =
                (double) parts.field().whole().cells() * settings.schedule(edge).likelySteps() / team.size();
        boolean vectorised = session.gpu().isEmpty() && VectorSupport.agree(team, updates > WORTH_VECTORISING);
        warmUp = WarmUp.start(vectorised, HostKernels::toy);
        halos.expect(2 * settings.schedule(edge).expectedSteps());
        hydro = new Hydro(
                team, session.newSpace(), halos, new Mesh(parts, team.rank()), settings.regions(), vectorised);
        device = session.describeDevice(
                session.gpu().isPresent() ? "ptx" : vectorised ? VectorBlock.description() : "scalar", 1);
    }

    private String description() {
        return "LULESH on " + edge + " x " + edge + " x " + edge + " elements";
    }

    @Override
    public Report.Device device() {
        return device;
    }

    @Override
    public Schedule schedule() {
        return settings.schedule(edge);
    }

    /** The reference labels this z/s. */
    @Override
    public Work work() {
        return new Work(updatesPerStep() / 1000, "thousand zone-cycles/s");
    }

    @Override
    public List<Field> fields() {
        return hydro.arrays.fields();
    }

    @Override
    public Origin initialise() {
        hydro.initialise();
        Values identity = Values.NONE.with("lulesh", Values.NONE.with("edge", edge));
        return new Origin(identity, description(), new Range(0, PICTURED_ENERGY));
    }

    @Override
    public Position start(Position from) {
        if (from.state().isPresent()) {
            hydro.resume(Clock.of(from));
            sums = from.state().get().text("sums").orElse("pairwise after step " + from.step());
        }
        warmUp.await();
        return hydro.clock().position(sums);
    }

    @Override
    public Position advance(Position from, long steps, LongConsumer progress) {
        for (long done = 0; done < steps && !hydro.clock().isOver(); ) {
            hydro.advance(settings.printsCycles() ? 1 : steps - done);
            Clock now = hydro.clock();
            done = now.cycle() - from.step();
            if (settings.printsCycles()) {
                lines.accept(String.format(
                        Locale.ROOT, "cycle = %d, time = %e, dt=%e", now.cycle(), now.time(), now.step()));
            } else {
                progress.accept(done);
            }
        }
        return hydro.clock().position(sums);
    }

    @Override
    public boolean hasConverged(Position position) {
        return hydro.clock().isOver();
    }

    @Override
    public Conclusion conclude(Position end, Report.Merit merit, Report.Timing timing) {
        double[][] plane = team.isRoot() ? ClosingLines.firstPlane(fields().getFirst()) : new double[1][1];
        Regions regions = settings.regions();
        Values problem = Values.NONE
                .with("edge", edge)
                .with("regions", regions.count())
                .with("balance", regions.balance())
                .with("cost", regions.cost())
                .with(schedule().values());
        Clock clock = hydro.clock();
        Values result = Values.NONE
                .with("origin_energy", plane[0][0])
                .with("time", clock.time())
                .with("dt", clock.step())
                .with("sums", sums);
        List<String> closing =
                ClosingLines.of(settings.size(), team.size(), end.step(), plane, timing.solveSeconds(), merit.value());
        return new Conclusion(problem, result, List.of(), closing, Optional.empty()).on(ranks, 3);
    }

    @Override
    public void close() {
        hydro.close();
    }
}
