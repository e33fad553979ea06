package dev.gatun.solver.run;

import dev.gatun.solver.ExitCode;
import dev.gatun.solver.diagnosis.Diagnosis;
import dev.gatun.solver.report.Finding;
import dev.gatun.solver.report.FindingsText;
import dev.gatun.solver.report.Measurement;
import dev.gatun.solver.report.MeasurementsText;
import dev.gatun.solver.report.Report;
import dev.gatun.solver.report.ReportFile;
import dev.gatun.solver.report.SelfReport;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The doctor command: measures a job and says what is wrong with it. */
public final class Doctor {
    private Doctor() {}

    public static ExitCode examine(Session session) {
        Team team = session.team();
        team.onRoot(session.options().report()::checkWritable);
        Optional<Report> report;
        try (Routes routes = new Routes(session)) {
            List<Measurement> measurements = session.obstacle().isPresent() ? List.of() : measure(session, routes);
            report = Checkup.run(session, routes, Report.Halo.NONE, measurements);
        }
        ExitCode code = team.agree(() -> report.map(found -> conclude(team.console(), session.options(), found))
                .orElse(ExitCode.DONE));
        return ExitCode.of(team.max(code.number()));
    }

    private static List<Measurement> measure(Session session, Routes routes) {
        try {
            return session.team().gather(new Examination(session, routes).measure(), Measurement.class);
        } catch (Team.AgreedFailure noRoom) {
            // The findings may well say why there is no room.
            session.team()
                    .console()
                    .warn("nothing was measured: " + noRoom.failure().getMessage());
            return List.of();
        }
    }

    /** Applies today's rules to a saved report. */
    public static ExitCode review(Console console, SharedOptions options, Path file) {
        Report saved = ReportFile.read(file);
        return conclude(console, options, saved.with(Diagnosis.of(saved.observations(), options.ignored())));
    }

    private static ExitCode conclude(Console console, SharedOptions options, Report report) {
        List<String> lines = new ArrayList<>(List.of(SelfReport.of(report)));
        lines.addAll(MeasurementsText.lines(report));
        lines.addAll(FindingsText.lines(report.findings(), List.of()));
        lines.add(FindingsText.tally(report.findings()));
        options.report().deliver(console, report, String.join("\n", lines));
        boolean healthy = Checkup.atLeast(options.strict() ? Finding.Severity.WARNING : Finding.Severity.ERROR, report)
                .isEmpty();
        return healthy ? ExitCode.DONE : ExitCode.DEPLOYMENT_FAULT;
    }
}
