package dev.gatun.solver.workload.multigrid;

import dev.gatun.mpi.Op;
import dev.gatun.solver.rank.job.Team;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * CG with a V-cycle as its preconditioner, in Chronopoulos and Gear's form, whose scalar products both come from the
 * cycle's last pass. When rounding outweighs what is left of the error, it starts again from the field's own residual.
 * Its fields depend on neither the tolerance nor the ranks, threads and tiles.
 */
final class ConjugateGradients {
    /** Why more cycles would not help. */
    enum Limit {
        ROUNDING,
        STALL
    }

    /** With no room for algebraic levels, the estimate can stand still for some hundreds. */
    private static final int STALL_CYCLES = 1000;

    /** A few islands hold CG up for about half as many, and then no more. */
    private static final int JUDGED_CYCLES = 16;

    /** Of the residual's norm, a cycle. A solve needs about 12. */
    private static final double SLOW_DIGITS = 0.2;

    private final Team team;
    private final Backend backend;
    private final VCycle cycle;
    private final Equation equation;
    private final Haloed field;
    private final Direction direction;
    private final Ring ring;
    private final ErrorEstimate error;
    private Optional<Supplier<Products>> algebraic = Optional.empty();
    private boolean fromTheSides;
    private boolean full;
    private boolean restart = true;
    private int exponent;
    private double alpha;
    private double lastRz;
    private double firstRz;
    private double leastRz;
    private double largest;
    private double estimate = Double.POSITIVE_INFINITY;
    private double estimateAtRestart = Double.POSITIVE_INFINITY;
    private double lastHalved;
    private int sinceHalved;
    private Optional<Limit> limit = Optional.empty();

    /** A patch, with the halo of one layer that A needs. */
    record Haloed(Patch patch, Runnable exchange) {}

    ConjugateGradients(
            Team team, Backend backend, VCycle cycle, Equation equation, Haloed field, Direction direction, Ring ring) {
        this.ring = ring;
        largest = equation.largest().startingInterior();
        this.team = team;
        this.backend = backend;
        this.cycle = cycle;
        this.equation = equation;
        this.field = field;
        this.direction = direction;
        error = new ErrorEstimate(
                field.patch().field().spec().interior(), ring.insulated(), equation.scaledConductivities());
    }

    /** In place of a start that says nothing. The first step is then one of full multigrid. */
    void startFromTheSides(Consumer<Blend> blender) {
        blender.accept(Blend.of(team, ring));
        largest = equation.largest().fixedSides();
        fromTheSides = true;
        full = true;
    }

    boolean startedFromTheSides() {
        return fromTheSides;
    }

    void step() {
        Products products = restart ? startAgain() : goOn();
        double rz = products.withRhs().total(team);
        double curvature = -products.withInflow().total(team);
        double beta = restart ? 0 : rz / lastRz;
        curvature -= restart ? 0 : beta * rz / alpha;
        boolean sound = rz > 0 && curvature > 0;
        if (sound) {
            alpha = rz / curvature;
            lastRz = rz;
            firstRz = restart ? rz : firstRz;
            leastRz = restart ? rz : Math.min(leastRz, rz);
            double now = move(beta, Math.scalb(alpha, exponent));
            error.stepped(alpha, beta, rz, Math.scalb(Math.ulp(Math.max(now, largest)), -exponent));
            largest = now;
        } else {
            // The last step may have taken away all but the rounding of a wild guess.
            catchUp();
            if (rz == 0) {
                error.residualIsZero();
            }
        }
        if (full) {
            // The estimate holds only for V-cycles, so CG starts after this.
            full = false;
            return;
        }
        if (sound || rz == 0) {
            estimate = Math.scalb(error.fromIteration() + error.fromRounding(), exponent);
        }
        decide(sound, sound || rz == 0);
    }

    /** Returns the field's largest magnitude, as last seen. The rounding of a step since then is within what the estimate allows for the residual's drift. */
    private double move(double beta, double step) {
        if (full) {
            return team.reduceDouble(direction.jump(step), Op.MAX);
        }
        if (direction.isBehind()) {
            return team.reduceDouble(direction.catchUp(beta, step), Op.MAX);
        }
        direction.putOff(beta, step);
        return largest;
    }

    private void catchUp() {
        if (direction.isBehind()) {
            largest = team.reduceDouble(direction.catchUp(), Op.MAX);
        }
    }

    /** Brings the field up to date, for others to read. It changes no later bit. */
    void settle() {
        direction.settle();
        ring.mirror();
    }

    /** A cycle on the field's own residual. */
    private Products startAgain() {
        catchUp();
        // A field that has shrunk gets a smaller unit, in which what an insulated ring last held could overflow.
        exponent = equation.exponent(largest);
        ring.mirror();
        field.exchange().run();
        Supplier<ReproducibleSum> energy = backend.residual(cycle.finest(), field.patch(), equation, exponent);
        Products products = precondition();
        error.restart(energy.get().total(team));
        lastHalved = Double.POSITIVE_INFINITY;
        return products;
    }

    /** A cycle on what the last step left of the residual. */
    private Products goOn() {
        direction.reduceResidual(alpha);
        return precondition();
    }

    private Products precondition() {
        return algebraic.isPresent() ? algebraic.get().get() : cycle.run(full);
    }

    /** Whether the geometric levels are missing islands, by how little this run of CG has gained. */
    boolean isSlow() {
        return algebraic.isEmpty()
                && error.steps() >= JUDGED_CYCLES
                && StrictMath.log10(firstRz / leastRz) / 2 < SLOW_DIGITS * error.steps();
    }

    /** Starts again from the present field, with that cycle. */
    void goOnWith(Supplier<Products> algebraicCycle) {
        algebraic = Optional.of(algebraicCycle);
        restart = true;
    }

    boolean isAlgebraic() {
        return algebraic.isPresent();
    }

    private void decide(boolean stepped, boolean bounded) {
        sinceHalved++;
        if (error.fromIteration() < lastHalved / 2) {
            lastHalved = error.fromIteration();
            sinceHalved = 0;
        }
        restart = !stepped || error.fromIteration() <= error.fromRounding() / 4;
        if (sinceHalved == STALL_CYCLES) {
            limit = Optional.of(Limit.STALL);
        } else if (restart && !(estimate < estimateAtRestart / 2)) {
            limit = Optional.of(bounded ? Limit.ROUNDING : Limit.STALL);
        } else if (restart) {
            estimateAtRestart = estimate;
        }
    }

    /** The most by which a cell can differ from the exact solution. Infinite before the first step. */
    double estimate() {
        return estimate;
    }

    /** The largest magnitude in the field's interior, at most one step ago. */
    double largest() {
        return largest;
    }

    Optional<Limit> limit() {
        return limit;
    }
}
