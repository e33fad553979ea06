package dev.gatun.solver.workload.multigrid;

import dev.gatun.os.Nvtx;
import dev.gatun.solver.driver.Simulation;
import dev.gatun.solver.grid.Decomposition;
import dev.gatun.solver.grid.Field;
import dev.gatun.solver.grid.Range;
import dev.gatun.solver.halo.Halos;
import dev.gatun.solver.job.MemoryBudget;
import dev.gatun.solver.job.Session;
import dev.gatun.solver.job.Team;
import dev.gatun.solver.job.VectorSupport;
import dev.gatun.solver.report.Folded;
import dev.gatun.solver.report.Report;
import dev.gatun.solver.storage.CheckedField;
import dev.gatun.solver.storage.Origin;
import dev.gatun.solver.storage.Position;
import dev.gatun.solver.storage.Schedule;
import dev.gatun.solver.text.Text;
import dev.gatun.solver.text.Values;
import dev.gatun.solver.workload.jacobi.ProblemSummary;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The solve as the driver sees it: a step is a cycle, and the first also sets up the levels. */
final class MultigridSimulation implements Simulation {
    /** Two materials mixed cell by cell take hundreds, and more on a larger plate. */
    private static final int MAX_CYCLES = 20_000;

    /** Of the largest magnitude in the field. */
    private static final double DEFAULT_TOLERANCE = 1e-9;

    /** With fewer of a rank's cells times cycles, the scalar kernels are done before the vector ones would be compiled. */
    private static final double WORTH_VECTORISING = 8e7;

    private static final Nvtx CYCLE = new Nvtx("sweep");

    /** The problem, once its files are read. */
    private record Posed(ProblemSummary summary, Equation equation) {}

    private final Team team;
    private final Problem problem;
    private final Decomposition parts;
    private final Optional<Double> asked;
    private final SteadyState state;
    private final Ring ring;
    private final Report.Device device;
    private final CompletableFuture<?> compiled;
    private @Nullable Posed posed;
    private @Nullable ConjugateGradients solver;
    private long cycles;

    MultigridSimulation(
            Session session, Halos halos, Problem problem, Decomposition parts, Optional<Double> tolerance) {
        this.problem = problem;
        this.parts = parts;
        team = session.team();
        asked = tolerance;
        var uniform = new SteadyState.Uniform(
                problem.source().isEmpty(), problem.conductivity().isEmpty());
        double bytes = SteadyState.bytes(parts, team.rank(), uniform);
        MemoryBudget.check(
                session,
                "multigrid on a " + problem.plate().grid() + " grid",
                HostBackend.bytes(bytes, session.threads()));
        boolean onGpu = session.gpu().isPresent();
        boolean vectorised = !onGpu
                && VectorSupport.agree(
                        team,
                        (double) problem.plate().grid().cells() * likelyCycles() / team.size() > WORTH_VECTORISING);
        compiled = VectorSupport.warmUp(vectorised, WarmUp::run);
        Backend backend = session.gpu()
                .<Backend>map(DeviceBackend::new)
                .orElseGet(() -> new HostBackend(bytes, session.threads(), vectorised));
        state = new SteadyState(team, new Patches(backend, halos::open), parts, uniform, problem.insulated());
        ring = new Ring(state.field(), problem.insulated());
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
        return problem.conductivity().isEmpty() ? 8 : 30;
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
        ProblemSummary plate = problem.plate().initialise(team, state.field(), problem.initial(), state::fill);
        Optional<CheckedField> source = problem.source()
                .map(given ->
                        CheckedField.load(team, state.source().field(), given.file(), given.stored(), _ -> true, ""));
        Optional<CheckedField> conductivity = problem.conductivity()
                .map(given -> CheckedField.load(
                        team,
                        state.conductivity(),
                        given.file(),
                        given.stored(),
                        value -> value > 0,
                        "and a conductivity must be more than 0"));
        if (source.isEmpty()) {
            state.fillSource(problem.uniformSource());
        }
        var equation = new Equation(
                state.source(),
                state.magnitudes(ring),
                conductivity.map(CheckedField::range).orElse(new Range(1, 1)),
                problem.spacing());
        team.agreeTo(equation::check);
        ring.mirror();
        posed = new Posed(problem.summary(plate, source, conductivity), equation);
        return posed.summary().origin();
    }

    @Override
    public Position start(Position from) {
        compiled.join();
        return from;
    }

    @Override
    public Position advance(Position from, long steps, LongConsumer progress) {
        if (solver == null) {
            solver = state.begin(Objects.requireNonNull(posed).equation(), ring);
        }
        while (cycles < from.step() + steps && !hasConverged(from)) {
            CYCLE.enter();
            solver.step();
            CYCLE.leave();
            progress.accept(++cycles - from.step());
        }
        ring.mirror();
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
        String nearness = error.map(most -> "at most " + Text.brief(most) + " from the steady state")
                .orElse("not known");
        String limit = tolerance.map(Text::brief).orElse("") + (asked.isPresent() ? "" : " (the default)");
        List<String> lines = new ArrayList<>(List.of(
                Folded.line(
                        "tolerance",
                        (converged ? "met" : "not met") + " after " + Text.count(cycles, "cycle") + ": " + limit),
                Folded.line("error", nearness)));
        if (team.size() > 1) {
            lines.add(Folded.line("rank grid", parts.ranks().name(2)));
        }
        Optional<ConjugateGradients.Limit> why = cycles == MAX_CYCLES
                ? Optional.of(ConjugateGradients.Limit.STALL)
                : reached.flatMap(ConjugateGradients::limit);
        return new Conclusion(
                Objects.requireNonNull(posed)
                        .summary()
                        .reported()
                        .with("print_interval", problem.plate().printInterval())
                        .with("tolerance", asked),
                Values.NONE
                        .with("converged", converged)
                        .with("error_estimate", error)
                        .with("cycles", cycles)
                        .with("rank_grid", parts.ranks().name(2)),
                lines,
                List.of(),
                why.filter(_ -> !converged)
                        .map(cause -> (cause == ConjugateGradients.Limit.ROUNDING
                                        ? "the tolerance " + limit
                                                + " is below what doubles allow it to guarantee for this problem"
                                        : "the solve stalled short of the tolerance " + limit)
                                + ": the error is " + nearness));
    }

    @Override
    public void close() {
        state.close();
    }
}
