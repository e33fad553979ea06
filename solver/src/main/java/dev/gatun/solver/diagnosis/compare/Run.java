package dev.gatun.solver.diagnosis.compare;

import dev.gatun.solver.base.text.Values;
import dev.gatun.solver.diagnosis.evidence.Measurement;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.Transports;
import dev.gatun.solver.diagnosis.report.Report;
import dev.gatun.ucx.Locality;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** A saved report, and what to call it. */
public final class Run {
    record Lanes(Transports.Source source, List<String> names) {}
    /** Keys of {@code problem} that say only when to stop or to write. The steps that were taken are in the result. */
    private static final Set<String> SCHEDULE = Set.of("steps", "seconds", "tolerance", "print_interval");

    private final String name;
    private final Report report;
    private final Map<Locality, Map<Lanes, List<Integer>>> ranksByLanes = new EnumMap<>(Locality.class);

    public Run(String name, Report report) {
        this.name = name;
        this.report = report;
    }

    public String name() {
        return name;
    }

    public Report report() {
        return report;
    }

    /** The ranks that have each kind of link to peers in one place. Thousands of ranks have only a few kinds. */
    Map<Lanes, List<Integer>> ranksByLanes(Locality locality) {
        return ranksByLanes.computeIfAbsent(locality, _ -> {
            Map<Lanes, List<Integer>> ranks = new LinkedHashMap<>();
            for (Transports rank : report.transports()) {
                for (Transports.Link link : rank.links()) {
                    if (link.locality() == locality) {
                        ranks.computeIfAbsent(new Lanes(rank.source(), link.lanes()), _ -> new ArrayList<>())
                                .add(rank.rank());
                    }
                }
            }
            return ranks;
        });
    }

    /** What its ranks say of something, each answer once. */
    List<String> answers(Function<RankFacts, Optional<?>> question) {
        return report.facts().stream()
                .flatMap(rank -> question.apply(rank).stream())
                .map(Object::toString)
                .distinct()
                .toList();
    }

    /** More is better, and only speeds of one unit compare. */
    Optional<Report.Merit> speed() {
        return report.merit()
                .filter(merit -> merit.value() > 0)
                .or(() -> report.measurements().stream()
                        .flatMap(rank -> rank.links().stream())
                        .filter(link -> link.path().equals("host"))
                        .map(Measurement.Link::gigabytesPerSecond)
                        .min(Double::compare)
                        .map(least -> new Report.Merit(least, "GB/s on the slowest host link")));
    }

    boolean usesGpus() {
        return report.facts().stream().allMatch(rank -> rank.cuda().chosen().isPresent());
    }

    /** The problem, whenever it stops. */
    Optional<String> problem() {
        return report.problem().map(problem -> report.workload().orElse("") + ": " + problem.without(SCHEDULE));
    }

    /** When it was asked to stop and to write. */
    Optional<Values> schedule() {
        return report.problem().map(problem -> problem.only(SCHEDULE));
    }

    Optional<String> result(String key) {
        return report.result().flatMap(result -> result.text(key));
    }

    /** What was computed, if anything: two runs with the same must give the same field. */
    Optional<String> work() {
        return problem()
                .flatMap(problem -> result("steps")
                        .map(steps -> problem + ", to step " + steps
                                + result("start").map(start -> ", by " + start).orElse("")
                                + result("levels")
                                        .map(levels -> ", on " + levels + " levels")
                                        .orElse("")
                                + result("sums")
                                        .map(sums -> ", with " + sums + " sums")
                                        .orElse("")));
    }

    /** What was asked of the machine: two runs with the same have speeds that compare, on any device and ranks. */
    String task() {
        Optional<String> seconds = report.problem().flatMap(problem -> problem.text("seconds"));
        if (seconds.isPresent()) {
            return problem().orElseThrow() + ", for " + seconds.get() + " s";
        }
        String result = report.merit().map(merit -> ", in " + merit.unit()).orElse(" with no result");
        return work().or(() -> report.workload().map(workload -> workload + result))
                .orElse("a diagnosis");
    }
}
