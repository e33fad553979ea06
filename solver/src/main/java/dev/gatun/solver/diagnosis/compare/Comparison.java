package dev.gatun.solver.diagnosis.compare;

import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Severity;
import dev.gatun.solver.diagnosis.report.Finding;
import dev.gatun.solver.diagnosis.report.FindingRows;
import dev.gatun.solver.diagnosis.report.JunitFile;
import dev.gatun.solver.diagnosis.report.Row;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Runs side by side: the verdicts first, and then only what differs. */
public final class Comparison {
    /** Shared machines vary by about this much from run to run. */
    private static final double SLOWER = 0.85;

    private final List<Run> runs;
    private final List<Row> rows = new ArrayList<>();

    private final List<JunitFile.Case> checks = new ArrayList<>();

    /** With {@code maxSlowdown}, in percent, the first run is the standard that the others must keep to. */
    public Comparison(List<Run> runs, Optional<Double> maxSlowdown) {
        this.runs = runs;

        if (maxSlowdown.isPresent()
                || runs.stream().anyMatch(run -> run.report().label().isPresent())) {
            table(
                    "run",
                    run -> run.report().startedAt().orElse("undated")
                            + run.report().label().map(label -> ", " + label).orElse(""));
        }
        fields();
        runs.forEach(this::validity);
        speeds();
        runs.stream().skip(1).forEach(run -> rows.addAll(TimeDifference.of(run, runs.getFirst())));
        runs.stream().skip(1).forEach(run -> rows.addAll(NodeChanges.rows(run, runs.getFirst())));
        maxSlowdown.ifPresent(this::regressions);
        for (int at = 0; at < runs.size(); at++) {
            if (maxSlowdown.isEmpty() || at > 0) {
                explain(runs.get(at), maxSlowdown.isEmpty() ? runs : List.of(runs.getFirst()));
            }
        }
        List<Topic> differing =
                Topic.of(runs).stream().filter(topic -> topic.differs(runs)).toList();
        if (!differing.isEmpty()) {
            rows.add(Row.sentence(""));
        }
        rows.add(Row.sentence(
                differing.isEmpty() ? "Nothing else differs." : "What differs, the likeliest to matter first:"));
        differing.forEach(topic -> table(topic.label(), topic::text));
    }

    /** Whether one problem gave two fields, or a run is invalid or has lost a transport or too much speed. */
    public boolean foundFault() {
        return checks.stream().anyMatch(check -> check.failure().isPresent());
    }

    public List<JunitFile.Case> checks() {
        return checks;
    }

    private void check(String name, List<String> faults) {
        checks.add(new JunitFile.Case(name, faults.stream().findFirst(), false, String.join("\n", faults)));
    }

    private void regressions(double limit) {
        List<String> all = new ArrayList<>();
        for (Run run : runs.subList(1, runs.size())) {
            Regression regression = new Regression(runs.getFirst(), run, limit);
            regression.faults.forEach((kept, faults) -> check(run.name() + " keeps its " + kept, faults));
            regression.faults.values().forEach(all::addAll);
        }
        if (all.isEmpty()) {
            all.add("none of " + Text.exact(limit) + "% or more");
        }
        all.forEach(line -> rows.add(Row.of("regression", line)));
    }

    public List<Row> rows() {
        return rows;
    }

    private void fields() {
        List<Run> solved = runs.stream()
                .filter(run ->
                        run.work().isPresent() && run.result("fingerprint").isPresent())
                .toList();
        boolean faulty = solved.stream()
                .anyMatch(one -> solved.stream()
                        .anyMatch(other -> one.work().equals(other.work())
                                && !fingerprint(one).equals(fingerprint(other))));
        if (solved.stream().map(Run::work).distinct().count() < solved.size()) {
            check("one problem gives one field", faulty ? List.of("the fingerprints differ") : List.of());
        }
        if (solved.size() == runs.size()
                && !faulty
                && solved.stream().map(Run::work).distinct().count() == 1) {
            rows.add(Row.of("field", "same: " + fingerprint(runs.getFirst())));
        } else if (!solved.isEmpty()) {
            rows.add(Row.of(
                    "field",
                    faulty
                            ? "DIFFERENT for the same problem"
                            : "not comparable: not all solved one problem to one step, by one method"));
            table("", Comparison::fingerprint);
        }
    }

