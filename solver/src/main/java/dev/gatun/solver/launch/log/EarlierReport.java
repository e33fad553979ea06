package dev.gatun.solver.launch.log;

import dev.gatun.solver.diagnosis.evidence.Severity;
import dev.gatun.solver.diagnosis.faults.Faults;
import dev.gatun.solver.diagnosis.faults.program.JobFailed;
import dev.gatun.solver.diagnosis.report.Finding;
import dev.gatun.solver.diagnosis.report.Verdict;
import dev.gatun.solver.rank.probe.Secrets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The findings that Gatun itself printed into a log, as under watch. It saw the job then, so they say more than the log's errors do. */
final class EarlierReport {
    private record Printed(Finding finding, String headline, long number) {}

    private static final Pattern HEADLINE = Pattern.compile("(error|warning|note) {6,9}([a-z-]+)([,:] .*)?");
    private static final String EVIDENCE = "  evidence   ";
    private static final String FIX = "  fix        ";

    /** Between a headline and its fix there may be the evidence, a line and a cost. */
    private static final int MOST_ROWS = 4;

    private static final int MAX_ROW = 2000;

    /** The last of each, since a stall that was an error when it was seen is a note if the job went on. */
    private final Map<String, Printed> byId = new LinkedHashMap<>();

    private Optional<Printed> open = Optional.empty();

    void read(String line, long number) {
        if (line.length() > MAX_ROW) {
            return;
        }
        if (line.startsWith("error ") || line.startsWith("warning ") || line.startsWith("note ")) {
            Matcher head = HEADLINE.matcher(line);
            open = head.matches() && Faults.ids().contains(head.group(2))
                    ? Optional.of(new Printed(
                            Finding.of(
                                    head.group(2),
                                    Severity.valueOf(head.group(1).toUpperCase(Locale.ROOT)),
                                    "",
                                    ""),
                            line.replaceAll(" +", " "),
                            number))
                    : Optional.empty();
        } else if (open.isPresent() && number - open.get().number() <= MOST_ROWS) {
            readRow(open.get(), line);
        }
    }

    private void readRow(Printed own, String line) {
        Finding so = own.finding();
        if (line.startsWith(EVIDENCE)) {
            String evidence = "as Gatun reported during the job: " + text(line);
            open = Optional.of(
                    new Printed(Finding.of(so.id(), so.severity(), evidence, ""), own.headline(), own.number()));
        } else if (line.startsWith(FIX) && !so.evidence().isEmpty()) {
            Finding whole = Finding.of(so.id(), so.severity(), so.evidence(), text(line));
            byId.put(so.id(), new Printed(whole, own.headline(), own.number()));
        }
    }

    private static String text(String row) {
        return Secrets.masked(row.substring(EVIDENCE.length()));
    }

    /** These take the place of what the log alone gives under the same ids, and an error of its last resort. */
    Verdict addedTo(Verdict ofLog, Set<String> ignored, LongFunction<String> place) {
        List<Finding> own = byId.values().stream()
                .filter(one -> one.finding().severity() != Severity.NOTE)
                .map(one -> one.finding()
                        .ignoredIf(ignored)
                        .quoting(Optional.of(place.apply(one.number()) + ": " + Secrets.masked(one.headline()))))
                .toList();
        if (own.isEmpty()) {
            return ofLog;
        }
        boolean hasError = own.stream().anyMatch(finding -> finding.severity() == Severity.ERROR);
        String lastResort = Faults.of(JobFailed.class).id();
        Stream<Finding> rest = ofLog.findings().stream()
                .filter(finding -> own.stream().noneMatch(one -> one.id().equals(finding.id())))
                .filter(finding -> !hasError || !finding.id().equals(lastResort));
        return new Verdict(
                Stream.concat(own.stream(), rest).toList(), Optional.empty(), ofLog.notExamined(), ofLog.summary());
    }
}
