package dev.gatun.solver.run;

import dev.gatun.solver.ExitCode;
import dev.gatun.solver.Failure;
import dev.gatun.solver.halo.Halo;
import dev.gatun.solver.halo.Side;
import dev.gatun.solver.host.Host;
import dev.gatun.solver.probe.Guard;
import dev.gatun.solver.problem.Block;
import dev.gatun.solver.problem.Fingerprint;
import dev.gatun.solver.problem.InputFile;
import dev.gatun.solver.problem.Problem;
import dev.gatun.solver.problem.Settings;
import dev.gatun.solver.report.Finding;
import dev.gatun.solver.report.FindingsText;
import dev.gatun.solver.report.Report;
import dev.gatun.solver.report.SelfReport;
import dev.gatun.solver.report.Summary;
import dev.gatun.solver.sweep.Sweep;
import java.util.List;
import java.util.Optional;

/** The solve command, from the input file to the report. */
public final class Solve {
    private final Session session;
    private final Team team;
    private final SolveOptions options;
    private final ReportTarget target;

    public Solve(Session session, SolveOptions options) {
        this.session = session;
        this.options = options;
        team = session.team();
        target = session.options().report();
    }

    public ExitCode run() {
        Problem problem = team.fromRoot(Problem.class, this::readProblem);
        team.onRoot(target::checkWritable);
        try (Routes routes = new Routes(session)) {
            session.obstacle().ifPresent(obstacle -> diagnose(routes, Report.Halo.NONE, Optional.of(obstacle)));
            List<FieldOutput> outputs = options.outputs().stream()
                    .map(path -> FieldOutput.prepare(team, path))
                    .toList();
            try (Engine engine = Engine.start(session, problem.grid(), problem.steps())) {
                engine.sweep().initialise(problem);
                Optional<Report> report = solve(problem, engine, routes);
                try {
                    outputs.forEach(output -> output.write(engine.sweep()));
                } catch (Team.AgreedFailure failure) {
                    deliver(report); // The result is worth having even if the disk is full.
                    throw failure;
                }
                deliver(report);
            }
        }
        return ExitCode.DONE;
    }

    private void deliver(Optional<Report> report) {
        team.onRoot(() -> target.deliver(team.console(), report.orElseThrow(), Summary.of(report.orElseThrow())));
    }

    private Problem readProblem() {
        Settings settings = options.input()
                .map(file -> InputFile.read(file, team.console()::warn))
                .orElseGet(Settings::builtIn);
        options.overrides().forEach(flag -> settings.set(flag.key(), flag.value(), flag.name()));
        return settings.toProblem(options.input().map(Object::toString).orElse("the built-in problem"));
    }

    private Optional<Report> solve(Problem problem, Engine engine, Routes routes) {
        Sweep sweep = engine.sweep();
        Block block = sweep.block();
        long bytes = block.bytes(block.depth());
        Optional<HaloPlan> plan = team.size() == 1
                ? Optional.empty()
                : Optional.of(HaloPlan.choose(session, routes, engine.gpu(), bytes));
        try (Halo halo = plan.map(chosen -> chosen.route().open(Side.of(block, sweep.copies(), team.rank())))
                .orElse(Halo.NONE)) {
            Stepper stepper = new Stepper(sweep, halo);
            Optional<Report> report = diagnose(
                    routes,
                    plan.map(chosen -> new Report.Halo(
                                    chosen.route().path().toString(),
                                    chosen.route().memory(),
                                    bytes,
                                    chosen.reason()))
                            .orElse(Report.Halo.NONE),
                    plan.flatMap(HaloPlan::refusal));
            engine.ready().join();
            Report.Timing timing = time(problem, stepper);
            var result = new Report.Result(problem.steps(), Fingerprint.format(team.sum(sweep.fingerprint())));
            var solved = new Report.Solved(
                    problem,
                    engine.device(),
                    result,
                    timing,
                    team.max(Host.peakResidentMemory().orElse(0)));
            return report.map(unsolved -> unsolved.with(solved));
        }
    }

    /** Prints the self-report. If there is a refusal, or --strict finds one, it writes the report and stops the job. */
    private Optional<Report> diagnose(Routes routes, Report.Halo halo, Optional<String> refusal) {
        Optional<Report> report = Checkup.run(session, routes, halo, List.of());
        team.onRoot(() -> {
            Report found = report.orElseThrow();
            team.console().log(Guard.or("", () -> SelfReport.of(found)));
            FindingsText.lines(found.findings(), session.announced()).forEach(team.console()::log);
            List<String> faults =
                    session.options().strict() ? Checkup.atLeast(Finding.Severity.WARNING, found) : List.of();
            if (refusal.isPresent() || !faults.isEmpty()) {
                target.deliver(team.console(), found, "");
                throw new Failure(
                        ExitCode.DEPLOYMENT_FAULT, refusal.orElse("--strict stops at " + String.join(", ", faults)));
            }
        });
        return report;
    }

    private Report.Timing time(Problem problem, Stepper stepper) {
        double cells = (double) problem.grid().cells();
        long nanos;
        try (Progress progress = Progress.onErrorStream(problem.steps(), cells)) {
            team.barrier();
            team.watchdog().solveIsUnderWay();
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
        double glups = seconds > 0 ? cells * problem.steps() / seconds / 1e9 : 0;
        return new Report.Timing(
                seconds, seconds - haloSeconds, haloSeconds, glups, team.size() == 1 ? 0 : stepper.passes());
    }
}
