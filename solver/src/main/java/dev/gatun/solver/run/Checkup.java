package dev.gatun.solver.run;

import dev.gatun.solver.diagnosis.Diagnosis;
import dev.gatun.solver.probe.Guard;
import dev.gatun.solver.probe.TransportProbe;
import dev.gatun.solver.report.Finding;
import dev.gatun.solver.report.Measurement;
import dev.gatun.solver.report.Observations;
import dev.gatun.solver.report.Report;
import dev.gatun.solver.report.Transports;
import java.util.List;
import java.util.Optional;

/** Reads every rank's transports, and diagnoses the job. */
final class Checkup {
    private Checkup() {}

    /** Call it after some traffic. Only the root gets the report. */
    static Optional<Report> run(Session session, Routes routes, Report.Halo halo, List<Measurement> measurements) {
        Team team = session.team();
        TransportProbe probe =
                new TransportProbe(team.mpi(), session.me(), session.layout().nodes());
        if (team.size() > 1 && team.any(probe.needsStandIn())) {
            routes.tryUcx();
        }
        boolean exchanged = session.obstacle().isEmpty();
        Transports unread = new Transports(
                team.rank(), Transports.Source.NONE, "they could not be read", List.of(), List.of(), List.of());
        List<Transports> transports = team.gather(
                Guard.or(
                        unread,
                        () -> probe.describe(halo, routes.ownEndpoints(), exchanged ? team.neighbours() : List.of())),
                Transports.class);
        if (!team.isRoot()) {
            return Optional.empty();
        }
        var seen = new Observations(
                team.size(), Session.asked(session.options()), session.everyone(), transports, measurements);
        return Optional.of(Report.of(
                seen,
                halo,
                Guard.or(List.of(), () -> Diagnosis.of(seen, session.options().ignored()))));
    }

    /** The ids of the findings that count and are at least this grave. */
    static List<String> atLeast(Finding.Severity severity, Report report) {
        return report.findings().stream()
                .filter(finding -> !finding.ignored() && finding.severity().compareTo(severity) <= 0)
                .map(Finding::id)
                .distinct()
                .toList();
    }
}
