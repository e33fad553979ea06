package dev.gatun.solver.launch.search;

import static dev.gatun.solver.diagnosis.evidence.Severity.NOTE;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import dev.gatun.solver.base.text.Console;
import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.base.text.Invocation;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Linking;
import dev.gatun.solver.diagnosis.faults.Diagnosis;
import dev.gatun.solver.diagnosis.faults.Faults;
import dev.gatun.solver.diagnosis.faults.Gaps;
import dev.gatun.solver.diagnosis.faults.script.WorkRepeated;
import dev.gatun.solver.diagnosis.report.Finding;
import dev.gatun.solver.diagnosis.report.PlainText;
import dev.gatun.solver.diagnosis.report.Report;
import dev.gatun.solver.diagnosis.report.Row;
import dev.gatun.solver.diagnosis.report.Verdict;
import dev.gatun.solver.launch.LineOptions;
import dev.gatun.solver.launch.Roles;
import dev.gatun.solver.launch.line.LaunchLine;
import dev.gatun.solver.launch.line.LineCheck;
import dev.gatun.solver.launch.line.Program;
import dev.gatun.solver.launch.line.Role;
import dev.gatun.solver.launch.line.ShownLine;
import dev.gatun.solver.launch.line.Stage;
import dev.gatun.solver.rank.job.JobOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Diagnoses the user's own launch line from outside, so that nothing which befalls the job can stop it. */
public final class LineDoctor {
    private LineDoctor() {}

    /**
     * Refuses the line unless its trials can do no harm.
     *
     * @param permitted whether the user has said that all before the program may be run
     * @param library the MPI that the user says the program loads
     */
    public static Report examine(
            Console console, LaunchLine line, boolean permitted, Optional<Path> library, JobOptions options) {
        requireHarmless(line, permitted);
        LaunchLine opened = opened(line);
        StandIns cluster = new StandIns(opened, permitted, options, library);
        console.log(running(cluster.shown(opened)));
        return diagnose(console, cluster, opened, options);
    }

    /** With the user's own program in its trials, each for so long at most. */
    public static Report examineProgram(
            Console console, LineOptions given, Duration limit, Optional<Path> library, JobOptions options) {
        LaunchLine line = given.parseToRun();
        Optional<StandIns> standIns = Optional.empty();
        try {
            // All that stands before the program is to be run in any case.
            requireHarmless(given.parse(), true);
            standIns = Optional.of(new StandIns(line, given.namesProgram(), options, library));
        } catch (Failure _) {
            // The program's own runs must do.
        }
        OwnProgram cluster = new OwnProgram(line, options, limit, standIns, typed -> opened(given.withImage(typed)));
        console.log(running(ShownLine.of(line)));
        return diagnose(console, cluster, line, options);
    }

    private static void requireHarmless(LaunchLine line, boolean permitted) {
        line.segments()
                .forEach(segment -> LineCheck.require(segment, System.getenv(), permitted, Roles::of, Roles::text));
    }

    /** With what each script in a program's place says of it. */
    private static LaunchLine opened(LaunchLine line) {
        Predicate<LaunchLine.Segment> runnable = inner -> LineCheck.passes(inner, Roles::of, Roles::text);
        return line.map(segment -> segment.program().offset().isPresent()
                ? segment
                : Roles.script(segment.program().file())
                        .map(script -> script.opened(segment, Roles::of, runnable))
                        .orElse(segment));
    }

