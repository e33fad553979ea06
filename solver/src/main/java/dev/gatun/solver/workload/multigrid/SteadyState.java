package dev.gatun.solver.workload.multigrid;

import dev.gatun.mpi.Op;
import dev.gatun.solver.grid.Box;
import dev.gatun.solver.grid.Decomposition;
import dev.gatun.solver.grid.Field;
import dev.gatun.solver.job.Team;
import dev.gatun.solver.workload.jacobi.Plate;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One rank's memory for a solve: the field, what is given beside it, and the levels. */
final class SteadyState implements AutoCloseable {
    private final Team team;
    private final Patches patches;
    private final Backend backend;
    private final ConjugateGradients.Haloed field;
    private final ConjugateGradients.Direction direction;
    private final Patch source;
    private final Optional<ConjugateGradients.Haloed> conductivity;
    private final VCycle cycle;

    /** Which of the two are the same in every cell, and so take almost no memory. */
    record Uniform(boolean source, boolean conductivity) {}

    /** All ranks must call it. */
    SteadyState(Team team, Patches patches, Decomposition parts, Uniform uniform, Set<Side> insulated) {
        this.team = team;
        this.patches = patches;
        backend = patches.backend();
        field = haloed(parts);
        source = backend.allocate(parts, team.rank(), 1, Patches.rows(parts, uniform.source()));
        conductivity = uniform.conductivity() ? Optional.empty() : Optional.of(haloed(parts));
        cycle = new VCycle(team, patches, parts, uniform.conductivity(), insulated);
        var p = haloed(parts);
        direction = new ConjugateGradients.Direction(
                p.exchange(),
                backend.advance(cycle.finest(), p.patch(), field.patch()),
                backend.reduceResidual(cycle.finest(), p.patch()));
    }

    private ConjugateGradients.Haloed haloed(Decomposition parts) {
        Patch patch = patches.allocate(parts, team.rank(), 1);
        return new ConjugateGradients.Haloed(patch, patches.exchange(patch, parts, team.rank(), 1));
    }

    static double bytes(Decomposition parts, int rank, Uniform uniform) {
        return Patch.bytes(parts, rank, uniform.conductivity() ? 2 : 3, Patches.rows(parts, false))
                + Patch.bytes(parts, rank, 1, Patches.rows(parts, uniform.source()))
                + VCycle.bytes(parts, rank, uniform.conductivity());
    }

    Field field() {
        return field.patch().field();
    }

    Patch source() {
        return source;
    }

    Field conductivity() {
        return conductivity.orElseThrow().patch().field();
    }

    void fill(Plate plate) {
        backend.fill(field.patch(), plate);
    }

    void fillSource(double value) {
        backend.fill(source, value);
    }

    /** Sets up the levels, once the field, the source and the conductivity have their values. */
    ConjugateGradients begin(Equation equation, Ring ring) {
        if (conductivity.isPresent()) {
            conductivity.get().exchange().run();
            cycle.setUp(conductivity.get().patch(), equation.conductivityUnit());
        } else {
            cycle.setUpUniform();
        }
        return new ConjugateGradients(team, backend, cycle, equation, field, direction, ring);
    }

    /** All ranks must call it, once the field and the source have their values. */
    Equation.Magnitudes magnitudes(Ring ring) {
        List<Box> interior = List.of(field().spec().interior());
        return new Equation.Magnitudes(
                largest(field.patch(), ring.fixedSides()), largest(field.patch(), interior), largest(source, interior));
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
