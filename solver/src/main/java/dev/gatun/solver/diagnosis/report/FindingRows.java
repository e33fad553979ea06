package dev.gatun.solver.diagnosis.report;

import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Severity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Findings, for a reader. */
public final class FindingRows {
    private static final int MAX_OF_A_KIND = 3;

    private FindingRows() {}

    /**
     * All that are not ignored. Those whose evidence is among {@code alreadyShown} get one row.
     *
     * @param all whether to show however many there are of a kind
     */
    public static List<Row> of(Verdict verdict, List<Finding> alreadyShown, boolean all) {
        List<Row> rows = new ArrayList<>();
        Map<String, Integer> shown = new HashMap<>();
        for (Finding finding : verdict.findings()) {
            int count = finding.ignored() ? 0 : shown.merge(finding.id(), 1, Integer::sum);
            if (count > 0 && (all || count <= MAX_OF_A_KIND)) {
                boolean repeated =
                        alreadyShown.stream().anyMatch(early -> early.evidence().equals(finding.evidence()));
                rows.addAll(repeated ? List.of(headline(finding, ": as above")) : of(finding));
            } else if (count == MAX_OF_A_KIND + 1) {
                rows.add(Row.of("", "(more " + finding.id() + ": see --report)"));
            }
        }
        verdict.combinedFix().ifPresent(fix -> rows.add(Row.of("all fixes", fix).as(Row.Tone.COMMAND)));
        return rows;
    }

    public static List<Row> of(Finding finding) {
        List<Row> rows = new ArrayList<>(List.of(headline(finding, ""), Row.detail("evidence", finding.evidence())));
        finding.quote().ifPresent(line -> rows.add(Row.detail("line", line)));
        finding.cost().ifPresent(cost -> rows.add(Row.detail("cost", cost)));
        rows.add(fix(finding));
        if (finding.counts()) {
            String yes =
                    "yes: it was run, and cured this" + (finding.wasVerifiedOnProgram() ? " in your own program" : "");
            finding.verified().ifPresent(cured -> rows.add(Row.detail("verified", cured ? yes : "no")));
        }
        return rows;
    }

    public static Row fix(Finding finding) {
        return Row.detail("fix", finding.fix()).as(Row.Tone.COMMAND);
    }

    public static Row headline(Finding finding, String more) {
        List<String> hosts = finding.hosts();
        String named = hosts.size() > MAX_OF_A_KIND
                ? hosts.getFirst() + " and " + (hosts.size() - 1) + " more"
                : String.join(", ", hosts);
        String where = !finding.ranks().isEmpty()
                ? ", " + Folded.ranks(finding.ranks())
                : hosts.isEmpty() ? "" : ", on " + named;
        return Row.of(Text.name(finding.severity()), finding.id() + where + more)
                .as(
                        switch (finding.severity()) {
                            case ERROR -> Row.Tone.ERROR;
                            case WARNING -> Row.Tone.WARNING;
                            case NOTE -> Row.Tone.NOTE;
                        });
    }

    /** As in "1 error, 0 warnings, 2 notes". */
    public static Row tally(List<Finding> findings) {
        String counts = Stream.of(Severity.values())
                .map(severity -> Text.count(
                        findings.stream()
                                .filter(finding -> finding.severity() == severity && !finding.ignored())
                                .count(),
                        Text.name(severity)))
                .collect(Collectors.joining(", "));
        long ignored = findings.stream().filter(Finding::ignored).count();
        return Row.of("findings", counts + (ignored > 0 ? ", " + ignored + " ignored" : ""));
    }
}
