package dev.gatun.solver.rank.measure;

import dev.gatun.solver.base.text.Console;
import dev.gatun.solver.base.text.ExitCode;
import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Measurement;
import dev.gatun.solver.diagnosis.faults.Diagnosis;
import dev.gatun.solver.diagnosis.faults.Soundness;
import dev.gatun.solver.diagnosis.report.Finding;
import dev.gatun.solver.diagnosis.report.PlainText;
import dev.gatun.solver.diagnosis.report.Report;
import dev.gatun.solver.diagnosis.report.Section;
import dev.gatun.solver.diagnosis.report.Verdict;
import dev.gatun.solver.rank.halo.HaloAvailability;
import dev.gatun.solver.rank.job.JobDiagnosis;
import dev.gatun.solver.rank.job.JobOptions;
import dev.gatun.solver.rank.job.ReportFile;
import dev.gatun.solver.rank.job.Session;
import dev.gatun.solver.rank.job.Team;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The doctor command: measures a job and says what is wrong with it. */
public record Doctor(JobOptions options, LinkOptions links, DoctorOutputs outputs) {
    public void checkWritable() {
        options.report().checkWritable();
        outputs.checkWritable();
    }

    public ExitCode examine(Session session, Function<Session, SampleSweep> sample) {
        Team team = session.team();
        team.onRoot(this::checkWritable);
        Optional<Report> first;
        try (HaloAvailability available = new HaloAvailability(session, team.adjacentRanks())) {
            List<Measurement> measurements =
                    session.obstacle().isPresent() ? List.of() : measure(session, available, sample);
            first = JobDiagnosis.run(session, available, Report.Halo.NONE, measurements);
        }
        return concludeTogether(team, new PairCheck(session, team.console(), () -> {}).extend(first, links));
    }

    /** All ranks must call it, and get the same code. Only the root has the report. */
    public ExitCode concludeTogether(Team team, Optional<Report> report) {
        ExitCode code = team.agree(
                () -> report.map(found -> conclude(team.console(), found)).orElse(ExitCode.DONE));
        return ExitCode.of(team.max(code.number()));
    }

    private static List<Measurement> measure(
            Session session, HaloAvailability available, Function<Session, SampleSweep> sample) {
        Team team = session.team();
        try (SampleSweep sweep = sample.apply(session)) {
            return withLinks(session, available, new ComputeCheck(session, sweep).measure(), () -> {});
        } catch (Team.AgreedFailure noRoom) {
            // The findings may well say why there is no room.
            team.console().warn("nothing was measured: " + noRoom.failure().getMessage());
            return List.of();
        }
    }

    /** Every rank's, on the root. */
    public static List<Measurement> withLinks(
            Session session, HaloAvailability available, Measurement mine, Runnable alive) {
        return session.team()
                .gather(mine.withLinks(new LinkCheck(session, available, alive).measure()), Measurement.class);
    }

    /** Applies today's rules to a saved report. */
    public ExitCode review(Console console, Path file) {
        checkWritable();
        Report saved = ReportFile.readAny(file);
        // What was found by trials, or in a log, cannot be found again from the facts.
        boolean fromOutside = saved.launch().isPresent() || saved.facts().isEmpty();
        if (links.hasFloor()
                && (fromOutside
                        || saved.measurements().stream()
                                .allMatch(rank -> rank.links().isEmpty()))) {
            throw Failure.badInput(file + ": a floor needs the report of a doctor that ran as a job of several ranks");
        }
        Evidence seen = Soundness.judged(links.applyTo(saved.evidence()), options.ignored(), Runnable::run);
        return conclude(
                console,
                saved.with(
                        seen,
                        fromOutside
                                ? new Verdict(
                                        saved.findings().stream()
                                                .map(finding -> finding.ignoredIf(options.ignored()))
                                                .toList(),
                                        saved.combinedFix(),
                                        saved.notExamined(),
                                        saved.summary())
                                : new Diagnosis(seen).verdict(options.ignored())));
    }

    public ExitCode conclude(Console console, Report report) {
        try {
            options.report().deliver(console, report, List.of(PlainText.ofSections(Section.of(report))));
        } finally {
            outputs.write(console, report);
        }
        // By the report, not the command, so that a saved check gives the same code again.
        if (!report.nodes().isEmpty() && report.findings().stream().anyMatch(Finding::counts)) {
            return ExitCode.DEPLOYMENT_FAULT;
        }
        ExitCode code = options.findings().exitCode(report.findings());
        return code == ExitCode.DONE && report.testedNothing() ? ExitCode.BAD_INPUT : code;
    }
}