    /** Runs the line as it is, repairs it if it fails, and then improves it. */
    static Report diagnose(Console console, Cluster cluster, LaunchLine line, JobOptions options) {
        Trials trials = new Trials(console, cluster, options, Plan.of(line, cluster.environment()));
        Examined first = trials.first(surveyed -> surveyed.outsider()
                .filter(_ -> !trials.runProgram())
                .ifPresent(program -> {
                    throw Failure.badInput("cannot test " + untested(program.name()));
                }));
        Outcome outcome = first.outcome();
        List<Finding> findings = new ArrayList<>();
        Examined last = outcome.runs() || outcome.wasCutOff() ? first : new Repair(trials, findings::add).of(first);
        List<String> gaps = new ArrayList<>(
                last.outcome().testedNoMpi() ? List.of(untested(line.program().file())) : Gaps.of(last.evidence()));
        if (last.outcome().program().isPresent()
                && (last.outcome().runs() || last.outcome().wasCutOff())) {
            last = new Speedup(trials, findings::add).of(last);
        } else if (last.outcome().runs() && !last.outcome().testedNoMpi()) {
            last = new Improvement(trials, findings::add).of(last);
            gaps.add(notStoodInFor(first.surveyed()));
        }
        repeatedWork(last).ifPresent(findings::add);
        if (last.outcome().wasCutOff()) {
            gaps.add("how the program ends: it was still at work after "
                    + Text.duration(last.outcome().seconds()) + ". Give it a shorter case, or raise --run-limit");
        }
        String all = last.outcome().runs() ? last.plan().commandsFrom(trials.given) : "";
        boolean several = findings.stream()
                        .filter(Finding::counts)
                        .map(Finding::fix)
                        .distinct()
                        .count()
                > 1;
        findings.replaceAll(finding -> finding.ignoredIf(options.ignored()));
        findings.sort(Comparator.comparing(Finding::severity));
        boolean ran = outcome.program().isPresent();
        Verdict verdict = new Verdict(
                findings,
                several && !all.isEmpty() ? Optional.of(all) : Optional.empty(),
                gaps,
                ran ? new Diagnosis(first.evidence()).verdict(options.ignored()).summary() : Optional.empty());
        Evidence seen = outcome.runs() || ran
                ? first.evidence()
                : first.evidence().withRanks(0, first.surveyed().ranks());
        return Report.of(seen, Report.Halo.NONE, verdict)
                .with(new Report.Launched(
                        ShownLine.of(line),
                        line.program().name(),
                        first.surveyed().mpi().or(() -> seen.program().flatMap(Linking::mpi)),
                        first.surveyed().reaches(),
                        trials.history(),
                        ran ? outcome.exitCode().stream().boxed().findFirst() : Optional.empty(),
                        remark(line)));
    }

    /** srun often starts tasks that go by their number, but MPI's own launcher seldom does. */
    private static Optional<Finding> repeatedWork(Examined job) {
        String program = job.plan().line().program().name();
        boolean serial = job.outcome().program().isPresent()
                && job.outcome().runs()
                && job.outcome().tasks() > 1
                && job.surveyed().mpi().isEmpty()
                && job.evidence().program().isEmpty()
                && Roles.of(program) == Role.OTHER
                && Roles.text(program).isEmpty();
        return !serial
                ? Optional.empty()
                : Optional.of(Finding.of(
                                Faults.of(WorkRepeated.class).id(),
                                job.evidence().platforms().launchDirectly() ? NOTE : WARNING,
                                program + " shows no MPI, so each of its "
                                        + job.outcome().tasks() + " copies may do all the work",
                                "# use a build with MPI, or start one task, unless each goes by its task's number")
                        .unverified());
    }

    private static String notStoodInFor(Cluster.Surveyed surveyed) {
        String imports = surveyed.programs().stream()
                .flatMap(program -> program.uses().stream())
                .flatMap(use -> use.untried.stream())
                .map(words -> ", " + words)
                .distinct()
                .collect(Collectors.joining());
        return "the program's own code, stack, memory and threads" + imports + ": Gatun's ranks stood in for it. "
                + Invocation.COMMAND + " doctor --run tries the program itself";
    }

    private static Optional<String> remark(LaunchLine line) {
        String unread = String.join(", ", line.unreadSettings());
        String lack = unread.isEmpty() ? "" : "; the trials lack what it does to " + unread + ", so no fix is verified";
        Optional<Program> script = line.segments().getFirst().script();
        boolean image = line.stages().stream().anyMatch(stage -> stage.kind() == Stage.Kind.IMAGE);
        return script.map(one -> (image ? "the command of the image " + one.file() : one.file() + " is a script, and")
                + " was read, not run" + lack);
    }

    private static String untested(String program) {
        return "MPI, since " + program
                + " shows none that Gatun can stand in for, and no torch.distributed. If it starts an MPI program, give doctor"
                + " that program, with its modules loaded; if it loads MPI as it runs, name the library with --libmpi FILE; --run tries the program itself";
    }

    private static PlainText running(String line) {
        return new PlainText(List.of(Row.of("running", line).as(Row.Tone.COMMAND)));
    }
}