    /** For a workload that tests its own result. */
    private void validity(Run run) {
        run.result("valid").ifPresent(valid -> {
            List<String> faults = valid.equals("true")
                    ? List.of()
                    : List.of(run.name() + " is INVALID, and its speed means nothing: it fails "
                            + run.result("failed_tests").orElse("its tests"));
            check(run.name() + " is valid", faults);
            faults.forEach(fault -> rows.add(Row.of("result", fault)));
        });
    }

    private static String fingerprint(Run run) {
        return run.result("fingerprint").orElse("no result");
    }

    private void speeds() {
        table("speed", run -> {
            Optional<Double> ratio = run.equals(runs.getFirst()) ? Optional.empty() : ratio(run, runs.getFirst());
            return run.speed().map(Object::toString).orElse("not measured")
                    + ratio.map(times -> ", " + Text.figure(times) + " times").orElse("");
        });
    }

    private static Optional<Double> ratio(Run run, Run other) {
        return run.speed()
                .flatMap(speed -> other.speed()
                        .filter(base -> base.unit().equals(speed.unit()))
                        .map(base -> speed.value() / base.value()))
                .filter(Double::isFinite);
    }

    private void explain(Run run, List<Run> against) {
        List<String> losses = Losses.of(
                run, against.stream().filter(other -> !other.equals(run)).toList());
        if (!losses.isEmpty()
                || (hasLanes(run) && against.stream().anyMatch(other -> !other.equals(run) && hasLanes(other)))) {
            check(run.name() + " has every transport", losses);
        } else {
            checks.add(new JunitFile.Case(
                    run.name() + " has every transport", Optional.empty(), true, "not checked: no lanes to compare"));
        }
        losses.forEach(loss -> rows.add(Row.of("lost", loss)));
        Optional<Run> faster = against.stream()
                .filter(other -> ratio(run, other).orElse(1.0) < SLOWER)
                .min(Comparator.comparingDouble(other -> ratio(run, other).orElseThrow()));
        faster.ifPresent(other -> rows.add(Row.of(
                "slower", run.name() + " than " + other.name() + "; likely cause: " + cause(run, other, losses))));
        if (faster.isPresent() || !losses.isEmpty()) {
            ownFindings(run, faster.map(List::of).orElse(against)).forEach(finding -> {
                rows.add(Row.of(Text.name(finding.severity()), finding.id() + " in " + run.name()));
                rows.add(FindingRows.fix(finding));
            });
        }
    }

    private static boolean hasLanes(Run run) {
        return run.report().transports().stream().anyMatch(rank -> !rank.links().isEmpty());
    }

    private static String cause(Run run, Run faster, List<String> losses) {
        if (faster.usesGpus() && !run.usesGpus()) {
            return "it ran on the CPU";
        }
        if (!Losses.of(run, List.of(faster)).isEmpty()) {
            return losses.size() == 1 ? "the lost transport" : "the lost transports";
        }
        return ownFindings(run, List.of(faster)).stream()
                .map(finding -> finding.id() + ": " + finding.evidence())
                .findFirst()
                .or(() -> Topic.of(List.of(run, faster)).stream()
                        .filter(topic -> topic.differs(List.of(run, faster)))
                        .map(topic -> topic.label() + " (" + topic.text(run) + " against " + topic.text(faster) + ")")
                        .findFirst())
                .orElse("none that the reports show; perhaps other load on the nodes");
    }

    /** Its errors and warnings that some of the others do without, one of each kind. */
    private static List<Finding> ownFindings(Run run, List<Run> others) {
        List<Finding> own = new ArrayList<>();
        for (Finding finding : run.report().findings()) {
            if (finding.severity() != Severity.NOTE
                    && !has(own, finding)
                    && others.stream().anyMatch(other -> !has(other.report().findings(), finding))) {
                own.add(finding);
            }
        }
        return own;
    }

    private static boolean has(List<Finding> findings, Finding alike) {
        return findings.stream()
                .anyMatch(finding -> finding.id().equals(alike.id()) && finding.severity() == alike.severity());
    }

    private void table(String label, Function<Run, String> cell) {
        for (int i = 0; i < runs.size(); i++) {
            rows.add(Row.of(i == 0 ? label : "", runs.get(i).name(), cell.apply(runs.get(i))));
        }
    }
}
