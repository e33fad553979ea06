package dev.gatun.solver.launch.search;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import dev.gatun.solver.base.text.Invocation;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Severity;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Faults;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.program.JobFailed;
import dev.gatun.solver.diagnosis.faults.program.LayerBroken;
import dev.gatun.solver.diagnosis.fix.Change;
import dev.gatun.solver.diagnosis.report.Finding;
import dev.gatun.solver.launch.line.ShownLine;
import dev.gatun.solver.launch.line.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Cures a line that fails, a fault at a time. */
record Repair(Trials trials, Consumer<Finding> findings) {
    private record Step(Examined before, CureSearch.Cure cure) {}

    private static final int MOST_FAULTS = 4;

    /** The job as it runs once cured, or else as it fails. */
    Examined of(Examined first) {
        if (isBeyondTrials(first)) {
            return first;
        }
        List<Step> steps = new ArrayList<>();
        Examined job = first;
        while (!job.outcome().runs()) {
            CureSearch search = new CureSearch(trials, job, _ -> true);
            Optional<CureSearch.Cure> cure = steps.size() < MOST_FAULTS ? search.find() : Optional.empty();
            if (cure.isEmpty()) {
                giveUp(steps, job, search.ruledOut());
                return job;
            }
            steps.add(new Step(job, cure.get()));
            job = trials.after(cure.get(), job);
        }
        // The failure may have been chance, and the cure none.
        Optional<Outcome> again = trials.confirm(trials.given);
        if (first.blame() != Fault.Blame.NONE && again.filter(Outcome::runs).isEmpty()) {
            // A program's own bug may come and go.
            again = trials.confirm(trials.given);
        }
        if (again.filter(Outcome::runs).isPresent()) {
            failed(
                    "the line " + first.outcome().describe() + " in one trial, and runs in another",
                    Invocation.COMMAND
                            + " doctor --watchdog 300 --verbose -- LINE  # a cold file system can make a first start slow",
                    first.outcome().firstError());
            first.found().stream()
                    .filter(_ -> first.outcome().program().isPresent())
                    .map(first::finding)
                    .forEach(findings);
            return first;
        }
        return report(steps, job, again.isPresent());
    }

    private void failed(String evidence, String fix, Optional<String> quote) {
        failed(ERROR, evidence, fix, quote);
    }

    private void failed(Severity severity, String evidence, String fix, Optional<String> quote) {
        findings.accept(Finding.of(Faults.of(JobFailed.class).id(), severity, evidence, fix)
                .quoting(quote)
                .unverified());
    }

    /** If no trial on this line could show anything, it says why. */
    private boolean isBeyondTrials(Examined job) {
        Outcome outcome = job.outcome();
        Optional<String> missing = outcome.gatunMissing();

        Optional<Found> settled = job.found().stream()
                .filter(found -> found.severity() == ERROR && found.fault().endsSearch(job.evidence()))
                .findFirst();
        if (missing.isPresent()) {
            failed(
                    "Gatun's own ranks cannot start, so this says nothing of your program: Java and the jar must be at the same path on every node",
                    "cp -r \"$JAVA_HOME\" solver.jar ~/  # or unpack the bundle there, and start that copy",
                    missing);
        } else if (job.surveyed().ranks().isEmpty()
                && outcome.program().isEmpty()
                && outcome.exitCode().equals(OptionalInt.of(0))) {
            failed(
                    "the line ended well, but none of Gatun's ranks was heard: something on it hides their output, or does not start them",
                    Invocation.COMMAND
                            + " doctor --verbose --program WORD -- LINE  # without what redirects the ranks' output",
                    Optional.empty());
        } else if (settled.isPresent()) {
            findings.accept(job.finding(settled.get())
                    .quoting(outcome.quote(settled.get().fault())));
        } else {
            return false;
        }
        return true;
    }

    private Plan planOf(List<Step> steps) {
        Plan plan = trials.given;
        for (Step step : steps) {
            plan = plan.with(step.cure().remedy().changes(), step.before().evidence());
        }
        return plan;
    }

