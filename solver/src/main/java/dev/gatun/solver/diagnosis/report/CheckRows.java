package dev.gatun.solver.diagnosis.report;

import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.CheckedNode;
import dev.gatun.solver.diagnosis.evidence.Curve;
import dev.gatun.solver.diagnosis.evidence.Reading;
import dev.gatun.solver.diagnosis.nodes.NodeVerdicts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rows of the check command. */
public final class CheckRows {
    private static final int MOST_NODES = 16;

    private record Placed(String host, Reading reading) {}

    private CheckRows() {}

    /** The wanted readings of all nodes, in the order in which their keys first appear. */
    private static Map<String, List<Placed>> grouped(
            List<CheckedNode> nodes, Predicate<Reading> wanted, Function<Reading, String> key) {
        Map<String, List<Placed>> groups = new LinkedHashMap<>();
        for (CheckedNode node : nodes) {
            for (Reading reading : node.checks()) {
                if (wanted.test(reading)) {
                    groups.computeIfAbsent(key.apply(reading), _ -> new ArrayList<>())
                            .add(new Placed(node.host(), reading));
                }
            }
        }
        return groups;
    }

    /** The range of each figure over the nodes. Counts of faults that are all zero share a row. */
    static List<Row> figures(List<CheckedNode> nodes) {
        List<Row> rows = new ArrayList<>();
        List<String> none = new ArrayList<>();
        grouped(nodes, reading -> reading.value().isPresent(), Reading::name).forEach((name, all) -> {
            Placed worst = Collections.min(
                    all, Comparator.comparingDouble(one -> one.reading().merit()));
            DoubleSummaryStatistics values = all.stream()
                    .mapToDouble(one -> one.reading().value().orElseThrow())
                    .summaryStatistics();
            if (values.getMax() == 0 && worst.reading().standard().most().isPresent()) {
                none.add(name);
                return;
            }
            boolean varies = !Text.figure(values.getMin()).equals(Text.figure(values.getMax()));
            String where = worst.host()
                    + (worst.reading().part().isEmpty()
                            ? ""
                            : ", " + worst.reading().part());
            rows.add(Row.of(
                    rows.isEmpty() ? "figures" : "",
                    name + ": " + (varies ? Text.figure(values.getMin()) + " to " : "")
                            + worst.reading().inUnits(values.getMax())
                            + (varies ? "; worst on " + where : "")));
        });
        if (!none.isEmpty()) {
            rows.add(Row.of("all zero", String.join(", ", none)));
        }
        return rows;
    }

    static List<Row> curves(List<Curve> curves) {
        List<Long> sizes = curves.stream()
                .flatMap(curve -> curve.points().stream())
                .map(Curve.Point::bytes)
                .distinct()
                .sorted()
                .toList();
        List<Row> rows = new ArrayList<>();
        if (!sizes.isEmpty()) {
            rows.add(row("by size", "", sizes.stream().map(CheckRows::size)));
        }
        for (Curve curve : curves) {
            Map<Long, Curve.Point> points =
                    curve.points().stream().collect(Collectors.toMap(Curve.Point::bytes, point -> point));
            Function<Function<Curve.Point, Optional<Double>>, Stream<String>> cells = figure -> sizes.stream()
                    .map(bytes -> Optional.ofNullable(points.get(bytes))
                            .flatMap(figure)
                            .map(Text::figure)
                            .orElse(""));
            rows.add(row(
                    curve.operation(), curve.path() + " us", cells.apply(point -> Optional.of(point.microseconds()))));
            if (curve.points().stream()
                    .anyMatch(point -> point.gigabytesPerSecond().isPresent())) {
                rows.add(row(
                        "",
                        "GB/s",
                        cells.apply(point -> point.gigabytesPerSecond().filter(rate -> rate >= 0.001))));
            }
        }
        return rows;
    }

    /** Each is a power of two. */
    private static String size(long bytes) {
        return bytes >= 1 << 20 ? (bytes >> 20) + " MiB" : bytes >= 1 << 10 ? (bytes >> 10) + " KiB" : bytes + " B";
    }

    private static Row row(String label, String first, Stream<String> cells) {
        return Row.of(label, Stream.concat(Stream.of(first), cells).toArray(String[]::new));
    }

    /** Those that are not sound first. */
    public static List<CheckedNode> worstFirst(List<CheckedNode> nodes) {
        return nodes.stream().sorted(Comparator.comparing(CheckedNode::status)).toList();
    }

    static List<Row> nodes(Report report) {
        List<Row> rows = new ArrayList<>();
        List<CheckedNode> nodes = worstFirst(report.nodes());
        for (CheckedNode node : nodes.stream().limit(MOST_NODES).toList()) {
            String ids = report.findings().stream()
                    .filter(finding -> finding.counts() && finding.hosts().contains(node.host()))
                    .map(finding -> finding.id() + "; ")
                    .distinct()
                    .collect(Collectors.joining());
            long passed = node.checks().stream()
                    .filter(reading -> reading.status() == Reading.Status.PASS)
                    .count();
            rows.add(Row.of(
                    node.host(),
                    node.verdict(),
                    ids + passed + " of " + node.checks().size() + " checks passed"));
        }
        if (nodes.size() > MOST_NODES) {
            rows.add(Row.of(
                    "",
                    "and " + (nodes.size() - MOST_NODES) + " more, the worst of them "
                            + nodes.get(MOST_NODES).verdict()));
        }
        return rows;
    }

    /** One row for each reason. */
    static List<Row> skipped(List<CheckedNode> nodes) {
        List<Row> rows = new ArrayList<>();
        grouped(nodes, reading -> reading.status() == Reading.Status.SKIPPED, Reading::detail)
                .forEach((why, all) -> {
                    List<String> hosts =
                            all.stream().map(Placed::host).distinct().toList();
                    String where = hosts.size() == nodes.size()
                            ? ""
                            : ", on " + (hosts.size() == 1 ? hosts.getFirst() : Text.count(hosts.size(), "node"));
                    rows.add(Row.of(
                            "skipped",
                            all.stream()
                                            .map(one -> one.reading().name())
                                            .distinct()
                                            .collect(Collectors.joining(", ")) + where + ": " + why));
                });
        return rows;
    }

    static List<Row> exclusion(List<CheckedNode> nodes) {
        String hosts = nodes.stream()
                .filter(CheckedNode::excluded)
                .map(CheckedNode::host)
                .collect(Collectors.joining(","));
        return hosts.isEmpty()
                ? List.of()
                : List.of(Row.sentence("--exclude=" + hosts).as(Row.Tone.COMMAND));
    }

    /** One for each reading. */
    public static List<JunitFile.Case> cases(List<CheckedNode> nodes) {
        NodeVerdicts verdicts = new NodeVerdicts(nodes);
        return nodes.stream()
                .flatMap(node -> node.checks().stream()
                        .map(reading -> new JunitFile.Case(
                                node.host() + ": " + reading.title(),
                                node.status() == Reading.Status.PASS
                                        ? Optional.empty()
                                        : verdicts.shortfall(node, reading),
                                reading.status() == Reading.Status.SKIPPED,
                                reading.value().map(reading::inUnits).orElse(reading.detail()))))
                .toList();
    }
}
