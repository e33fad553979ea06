package dev.gatun.solver.workload.multigrid;

import dev.gatun.os.Nvtx;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.base.text.Values;
import dev.gatun.solver.diagnosis.report.Report;
import dev.gatun.solver.diagnosis.report.Row;
import dev.gatun.solver.rank.grid.Decomposition;
import dev.gatun.solver.rank.grid.Field;
import dev.gatun.solver.rank.halo.Halos;
import dev.gatun.solver.rank.job.MemoryBudget;
import dev.gatun.solver.rank.job.Session;
import dev.gatun.solver.rank.job.Team;
import dev.gatun.solver.rank.job.VectorSupport;
import dev.gatun.solver.rank.job.WarmUp;
import dev.gatun.solver.workload.driver.Simulation;
import dev.gatun.solver.workload.jacobi.Extent;
import dev.gatun.solver.workload.storage.Origin;
import dev.gatun.solver.workload.storage.Position;
import dev.gatun.solver.workload.storage.Schedule;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The solve as the driver sees it: a step is a cycle, and the first also sets up the levels. */
final class MultigridSimulation implements Simulation {
    /** With no room for algebraic levels, two materials mixed cell by cell can take thousands. */
    private static final int MAX_CYCLES = 20_000;

    /** Of the largest magnitude in the field. */
    private static final double DEFAULT_TOLERANCE = 1e-9;

    /** With fewer of a rank's cells times cycles, the scalar kernels are done before the vector ones would be compiled. */
    private static final double WORTH_VECTORISING = 5e7;

    /** About two on each level. */
    private static final int EXCHANGES_A_CYCLE = 20;

    private static final Nvtx CYCLE = new Nvtx("sweep");

    private final Session session;
    private final Halos halos;
    private final Team team;
    private final Problem problem;
    private final Decomposition parts;
    private final Optional<Double> asked;
    private final SteadyState state;
    private final Report.Device device;
    private final WarmUp warmUp;
    private SteadyState.@Nullable Posed posed;
    private @Nullable ConjugateGradients solver;
    private long cycles;
    private boolean triedAlgebraic;

    MultigridSimulation(
            Session session, Halos halos, Problem problem, Decomposition parts, Optional<Double> tolerance) {
        this.session = session;
        this.halos = halos;
        this.problem = problem;
        this.parts = parts;
        team = session.team();
        asked = tolerance;
        Extent grid = problem.plate().grid();
        double bytes = SteadyState.bytes(parts, team.rank(), problem);
        MemoryBudget.check(session, "multigrid on a " + grid + " grid", HostBackend.bytes(bytes, session.threads()));
        boolean onGpu = session.gpu().isPresent();
        double updates = (double) grid.cells() * likelyCycles() / team.size();
        boolean vectorised = !onGpu && VectorSupport.agree(team, updates > WORTH_VECTORISING);
        warmUp = WarmUp.start(vectorised, ToyRows::toy);
        halos.expect((long) EXCHANGES_A_CYCLE * likelyCycles());
        Backend backend = session.gpu()
                .<Backend>map(DeviceBackend::new)
                .orElseGet(() -> new HostBackend(bytes, session.threads(), vectorised));
        state = new SteadyState(team, new Patches(backend, halos::open), parts, problem);
        device = session.describeDevice(onGpu ? "ptx" : vectorised ? VectorKernels.description() : "scalar", 1);
    }

    @Override
    public Report.Device device() {
        return device;
    }

    @Override
    public Schedule schedule() {
        return new Schedule(MAX_CYCLES, likelyCycles(), problem.plate().printInterval(), Optional.empty(), true);
    }

    private int likelyCycles() {
        return problem.conductivity().isEmpty() ? 6 : 30;
    }

    /** The cells of the whole solve, however many cycles it takes. */
    @Override
    public Work work() {
        return new Work(
                problem.plate().grid().cells() / 1e6 / (double) (cycles > 0 ? cycles : likelyCycles()),
                "million unknowns/s");
    }