    /** Drops the earlier steps that the last one makes needless. */
    private Examined report(List<Step> steps, Examined cured, boolean failedAgain) {
        Set<Fault> faults = cured.faultsOf(cured.outcome());
        List<Step> needed = Halving.needed(
                steps,
                some -> trials.outcomeOf(planOf(some))
                        .filter(outcome -> outcome.runs()
                                && cured.isSameJob(outcome)
                                && faults.containsAll(cured.faultsOf(outcome)))
                        .isPresent());
        Plan plan = planOf(needed);
        Optional<String> slowPath = CureSearch.hasSlowPath(faults)
                ? Optional.of("it runs on a slower path than this hardware offers")
                : Optional.empty();
        Outcome outcome = trials.outcomeOf(plan).orElseThrow();
        boolean shown = failedAgain
                && !outcome.testedNoMpi()
                && IntStream.range(0, steps.getFirst().before().blame() == Fault.Blame.NONE ? 1 : 2)
                        .allMatch(
                                _ -> trials.confirm(plan).filter(Outcome::runs).isPresent());
        needed.forEach(step -> findings.accept(
                trials.cured(finding(step), plan, step.cure().remedy().cost().or(() -> slowPath), shown)));
        return needed.size() == steps.size() ? cured : trials.examined(plan, cured.surveyed(), outcome);
    }

    private Finding finding(Step step) {
        List<Found> seen = step.before().found();
        CureSearch.Cure cure = step.cure();
        // A cure that was found blindly is named after the error that it avoids, if one showed.
        boolean option = cure.fault().equals(CureSearch.HARMFUL)
                && cure.remedy().changes().getFirst() instanceof Change.Drop;
        Optional<Found> avoided = option || cure.fault() instanceof LayerBroken
                ? seen.stream().filter(found -> found.severity() == ERROR).findFirst()
                : Optional.empty();
        Fault fault = avoided.map(Found::fault).orElse(cure.fault());
        String cause = cure.remedy().cause();
        String why = avoided.map(found -> found.evidence() + (option ? "; " + cause : ""))
                .orElse(cause);
        List<String> hosts = seen.stream()
                .filter(found -> found.fault().equals(fault))
                .flatMap(found -> found.hosts().stream())
                .toList();
        Outcome outcome = step.before().outcome();
        String fix = cure.plan().commandsFrom(step.before().plan());
        return Finding.of(fault.id(), severity(outcome), "the job " + outcome.describe() + ": " + why, fix)
                .on(hosts)
                .quoting(outcome.quote(fault));
    }

    /** A program may import a call that it never makes. One that was run has shown that it does. */
    private Severity severity(Outcome outcome) {
        return outcome.reached().isOptional() && !trials.runProgram() ? WARNING : ERROR;
    }

    private void giveUp(List<Step> steps, Examined job, List<String> ruledOut) {
        steps.forEach(step -> findings.accept(finding(step).unverified()));
        job.found().forEach(found -> findings.accept(job.finding(found)));
        Outcome outcome = job.outcome();
        if (outcome.program().isPresent() && job.found().stream().anyMatch(found -> found.severity() == ERROR)) {
            return;
        }
        if (outcome.program().isPresent() && job.evidence().isStalled()) {
            failed(
                    "the job did not end within " + Text.duration(outcome.seconds()),
                    "# see job-stalled; if it was at work all the same, raise --run-limit",
                    outcome.firstError());
            return;
        }
        for (Stage script : job.plan().line().stages()) {
            if (script.kind() == Stage.Kind.WRAPPER && !script.isKnown() && runsWithout(script, job)) {
                findings.accept(Finding.of(
                                CureSearch.HARMFUL.id(),
                                ERROR,
                                "the job " + outcome.describe() + ", and runs without " + ShownLine.of(script),
                                "# look in " + Text.printable(ShownLine.of(script)) + " for what it changes")
                        .quoting(outcome.firstError())
                        .unverified());
                return;
            }
        }
        if (!job.isCertain()) {
            int code = outcome.exitCode().orElse(0);
            failed(
                    severity(outcome),
                    (steps.isEmpty() ? "the job " : "with the fixes above, the job still ") + outcome.describe()
                            + (code == 0 ? "" : " (exit code " + code + ")")
                            + ", and no change that was tried on its line, environment or limits cures that"
                            + (ruledOut.isEmpty() ? "" : ". Ruled out by trial: " + String.join(", ", ruledOut))
                            + trials.whySpent().map(why -> ". " + why).orElse(""),
                    Invocation.COMMAND + " doctor" + (trials.runProgram() ? " --run" : "")
                            + " --verbose --report doctor.json -- LINE  # shows all that the job prints; send both to the site's administrators",
                    outcome.firstError());
        }
    }

    private boolean runsWithout(Stage script, Examined job) {
        return trials.outcomeOf(job.plan().with(List.of(new Change.Removal(script.command())), job.evidence()))
                .filter(outcome -> outcome.runs() && job.isSameJob(outcome))
                .isPresent();
    }
}
