package dev.gatun.solver.diagnosis.report;

import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.JobTime;
import dev.gatun.solver.diagnosis.evidence.Profile;
import dev.gatun.solver.diagnosis.evidence.Severity;
import dev.gatun.solver.diagnosis.evidence.Usage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Where the ranks' time went, in a few rows however large the job. */
final class UsageRows {
    private static final int MOST_SPOTS = 5;
    private static final int MOST_GPUS = 4;

    private UsageRows() {}

    static List<Row> of(Report report) {
        if (report.usage().isEmpty()) {
            return List.of();
        }
        JobTime all = new JobTime(report.usage());
        // After an early failure the shares show only the other ranks' wait.
        boolean failed = report.findings().stream().anyMatch(finding -> finding.severity() == Severity.ERROR);
        if (all.seconds() < (failed ? JobTime.LEAST_SECONDS : 1)) {
            return List.of();
        }
        JobTime time = JobTime.of(report.usage());
        Profile profile = report.profile().orElse(Profile.NONE);
        List<Row> rows = new ArrayList<>(List.of(
                Row.of("time", Text.duration(all.seconds()) + (time.ranks().isEmpty() ? "" : ": " + shares(time)))));
        time.spots(_ -> true).stream()
                .filter(spot -> spot.share() >= 0.02)
                .limit(MOST_SPOTS)
                .forEach(spot -> rows.add(Row.detail(Text.percent(spot.share()), spot.place())));
        rows.add(Row.of(
                "cores",
                "a rank had " + MeasurementRows.range(all.ranks(), Usage::threads) + " busy "
                        + (all.mean(Usage::threads) > 1 ? "threads" : "thread") + ", used "
                        + MeasurementRows.range(
                                all.ranks(),
                                rank -> 10 * Math.round(10 * rank.cpuSeconds() / Math.max(0.1, rank.seconds())))
                        + "% of one core, and waited for a core " + Text.percent(all.mean(Usage::coreWait))
                        + " of the time"));
        Usage largest = Collections.max(all.ranks(), Comparator.comparingLong(Usage::peakResidentBytes));
        rows.add(Row.of(
                "memory",
                "at most " + Text.bytes((double) largest.peakResidentBytes()) + " (rank " + largest.rank() + ")"
                        + profile.memory()
                                .map(memory -> "; " + memory.what() + " kept " + Text.bytes(memory.room()) + " of "
                                        + Text.bytes(memory.limit()) + " free")
                                .orElse("")));
        rows.add(Row.of(
                "i/o",
                moved(all, Usage.Io::readBytes, "read", Usage.Io::reads) + ", "
                        + moved(all, Usage.Io::writtenBytes, "written", Usage.Io::writes)
                        + ", pipes and sockets included"));
        List<Profile.Gpu> gpus = profile.gpus().stream()
                .filter(gpu -> !gpu.ranks().isEmpty())
                .sorted(Comparator.comparingDouble(Profile.Gpu::use))
                .toList();
        for (int at = 0; at < Math.min(gpus.size(), MOST_GPUS); at++) {
            rows.add(Row.of(
                    at == 0 ? "gpu" : "",
                    gpu(gpus.get(at))
                            + (at == MOST_GPUS - 1 && gpus.size() > MOST_GPUS
                                    ? " (and " + (gpus.size() - MOST_GPUS) + " busier: see --report)"
                                    : "")));
        }
        return rows;
    }

    /** Largest first, each with its range if the ranks differ. */
    private static String shares(JobTime time) {
        return Stream.of(Usage.Kind.values())
                .filter(kind -> time.share(kind) >= 0.005)
                .sorted(Comparator.comparingDouble(kind -> -time.share(kind)))
                .map(kind -> {
                    var spread = time.ranks().stream()
                            .mapToDouble(rank -> rank.share(kind))
                            .summaryStatistics();
                    return kind.words + " " + Text.percent(time.share(kind))
                            + (spread.getMax() - spread.getMin() < 0.1
                                    ? ""
                                    : " (" + Math.round(100 * spread.getMin()) + " to " + Text.percent(spread.getMax())
                                            + ")");
                })
                .collect(Collectors.joining(", "));
    }

    private static String moved(
            JobTime all, ToLongFunction<Usage.Io> bytes, String verb, ToLongFunction<Usage.Io> calls) {
        return Text.bytes((double)
                        all.ranks().stream().map(Usage::io).mapToLong(bytes).sum()) + " " + verb + " in "
                + Text.count(
                        all.ranks().stream().map(Usage::io).mapToLong(calls).sum(), "call");
    }

    private static String gpu(Profile.Gpu gpu) {
        return Folded.ranks(gpu.ranks()) + ": " + gpu.name() + ", busy " + Text.percent(gpu.use()) + ", at most "
                + Text.bytes((double) gpu.peakMemoryBytes()) + " of " + Text.bytes((double) gpu.memoryBytes())
                + gpu.watts()
                        .map(watts -> ", " + Math.round(watts)
                                + gpu.limitWatts()
                                        .map(limit -> " of " + Math.round(limit))
                                        .orElse("") + " W")
                        .orElse("")
                + gpu.clock().map(clock -> ", clock at " + Text.percent(clock)).orElse("");
    }
}
