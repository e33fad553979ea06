package dev.gatun.solver.run;

import dev.gatun.solver.output.DiskSpace;
import dev.gatun.solver.problem.Grid;
import dev.gatun.solver.problem.Problem;
import dev.gatun.solver.problem.Range;
import dev.gatun.solver.problem.Start;
import dev.gatun.solver.sweep.Sweep;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The fields and pictures that a solve writes: snapshots on its way, and the rest at its end. */
final class Outputs implements AutoCloseable {
    private final List<FieldOutput> fields;
    private final Optional<Film> film;
    private final long interval;
    private Range starting = Range.EMPTY;

    /** Refuses now what could not be written later. */
    Outputs(Team team, SolveOptions options, Assignment assignment) {
        Problem problem = assignment.problem();
        fields = options.outputs().stream()
                .map(name -> FieldOutput.prepare(team, name, assignment.grid(), problem.steps()))
                .toList();
        long likelySteps = assignment.convergence(options).likelySteps();
        interval = options.animation().isPresent() || fields.stream().anyMatch(FieldOutput::isSeries)
                ? problem.snapshotInterval(likelySteps)
                : Long.MAX_VALUE;
        film = options.animation().map(file -> new Film(team, file, likelySteps, interval));
    }

    /** Claims room for one file of each output. How many a series gets to is not known yet. */
    void claim(DiskSpace space, Grid grid) {
        fields.forEach(output -> space.claim(output.file(0), output.format().leastBytes(grid)));
    }

    void begin(Start start, Range range, long step) {
        starting = range;
        film.ifPresent(frames -> frames.begin(start, step));
    }

    long nextSnapshot(Position position) {
        return position.nextMultiple(interval);
    }

    boolean isDue(long step) {
        return interval != Long.MAX_VALUE && step % interval == 0;
    }

    void snapshot(Sweep sweep, long step) {
        fields.stream().filter(FieldOutput::isSeries).forEach(output -> output.write(sweep, step, starting));
        film.ifPresent(frames -> frames.addSnapshot(sweep, step, starting));
    }

    /** Makes the snapshots so far outlive the process. */
    void publish() {
        film.ifPresent(Film::publish);
    }

    /** The writing of each file at the last step. One that fails should not keep the others from being tried. */
    List<Runnable> finishers(Sweep sweep, long step) {
        List<Runnable> work = new ArrayList<>();
        fields.forEach(output -> work.add(() -> output.write(sweep, step, starting)));
        film.ifPresent(frames -> work.add(() -> {
            frames.addFrame(sweep, step, starting);
            frames.publish();
        }));
        return work;
    }

    @Override
    public void close() {
        film.ifPresent(Film::close);
    }
}
