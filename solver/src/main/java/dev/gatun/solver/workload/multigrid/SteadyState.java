package dev.gatun.solver.workload.multigrid;

import dev.gatun.mpi.Op;
import dev.gatun.solver.rank.grid.Box;
import dev.gatun.solver.rank.grid.Decomposition;
import dev.gatun.solver.rank.grid.Field;
import dev.gatun.solver.rank.grid.Range;
import dev.gatun.solver.rank.job.Team;
import dev.gatun.solver.workload.jacobi.ProblemSummary;
import dev.gatun.solver.workload.multigrid.ConjugateGradients.Haloed;
import dev.gatun.solver.workload.storage.CheckedField;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** One rank's memory for a solve: the field, what is given beside it, and the levels. */
final class SteadyState implements AutoCloseable {
    private final Team team;
    private final Patches patches;
    private final Backend backend;
    private final Haloed field;
    private final Direction direction;
    private final Patch source;
    private final Optional<Haloed> conductivity;
    private final VCycle cycle;
    private final Ring ring;
    private final Consumer<Blend> blender;

    /** The problem, once its files are read. */
    record Posed(ProblemSummary summary, Equation equation) {}

    /** All ranks must call it. A source or a conductivity that has no file is the same in every cell, and takes almost no memory. */
    SteadyState(Team team, Patches patches, Decomposition parts, Problem problem) {
        this.team = team;
        this.patches = patches;
        backend = patches.backend();
        field = haloed(parts);
        source = backend.allocate(
                parts, team.rank(), 1, Patches.rows(parts, problem.source().isEmpty()));
        conductivity = problem.conductivity().isEmpty() ? Optional.empty() : Optional.of(haloed(parts));
        cycle = new VCycle(team, patches, parts, problem.conductivity().isEmpty(), problem.insulated());
        ring = new Ring(field(), problem.insulated());
        blender = backend.blender(field.patch());
        direction = new Direction(backend, cycle.finest(), haloed(parts), field.patch());
    }

    private Haloed haloed(Decomposition parts) {
        Patch patch = patches.allocate(parts, team.rank(), 1);
        return new Haloed(patch, patches.exchange(patch, parts, team.rank(), 1));
    }

    static double bytes(Decomposition parts, int rank, Problem problem) {
        return Patch.bytes(parts, rank, problem.conductivity().isEmpty() ? 2 : 3, Patches.rows(parts, false))
                + Patch.bytes(
                        parts, rank, 1, Patches.rows(parts, problem.source().isEmpty()))
                + VCycle.bytes(parts, rank, problem.conductivity().isEmpty());
    }

    Field field() {
        return field.patch().field();
    }

    Backend backend() {
        return backend;
    }

    Level finest() {
        return cycle.finest();
    }

    /** Gives the field, the source and the conductivity their values. All ranks must call it. */
    Posed pose(Problem problem) {
        ProblemSummary plate = problem.plate()
                .initialise(team, field(), problem.initial(), values -> backend.fill(field.patch(), values));
        Optional<CheckedField> sources = problem.source()
                .map(given -> CheckedField.load(team, source.field(), given.file(), given.stored(), _ -> true, ""));
        Optional<CheckedField> conductivities = problem.conductivity().map(given -> {
            Field into = conductivity.orElseThrow().patch().field();
            String why = "and a conductivity must be more than 0";
            return CheckedField.load(team, into, given.file(), given.stored(), value -> value > 0, why);
        });
        if (sources.isEmpty()) {
            backend.fill(source, problem.uniformSource());
        }
        List<Box> interior = List.of(field().spec().interior());
        var magnitudes = new Equation.Magnitudes(
                largest(field.patch(), ring.fixedSides()), largest(field.patch(), interior), largest(source, interior));
        Range range = conductivities.map(CheckedField::range).orElse(new Range(1, 1));
        var equation = new Equation(source, magnitudes, range, problem.spacing());
        team.agreeTo(equation::check);
        ring.mirror();
        return new Posed(problem.summary(plate, sources, conductivities), equation);
    }

    /** Sets up the levels, once the field, the source and the conductivity have their values. The field {@code isGiven} if it came from a file. */
    ConjugateGradients begin(Equation equation, boolean isGiven) {
        if (conductivity.isPresent()) {
            conductivity.get().exchange().run();
            cycle.setUp(conductivity.get().patch(), equation.conductivityUnit());
        } else {
            cycle.setUpUniform();
        }
        var solver = new ConjugateGradients(team, backend, cycle, equation, field, direction, ring);
        if (!isGiven
                || team.all(backend.hasOnly(field.patch(), equation.largest().startingInterior()))) {
            solver.startFromTheSides(blender);
        }
        return solver;
    }

    private double largest(Patch patch, List<Box> boxes) {
        double mine = boxes.stream()
                .map(box -> box.intersect(patch.field().owned()))
                .filter(box -> box.cells() > 0)
                .mapToDouble(box -> backend.largestMagnitude(patch, box))
                .max()
                .orElse(0);
        return team.reduceDouble(mine, Op.MAX);
    }

    @Override
    public void close() {
        patches.close();
    }
}
