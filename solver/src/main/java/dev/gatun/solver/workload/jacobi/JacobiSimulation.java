package dev.gatun.solver.workload.jacobi;

import dev.gatun.mpi.Op;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.base.text.Values;
import dev.gatun.solver.diagnosis.report.Report;
import dev.gatun.solver.diagnosis.report.Row;
import dev.gatun.solver.rank.grid.Field;
import dev.gatun.solver.rank.grid.RankGrid;
import dev.gatun.solver.rank.halo.Halos;
import dev.gatun.solver.rank.job.Session;
import dev.gatun.solver.rank.job.Team;
import dev.gatun.solver.workload.driver.RankGridOption;
import dev.gatun.solver.workload.driver.Simulation;
import dev.gatun.solver.workload.driver.StencilStepper;
import dev.gatun.solver.workload.storage.Origin;
import dev.gatun.solver.workload.storage.Position;
import dev.gatun.solver.workload.storage.Schedule;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One rank's block of the plate, on their way to the steady state. */
public final class JacobiSimulation implements Simulation {
    private final Team team;
    private final SolveInput input;
    private final RankGrid ranks;
    private final Optional<Path> initial;
    private final Convergence convergence;
    private final SweepFactory.Made made;
    private final Sweep sweep;
    private final StencilStepper stepper;
    private @Nullable ProblemSummary problem;

    public JacobiSimulation(
            Session session,
            Halos halos,
            SolveInput input,
            RankGridOption.TwoAxes rankGrid,
            Optional<Path> initial,
            Optional<Double> tolerance) {
        this.input = input;
        this.initial = initial;
        team = session.team();
        ranks = rankGrid.decompose(input.grid().field(), team).ranks();
        convergence = new Convergence(tolerance, input.grid(), input.steps());
        made = SweepFactory.make(session, input.grid(), ranks, input.steps());
        sweep = made.sweep();
        halos.expect(convergence.likelySteps() / sweep.maxSteps());
        stepper = new StencilStepper(
                sweep, halos.open(sweep.field(), sweep.block().neighbours(ranks, team.rank())));
    }

    @Override
    public Report.Device device() {
        return made.device();
    }

    @Override
    public Schedule schedule() {
        return new Schedule(input.steps(), convergence.likelySteps(), input.printInterval(), Optional.empty());
    }

    @Override
    public Work work() {
        return new Work(input.grid().cells() / 1e9, "GLUP/s");
    }

    @Override
    public List<Field> fields() {
        return List.of(sweep.field());
    }

    @Override
    public Origin initialise() {
        problem = input.initialise(team, sweep.field(), initial, sweep::initialise);
        return problem.origin();
    }

    /** A checkpoint's change counts only if this run would have measured it too. */
    @Override
    public Position start(Position from) {
        stepper.fillGhostCells();
        made.warmUp().await();
        return new Position(from.step(), from.change().filter(_ -> convergence.checksAt(from.step())));
    }

    @Override
    public long nextCheck(long step) {
        return convergence.nextCheck(step);
    }

    @Override
    public Position advance(Position from, long steps, LongConsumer progress) {
        long to = from.step() + steps;
        if (!convergence.checksAt(to)) {
            stepper.advance(steps, progress);
            return new Position(to, Optional.empty());
        }
        sweep.watchLastOf(steps);
        stepper.advance(steps, progress);
        return new Position(to, Optional.of(team.reduceDouble(sweep.largestChange(), Op.MAX)));
    }

    @Override
    public boolean hasConverged(Position position) {
        return convergence.isReached(position.change());
    }

    @Override
    public Conclusion conclude(Position end, Report.Merit merit, Report.Timing timing) {
        ProblemSummary posed = Objects.requireNonNull(problem);
        Optional<Double> tolerance = convergence.tolerance();
        Optional<Double> error = end.change()
                .map(change -> convergence.errorEstimate(change, posed.origin().range()));
        if (tolerance.isPresent() && end.step() == input.steps() && !hasConverged(end)) {
            team.console()
                    .warn("the run ended at max_steps, " + input.steps()
                            + ", short of its tolerance; --method multigrid reaches the steady state in a few cycles");
        }
        List<Row> rows = new ArrayList<>();
        tolerance.ifPresent(limit -> rows.add(Row.of("tolerance", verdict(end, limit))));
        error.ifPresent(most -> rows.add(Row.of(
                "error",
                "up to about " + Text.brief(most) + " from the steady state: a small change is not a small error")));
        Values result = Values.NONE
                .with("change", end.change())
                .with("converged", tolerance.map(_ -> hasConverged(end)))
                .with("error_estimate", error);
        return new Conclusion(posed.reported().with(schedule().values()).with("tolerance", tolerance), result, rows)
                .on(ranks, 2);
    }

    private String verdict(Position end, double tolerance) {
        boolean reached = hasConverged(end);
        return (reached ? "met" : "not met")
                + end.change()
                        .map(change -> ": the last step changed a cell by at most " + Text.brief(change)
                                + (reached ? ", under " : ", not under ") + Text.exact(tolerance))
                        .orElse("");
    }

    @Override
    public void close() {
        stepper.close();
    }
}
