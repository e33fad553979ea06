package dev.gatun.solver.launch.log;

import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.KnownIssue;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Faults;
import dev.gatun.solver.diagnosis.platform.FixText;
import dev.gatun.solver.diagnosis.report.PlainText;
import dev.gatun.solver.diagnosis.report.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What explain --finding prints: a finding's entry, or a known issue. */
final class FindingPage {
    private static final int MOST_SUGGESTED = 8;

    private FindingPage() {}

    static PlainText of(String id, List<IndexedIssue> issues) {
        return Faults.named(id).map(FindingPage::of).orElseGet(() -> ofIssue(id, issues));
    }

    private static PlainText of(Fault fault) {
        About about = fault.about();
        List<Row> rows = new ArrayList<>(List.of(
                Row.of("finding", fault.id()).as(Row.Tone.NOTE),
                Row.of("what", about.text().strip().replace('\n', ' ').replaceAll("\\[([^]]*)]\\([^)]*\\)", "$1"))));
        fault.symptoms().stream()
                .filter(symptom -> symptom.weight() != Symptom.Weight.HINT)
                .forEach(symptom -> rows.addAll(texts(symptom.texts())));
        rows.add(Row.of("tests", "this rule has been tested on " + about.tested()));
        return new PlainText(rows);
    }

    private static List<Row> texts(List<String> texts) {
        return texts.stream()
                .filter(text -> !text.startsWith("!"))
                .map(text -> Row.of("text", text))
                .toList();
    }

    private static PlainText ofIssue(String id, List<IndexedIssue> issues) {
        return issues.stream()
                .filter(issue -> issue.id().equals(id))
                .findFirst()
                .map(issue -> of(issue.whole()))
                .orElseThrow(() -> {
                    List<String> near = Stream.concat(
                                    Faults.ids().stream(), issues.stream().map(IndexedIssue::id))
                            .filter(other -> other.contains(id))
                            .limit(MOST_SUGGESTED)
                            .toList();
                    return Failure.badInput("there is no finding or known issue " + Text.quoted(id)
                            + (near.isEmpty() ? "" : "; there are " + String.join(", ", near)));
                });
    }

    private static PlainText of(KnownIssue issue) {
        Symptom symptom = issue.symptom(List.of());
        List<Row> rows = new ArrayList<>(List.of(Row.of("known issue", issue.id() + ", of " + issue.layer())));
        rows.addAll(texts(issue.texts()));
        issue.with().forEach(text -> rows.add(Row.of("beside", text)));
        rows.add(Row.of("cause", symptom.cause()));
        rows.add(Row.of(
                "change",
                (FixText.of(symptom.fix().changes()) + "  # " + issue.advice().replaceAll("\\{\\d}", "...")).strip()));
        rows.add(Row.of("versions", issue.versions()));
        rows.add(Row.of("source", issue.source()));
        return new PlainText(rows);
    }
}
