package dev.gatun.solver.run;

import dev.gatun.solver.ExitCode;
import dev.gatun.solver.host.Host;
import dev.gatun.solver.output.WholeFile;
import dev.gatun.solver.problem.Block;
import dev.gatun.solver.problem.Fingerprint;
import dev.gatun.solver.problem.InputFile;
import dev.gatun.solver.problem.Problem;
import dev.gatun.solver.problem.Settings;
import dev.gatun.solver.report.Report;
import dev.gatun.solver.report.Summary;
import dev.gatun.solver.report.Version;
import java.util.List;

/** The solve command, from the input file to the report. */
public final class Solve {
    private final Team team;
    private final SolveOptions options;
    private final GpuAccess gpu;

    public Solve(Team team, SolveOptions options, GpuAccess gpu) {
        this.team = team;
        this.options = options;
        this.gpu = gpu;
    }

    public ExitCode run() {
        Problem problem = team.fromRoot(Problem.class, this::readProblem);
        List<FieldOutput> outputs = options.outputs().stream()
                .map(path -> FieldOutput.prepare(team, path))
                .toList();
        team.agreeTo(() -> options.report()
                .file()
                .filter(_ -> team.isRoot())
                .ifPresent(path -> new WholeFile(path).checkWritable()));
        try (Engine engine = Engine.start(team, options, gpu, problem)) {
            Report report = solve(problem, engine);
            try {
                outputs.forEach(output -> output.write(engine.sweep()));
            } finally {
                // The result is worth having even if the disk is full.
                team.agreeTo(() -> {
                    if (team.isRoot()) {
                        options.report().deliver(team.console(), report, Summary.of(report));
                    }
                });
            }
        }
        return ExitCode.DONE;
    }

    private Problem readProblem() {
        Settings settings = options.input()
                .map(file -> InputFile.read(file, team.console()::warn))
                .orElseGet(Settings::builtIn);
        options.overrides().forEach(flag -> settings.set(flag.key(), flag.value(), flag.name()));
        return settings.toProblem(options.input().map(Object::toString).orElse("the built-in problem"));
    }

    private Report solve(Problem problem, Engine engine) {
        Stepper stepper = new Stepper(engine.sweep(), engine.halo());
        double cells = (double) problem.grid().cells();
        long nanos;
        try (Progress progress = Progress.onErrorStream(problem.steps(), cells)) {
            team.barrier();
            long start = System.nanoTime();
            stepper.advance(problem.steps(), done -> {
                if (team.isRoot()) {
                    progress.update(done, (System.nanoTime() - start) / 1e9);
                }
            });
            nanos = System.nanoTime() - start;
        }
        double seconds = team.max(nanos) / 1e9;
        double haloSeconds = team.size() == 1 ? 0 : team.sum(stepper.haloNanos()) / 1e9 / team.size();
        Block block = engine.sweep().block();
        return new Report(
                Report.SCHEMA,
                Version.current(),
                team.size(),
                problem,
                engine.device(),
                new Report.Result(
                        problem.steps(),
                        Fingerprint.format(team.sum(engine.sweep().fingerprint()))),
                new Report.Timing(
                        seconds,
                        seconds - haloSeconds,
                        haloSeconds,
                        seconds > 0 ? cells * problem.steps() / seconds / 1e9 : 0),
                team.size() == 1
                        ? new Report.Halo(engine.haloPath(), 0, 0)
                        : new Report.Halo(engine.haloPath(), block.bytes(block.depth()), stepper.passes()),
                team.max(Host.peakResidentMemory().orElse(0)));
    }
}