    @Override
    public List<Field> fields() {
        return List.of(state.field());
    }

    @Override
    public Origin initialise() {
        posed = state.pose(problem);
        return posed.summary().origin();
    }

    @Override
    public Position start(Position from) {
        warmUp.await();
        return from;
    }

    @Override
    public Position advance(Position from, long steps, LongConsumer progress) {
        if (solver == null) {
            solver = state.begin(
                    Objects.requireNonNull(posed).equation(), problem.initial().isPresent());
        }
        while (cycles < from.step() + steps && !hasConverged(from)) {
            CYCLE.enter();
            if (!triedAlgebraic && solver.isSlow()) {
                triedAlgebraic = true;
                AlgebraicCycle.prepare(session, halos, state.backend(), parts, state.finest())
                        .ifPresent(solver::goOnWith);
            }
            solver.step();
            CYCLE.leave();
            progress.accept(++cycles - from.step());
        }
        solver.settle();
        return new Position(cycles, Optional.empty());
    }

    /** Or can get no nearer. */
    @Override
    public boolean hasConverged(Position position) {
        return solver != null
                && (solver.estimate() <= tolerance(solver) || solver.limit().isPresent());
    }

    private double tolerance(ConjugateGradients reached) {
        return asked.orElse(
                DEFAULT_TOLERANCE * Objects.requireNonNull(posed).equation().magnitude(reached.largest()));
    }

    @Override
    public Conclusion conclude(Position end, Report.Merit merit, Report.Timing timing) {
        // There is none if the first snapshot could not be written.
        Optional<ConjugateGradients> reached = Optional.ofNullable(solver);
        Optional<Double> error = reached.map(ConjugateGradients::estimate).filter(Double::isFinite);
        Optional<Double> tolerance = reached.map(this::tolerance).or(() -> asked);
        boolean converged = error.isPresent() && error.get() <= tolerance.orElseThrow();
        String nearness = error.map(most -> "estimated under " + Text.brief(most) + " from the steady state")
                .orElse("not known");
        String limit = tolerance.map(Text::brief).orElse("") + (asked.isPresent() ? "" : " (the default)");
        String verdict = (converged ? "met" : "not met") + " after " + Text.count(cycles, "cycle") + ": " + limit;
        Optional<ConjugateGradients.Limit> why = cycles == MAX_CYCLES
                ? Optional.of(ConjugateGradients.Limit.STALL)
                : reached.flatMap(ConjugateGradients::limit);
        Optional<String> failure = why.filter(_ -> !converged)
                .map(cause -> (cause == ConjugateGradients.Limit.ROUNDING
                                ? "the tolerance " + limit + " is below what doubles allow for this problem"
                                : "the solve stalled short of the tolerance " + limit)
                        + ": the error is " + nearness);
        boolean algebraic = solver != null && solver.isAlgebraic();
        List<Row> rows = new ArrayList<>(List.of(Row.of("tolerance", verdict), Row.of("error", nearness)));
        if (algebraic) {
            rows.addFirst(Row.of("levels", "algebraic, since geometric ones were slow"));
        }
        Values reported = Objects.requireNonNull(posed).summary().reported();
        return new Conclusion(
                        reported.with("print_interval", problem.plate().printInterval())
                                .with("tolerance", asked),
                        Values.NONE
                                .with("converged", converged)
                                .with("error_estimate", error)
                                .with("cycles", cycles)
                                .with(
                                        "start",
                                        reached.filter(ConjugateGradients::startedFromTheSides)
                                                .map(_ -> "full-multigrid"))
                                .with("levels", algebraic ? "algebraic" : "geometric"),
                        rows,
                        List.of(),
                        failure)
                .on(parts.ranks(), 2);
    }

    @Override
    public void close() {
        state.close();
    }
}
