package dev.gatun.solver.diagnosis.report;

import dev.gatun.solver.base.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A part of a report as people read it.
 *
 * @param isDrawn whether the page shows the same in a way of its own, and so leaves these rows out
 */
public record Section(String title, List<Row> rows, boolean isDrawn) {
    public Section(String title, List<Row> rows) {
        this(title, rows, false);
    }

    private static Section drawn(String title, List<Row> rows) {
        return new Section(title, rows, true);
    }

    /** Of a diagnosis. None is empty. */
    public static List<Section> of(Report report) {
        return Stream.of(
                        drawn(
                                "Summary",
                                report.summary().map(Row::sentence).stream().toList()),
                        new Section(
                                "Launch", report.launch().map(Section::launch).orElse(List.of())),
                        new Section("What it ran on", SelfReport.of(report)),
                        new Section("Measurements", MeasurementRows.of(report)),
                        new Section(
                                "Pairs", report.measurements().isEmpty() ? List.of() : PairRows.of(report.evidence())),
                        new Section("By message size", CheckRows.curves(report.curves())),
                        new Section("Figures", CheckRows.figures(report.nodes())),
                        drawn("Usage", UsageRows.of(report)),
                        drawn("Stacks", StackRows.of(report.stacks())),
                        drawn(
                                "Findings",
                                FindingRows.of(
                                        report.verdict(),
                                        List.of(),
                                        report.facts().isEmpty())),
                        drawn("Nodes", CheckRows.nodes(report)),
                        new Section("Skipped", CheckRows.skipped(report.nodes())),
                        new Section(
                                "Not examined",
                                report.notExamined().stream()
                                        .map(part -> Row.of("not examined", part))
                                        .toList()),
                        drawn(
                                "Total",
                                report.testedNothing() && report.findings().isEmpty()
                                        ? List.of()
                                        : List.of(FindingRows.tally(report.findings()))),
                        new Section("To leave out", CheckRows.exclusion(report.nodes())))
                .filter(section -> !section.rows().isEmpty())
                .toList();
    }

    private static List<Row> launch(Report.Launched launch) {
        List<Row> rows = new ArrayList<>(List.of(Row.of(
                "program",
                launch.program()
                        + launch.mpi().map(path -> ", which links " + path).orElse(""))));
        launch.remark().ifPresent(remark -> rows.add(Row.of("", remark)));
        launch.interfaces().stream()
                .collect(Collectors.groupingBy(
                        reach -> reach.name() + ": " + Text.name(reach.result()).replace('-', ' '),
                        TreeMap::new,
                        Collectors.counting()))
                .forEach(
                        (result, count) -> rows.add(Row.of("interface", result + ", to " + Text.count(count, "node"))));
        return rows;
    }
}
