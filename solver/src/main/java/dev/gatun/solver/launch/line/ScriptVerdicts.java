package dev.gatun.solver.launch.line;

import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Request;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.faults.Diagnosis;
import dev.gatun.solver.diagnosis.report.Finding;
import dev.gatun.solver.diagnosis.report.Verdict;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Judges a script as a whole, and then each of its launch lines as a job of its own. */
public final class ScriptVerdicts {
    private static final Pattern NAME = Pattern.compile("\\.(sh|bash|slurm|sbatch|sb|sl|pbs|lsf|job)$");
    private static final Pattern LOG = Pattern.compile("\\.(out|err|log|[oe]\\d+)(\\.gz)?$");
    private static final Pattern START = Pattern.compile("\\s*+(export|module|source|set) ");

    private ScriptVerdicts() {}

    /** Findings quote {@code name} and their line. What an earlier launch line has shown is not said again. */
    public static List<Verdict> of(String name, ScriptText text, List<JobScript.Step> steps, Set<String> ignored) {
        List<Verdict> verdicts = new ArrayList<>();
        Script script = ScriptReader.read(text);
        if (!LOG.matcher(name).find() && isWhole(name, text.typed, script)) {
            verdicts.add(new Diagnosis(Evidence.NONE.with(script))
                    .verdict(
                            ignored,
                            (found, finding) -> finding.quoting(found.line().map(line -> quote(name, line)))));
        }
        Set<Finding> said = new HashSet<>();
        Set<Request.Likeness> judged = new HashSet<>();
        for (JobScript.Step step : steps) {
            if (!judged.add(step.request().likeness())) {
                continue;
            }
            Verdict verdict = new Diagnosis(Evidence.NONE.with(step.request())).verdict(ignored);
            verdicts.add(new Verdict(
                    verdict.findings().stream()
                            .filter(said::add)
                            .map(finding -> finding.quoting(Optional.of(quote(name, step.line()))))
                            .toList(),
                    verdict.combinedFix(),
                    verdict.notExamined()));
        }
        return verdicts;
    }

    /** A log may echo launch lines or its whole script, but its other lines are no commands. */
    private static boolean isWhole(String name, String text, Script script) {
        return JobScript.isScript(text)
                || NAME.matcher(name).find()
                || START.matcher(text).lookingAt()
                || (!script.submitter().isEmpty()
                        && script.commands().stream()
                                .limit(1)
                                .allMatch(first -> first.line().number()
                                        > script.directives().getFirst().line().number()));
    }

    private static String quote(String name, Script.Line line) {
        String text = line.shown();
        return name + (line.number() > 0 ? ":" + line.number() : "") + (text.isEmpty() ? "" : ": " + text);
    }
}
