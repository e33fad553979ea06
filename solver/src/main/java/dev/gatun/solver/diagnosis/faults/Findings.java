package dev.gatun.solver.diagnosis.faults;

import dev.gatun.solver.diagnosis.evidence.JobTime;
import dev.gatun.solver.diagnosis.evidence.Log;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.evidence.Severity;
import dev.gatun.solver.diagnosis.evidence.Usage;
import dev.gatun.solver.diagnosis.fix.Cause;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.links.LinkVerdicts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What one fault's check has found. Equal cases pool their ranks. */
public final class Findings {
    private record Case(
            Severity severity, String evidence, Fix fix, List<Integer> ranks, List<String> hosts, Optional<Loss> loss) {
        Case(Severity severity, String evidence, Fix fix) {
            this(severity, evidence, fix, List.of(), List.of(), Optional.empty());
        }
    }

    private record Mistake(Script.Line line, String evidence) {}

    private static final Pattern FIGURE = Pattern.compile("\\b\\d+\\b");

    private final Diagnosis diagnosis;
    private final Map<Case, Map<Integer, RankFacts>> ranksByCase = new LinkedHashMap<>();

    /** By the numbers of their lines. */
    private final Map<Case, SortedMap<Integer, Mistake>> mistakes = new HashMap<>();

    Findings(Diagnosis diagnosis) {
        this.diagnosis = diagnosis;
    }

    /** Of the whole job. */
    public void add(Severity severity, String evidence, Fix fix) {
        add(severity, List.of(), evidence, fix);
    }

    public void add(Severity severity, RankFacts rank, String evidence, Fix fix) {
        add(severity, List.of(rank), evidence, fix);
    }

    /** {@code ranks} are the suspects, never the victims. */
    public void add(Severity severity, List<RankFacts> ranks, String evidence, Fix fix) {
        Map<Integer, RankFacts> pooled =
                ranksByCase.computeIfAbsent(new Case(severity, evidence, fix), _ -> new TreeMap<>());
        ranks.forEach(rank -> pooled.put(rank.rank(), rank));
    }

    /** With every cause after the {@code lead}, and a fix for them all. */
    public void add(Severity severity, RankFacts rank, String lead, List<Cause> causes) {
        add(
                severity,
                rank,
                lead + Cause.all(causes).evidence(),
                Cause.all(causes).fix());
    }

    /** Of a line of the script. Of the lines that get this fix and these words, whatever their figures, the first speaks for all. */
    public void addAt(Severity severity, Script.Line line, String evidence, Fix fix) {
        Case alike = new Case(severity, FIGURE.matcher(evidence).replaceAll(""), fix);
        ranksByCase.putIfAbsent(alike, new TreeMap<>());
        mistakes.computeIfAbsent(alike, _ -> new TreeMap<>()).putIfAbsent(line.number(), new Mistake(line, evidence));
    }

    /** Of these nodes themselves. After such an error, the search guesses at no other fault. */
    public void addOnHosts(Severity severity, List<String> hosts, String evidence, Fix fix) {
        addOnRanks(severity, List.of(), hosts, evidence, fix);
    }

    /** Of ranks that are known by their numbers alone, as from a log. */
    public void addOnRanks(Severity severity, List<Integer> ranks, List<String> hosts, String evidence, Fix fix) {
        ranksByCase.put(new Case(severity, evidence, fix, ranks, hosts, Optional.empty()), new TreeMap<>());
    }

    /** Of the {@code suspects}, or with none of the whole job. */
    public void addLoss(Severity severity, List<Usage> suspects, String evidence, Fix fix, Loss loss) {
        JobTime some = new JobTime(suspects);
        ranksByCase.put(
                new Case(severity, evidence, fix, some.numbers(), some.hosts(), Optional.of(loss)), new TreeMap<>());
    }

    /** Whether another fault is found at all. */
    public boolean has(Class<? extends Fault> other) {
        return !diagnosis.check(other).isEmpty();
    }

    boolean isEmpty() {
        return ranksByCase.isEmpty();
    }

    /** Whether another fault is found on this rank, and may make this one beside the point. */
    public boolean has(Class<? extends Fault> other, RankFacts rank) {
        return has(other)
                && diagnosis.check(other).ranksByCase.values().stream()
                        .anyMatch(ranks -> ranks.containsKey(rank.rank()));
    }

    /** They take long for a large job, so all faults share them. */
    public LinkVerdicts linkVerdicts() {
        return diagnosis.linkVerdicts();
    }

    /** A {@code sighting} of the fault is quoted, and where the job failed it may make them graver. */
    List<Found> of(IndexedFault entry, Optional<Log.Sighting> sighting, Severity least) {
        List<Found> all = new ArrayList<>();
        ranksByCase.forEach((alike, pooled) -> {
            List<RankFacts> seen =
                    pooled.values().stream().filter(RankFacts::wasSeen).toList();
            Optional<SortedMap<Integer, Mistake>> lines = Optional.ofNullable(mistakes.get(alike));
            all.add(new Found(
                    entry.fault(),
                    Collections.min(List.of(alike.severity(), least)),
                    lines.map(Findings::evidence).orElse(alike.evidence()),
                    alike.fix(),
                    Stream.concat(alike.ranks().stream(), seen.stream().map(RankFacts::rank))
                            .toList(),
                    Stream.concat(alike.hosts().stream(), seen.stream().map(RankFacts::host))
                            .distinct()
                            .toList(),
                    sighting,
                    false,
                    alike.loss(),
                    lines.map(own -> own.firstEntry().getValue().line())));
        });
        return all;
    }

    private static String evidence(SortedMap<Integer, Mistake> lines) {
        List<Integer> others = List.copyOf(lines.keySet()).subList(1, lines.size());
        return lines.firstEntry().getValue().evidence()
                + (others.isEmpty() ? "" : " (likewise " + Script.Line.named(others) + ")");
    }
}
