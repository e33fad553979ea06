package dev.gatun.solver.workload.driver;

import dev.gatun.os.Nvtx;
import dev.gatun.solver.base.files.FileNames;
import dev.gatun.solver.base.host.Host;
import dev.gatun.solver.base.text.ExitCode;
import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.base.text.Printable;
import dev.gatun.solver.base.text.Values;
import dev.gatun.solver.diagnosis.evidence.Severity;
import dev.gatun.solver.diagnosis.report.FindingRows;
import dev.gatun.solver.diagnosis.report.PlainText;
import dev.gatun.solver.diagnosis.report.Report;
import dev.gatun.solver.diagnosis.report.Row;
import dev.gatun.solver.diagnosis.report.Section;
import dev.gatun.solver.diagnosis.report.SelfReport;
import dev.gatun.solver.diagnosis.report.Summary;
import dev.gatun.solver.rank.grid.Field;
import dev.gatun.solver.rank.grid.Fingerprint;
import dev.gatun.solver.rank.halo.Halos;
import dev.gatun.solver.rank.job.JobDiagnosis;
import dev.gatun.solver.rank.job.ReportTarget;
import dev.gatun.solver.rank.job.Session;
import dev.gatun.solver.rank.job.Team;
import dev.gatun.solver.rank.probe.Guard;
import dev.gatun.solver.workload.storage.Origin;
import dev.gatun.solver.workload.storage.Position;
import dev.gatun.solver.workload.storage.Storage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One rank's run of a workload, from its input to the report. */
final class Driver {
    private final Session session;
    private final Team team;
    private final Workload workload;
    private final ReportTarget target;
    private boolean inputWarned;

    Driver(Session session, Workload workload) {
        this.session = session;
        this.workload = workload;
        team = session.team();
        target = session.options().report();
    }

    ExitCode run() {

        team.onRoot(() -> {
            target.checkWritable();
            List<Path> written = new ArrayList<>(workload.outputs());
            written.addAll(target.files());
            FileNames.requireDistinct(written, workload.inputs());
        });
        Simulation.Factory factory = workload.read(team, warning -> {
            team.console().warn(warning);
            inputWarned = true;
        });
        try (Halos halos = new Halos(session)) {
            session.obstacle().ifPresent(obstacle -> diagnose(halos, Optional.of(obstacle)));
            try (Simulation simulation = factory.open(session, halos);
                    Storage storage =
                            Storage.prepare(team, workload.storage(), simulation.fields(), simulation.schedule())) {
                // The lanes are worth printing before a long wait for a file.
                Optional<Report> report = diagnose(halos, halos.refusal());
                Nvtx.obstacle().ifPresent(why -> team.console().warn("the profile will have no NVTX ranges: " + why));
                team.watchdog().solveIsUnderWay();
                return solve(simulation, storage, halos, report);
            }
        }
    }

    private ExitCode solve(Simulation simulation, Storage storage, Halos halos, Optional<Report> diagnosed) {
        Origin origin = simulation.initialise();
        Optional<Position> resumed = storage.begin(origin, simulation.schedule().lastStep());
        Position from = simulation.start(resumed.orElse(Position.START));
        Optional<Deadline> deadline = workload.storage()
                .checkpointing()
                .flatMap(asked -> Deadline.of(Host.STARTED, asked.timeLimit(), System.getenv()));
        SolveLoop loop = new SolveLoop(team, simulation, storage, deadline, from);
        halos.resetClock();
        loop.run();

        Report.Timing timing = loop.timing(halos);
        Report.Merit merit = simulation.work().merit(loop.steps(), timing.solveSeconds());
        Simulation.Conclusion own = simulation.conclude(loop.position(), merit, timing);
        Values result = Values.NONE
                .with("steps", loop.position().step())
                .with("fingerprint", fingerprint(simulation.fields()))
                .with("resumed_at", resumed.map(Position::step))
                .with(own.result())
                .with("stopped", loop.stopped());
        long peakBytes = team.max(Host.peakResidentMemory().orElse(0));
        var solved = new Report.Solved(own.problem(), simulation.device(), result, timing, peakBytes);
        // The result is worth having even if the disk is full.
        loop.failures()
                .forEach(failure -> team.console().error(failure.failure().getMessage()));
        team.onRoot(() -> {
            Report report = diagnosed.orElseThrow().with(solved).withWorkload(workload.name(), Optional.of(merit));
            List<Row> rows = Summary.of(report, origin.description(), own.rows());
            List<Printable> summary = new ArrayList<>(List.of(new PlainText(rows)));
            own.closing().forEach(line -> summary.add(Printable.line(line)));
            target.deliver(
                    team.console(), report, workload.isQuiet() ? List.of() : summary, new Section("Result", rows));
        });
        own.failure().ifPresent(team.console()::error);
        if (!loop.failures().isEmpty() || own.failure().isPresent()) {
            return ExitCode.FAILED;
        }
        return loop.stopped().isPresent() ? ExitCode.STOPPED : ExitCode.DONE;
    }

    private Optional<String> fingerprint(List<Field> fields) {
        long sum = team.sum(fields.stream().mapToLong(Field::fingerprint).sum());
        return fields.isEmpty() ? Optional.empty() : Optional.of(Fingerprint.format(sum));
    }

    /** Prints the self-report. If there is a refusal, or --strict finds one, it writes the report and stops the job. */
    private Optional<Report> diagnose(Halos halos, Optional<String> refusal) {
        Optional<Report> report = JobDiagnosis.run(session, halos.peers(), halos.summary(), List.of());
        team.onRoot(() -> {
            Report found = report.orElseThrow();
            team.console().log(new PlainText(Guard.or(List.of(), () -> SelfReport.of(found))));
            team.console().log(new PlainText(FindingRows.of(found.verdict(), session.announced(), false)));
            List<String> faults = new ArrayList<>(JobDiagnosis.atLeast(Severity.WARNING, found));
            if (inputWarned) {
                faults.add("the warning about the input file");
            }
            if (refusal.isPresent() || (session.options().strict() && !faults.isEmpty())) {
                target.deliver(team.console(), found.withWorkload(workload.name(), Optional.empty()), List.of());
                throw new Failure(
                        ExitCode.DEPLOYMENT_FAULT, refusal.orElse("--strict stops at " + String.join(", ", faults)));
            }
        });
        return report;
    }
}
