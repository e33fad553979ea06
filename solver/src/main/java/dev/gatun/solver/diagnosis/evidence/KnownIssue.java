package dev.gatun.solver.diagnosis.evidence;

import dev.gatun.solver.base.text.Invocation;
import dev.gatun.solver.diagnosis.fix.Change;
import dev.gatun.solver.diagnosis.fix.Fix;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An error text with its cause and cure, as data. docs/explain.md says what each part holds. */
public record KnownIssue(
        String id,
        String layer,
        List<String> texts,
        List<String> with,
        String cause,
        String advice,
        Map<String, String> set,
        List<String> unset,
        Optional<Severity> severity,
        Optional<Symptom.Weight> weight,
        Optional<String> finding,
        String versions,
        String source,
        Optional<String> example) {
    /** The id of the finding that it gives, unless it names another. */
    public static final String FINDING = "known-issue";

    private static final Pattern PLACE = Pattern.compile("\\{(\\d)}");

    public boolean counts() {
        return severity.orElse(Severity.ERROR) != Severity.NOTE;
    }

    /** {@code captured} is what each * of its text has matched. */
    public Symptom symptom(List<String> captured) {
        UnaryOperator<String> fill = text -> PLACE.matcher(text).replaceAll(place -> {
            int at = Integer.parseInt(place.group(1)) - 1;
            return Matcher.quoteReplacement(at >= 0 && at < captured.size() ? captured.get(at) : "...");
        });
        List<Change> changes = new ArrayList<>();
        new TreeMap<>(set).forEach((name, value) -> changes.add(Change.set(name, value)));
        unset.forEach(name -> changes.add(Change.unset(name)));
        return new Symptom(
                weight.orElse(Symptom.Weight.CAUSE),
                severity.orElse(Severity.ERROR),
                fill.apply(cause),
                new Fix(changes, fill.apply(advice) + " (" + Invocation.COMMAND + " explain --finding " + id + ")"),
                texts,
                Symptom.Scope.ANY_JOB,
                Optional.of(finding.orElse(FINDING)));
    }
}
