package dev.gatun.solver.diagnosis.faults;

import static dev.gatun.solver.diagnosis.evidence.Severity.NOTE;

import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Log;
import dev.gatun.solver.diagnosis.evidence.Measurement;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.links.LinkVerdicts;
import dev.gatun.solver.diagnosis.report.Finding;
import dev.gatun.solver.diagnosis.report.MeasurementRows;
import dev.gatun.solver.diagnosis.report.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies the faults' checks to one job's evidence. */
public final class Diagnosis {
    private final Evidence job;
    private final Optional<Evidence.Source> onlySource;
    private final boolean communicates;
    private final Consumer<Runnable> guard;
    private final Map<IndexedFault, Findings> checked = new HashMap<>();
    private final Set<IndexedFault> sighted = new HashSet<>();
    private final Map<Integer, List<Measurement.Link>> measuredByEnd = new HashMap<>();
    private @Nullable LinkVerdicts linkVerdicts;

    /** Each check is run through {@code guard}: one that fails need not silence the others. */
    public Diagnosis(Evidence job, Consumer<Runnable> guard) {
        this.job = job;
        onlySource = job.onlySource();
        communicates = job.communicates();
        this.guard = guard;
        job.log().ifPresent(log -> log.sightings().forEach(one -> sighted.add(Faults.entry(one.symptom()))));
        for (Measurement rank : job.measurements()) {
            rank.links()
                    .forEach(link -> Stream.of(rank.rank(), link.peer())
                            .forEach(end -> measuredByEnd
                                    .computeIfAbsent(end, _ -> new ArrayList<>())
                                    .add(link)));
        }
    }

    public Diagnosis(Evidence job) {
        this(job, Runnable::run);
    }

    Findings check(Class<? extends Fault> kind) {
        return check(Faults.entry(kind));
    }

    private Findings check(IndexedFault entry) {
        Findings known = checked.get(entry);
        if (known != null) {
            return known;
        }
        Findings found = new Findings(this);
        checked.put(entry, found);
        if (mayFind(entry) && entry.fault().concerns(job)) {
            guard.accept(() -> entry.fault().check(job, found));
        }
        return found;
    }

    /** Checks that could find nothing would cost every start the loading of their code. */
    private boolean mayFind(IndexedFault entry) {
        if (onlySource.isPresent() && !entry.judgesAlone.contains(onlySource.get()) && !sighted.contains(entry)) {
            return false;
        }
        for (Need need : entry.needs) {
            if (isLacking(need)) {
                return false;
            }
        }
        return true;
    }

    private boolean isLacking(Need need) {
        return switch (need) {
            case PEERS, NODES, NEIGHBOURS -> !communicates;
            case AGENT -> job.isOfRanksAlone();
            // Some of a script's faults show in a job's ranks too, and one of usage in a script.
            case SCRIPT ->
                job.isOfRanksAlone() || (job.script().isEmpty() && job.ranks().isEmpty());
            case USAGE -> !job.hasUsage() && job.script().isEmpty();
            case CHECK -> job.checked().isEmpty();
            case USAGE_OR_CHECK -> !job.hasUsage() && job.checked().isEmpty();
            case LINKS -> job.measurements().isEmpty();
            default -> false;
        };
    }

    LinkVerdicts linkVerdicts() {
        if (linkVerdicts == null) {
            linkVerdicts = new LinkVerdicts(job);
        }
        return linkVerdicts;
    }

    /** By one fault's check alone. */
    public List<Found> found(Class<? extends Fault> kind) {
        return check(kind).of(Faults.entry(kind), Optional.empty(), NOTE);
    }

    /** Gravest first, with fixes that can be made in any order. */
    public List<Found> found() {
        return Fixes.combined(job, separately());
    }

    List<Found> separately() {
        List<Log.Sighting> sightings = job.log()
                .map(log -> log.sightings().stream().filter(job::heeds).toList())
                .orElse(List.of());
        Map<IndexedFault, Log.Sighting> firsts = new HashMap<>();
        sightings.forEach(one -> firsts.putIfAbsent(Faults.entry(one.symptom()), one));
        List<Found> all = new ArrayList<>();
        for (IndexedFault entry : Faults.INDEX) {
            if (!mayFind(entry) || check(entry).isEmpty()) {
                continue;
            }
            Optional<Log.Sighting> first = Optional.ofNullable(firsts.get(entry));
            all.addAll(check(entry)
                    .of(
                            entry,
                            first,
                            first.filter(one -> job.fails() && one.symptom().weight() == Symptom.Weight.CAUSE)
                                    .map(one -> LogFindings.severity(job, one))
                                    .orElse(NOTE)));
        }
        if (!job.isOfRanksAlone()) {
            LogFindings.addTo(all, job, sightings);
        }
        all.sort(Found.ORDER);
        return all;
    }

    /** As a report has it. */
    public Finding finding(Found found) {
        List<Measurement.Link> links = found.ranks().stream()
                .flatMap(rank -> measuredByEnd.getOrDefault(rank, List.of()).stream())
                .filter(link -> link.path().equals(found.fault().slowedPath))
                .toList();
        return new Finding(
                found.fault().id(),
                found.severity(),
                found.ranks(),
                found.evidence(),
                Fixes.text(job, found.fix()),
                links.isEmpty()
                        ? found.loss().map(Loss::cost)
                        : Optional.of("these ranks' " + found.fault().slowedPath + " exchange measured "
                                + MeasurementRows.speed(links)),
                false,
                Optional.empty(),
                Optional.empty(),
                found.hosts(),
                found.sighting().map(Log.Sighting::line));
    }

    public Verdict verdict(Set<String> ignored) {
        return verdict(ignored, (_, finding) -> finding);
    }

    /** {@code completed} may add what only the source knows. */
    public Verdict verdict(Set<String> ignored, BiFunction<Found, Finding, Finding> completed) {
        List<Found> all = separately();
        if (all.isEmpty()) {
            return new Verdict(List.of(), Optional.empty(), Gaps.of(job), Lead.of(job, all));
        }
        Predicate<Found> isIgnored = found -> ignored.contains(found.fault().id());
        // What is ignored must not shape the others' fixes.
        List<Found> heeded = Fixes.combined(
                job, all.stream().filter(found -> !isIgnored.test(found)).toList());
        return new Verdict(
                Stream.concat(heeded.stream(), all.stream().filter(isIgnored))
                        .sorted(Found.ORDER)
                        .map(found -> completed.apply(found, finding(found).ignoredIf(ignored)))
                        .toList(),
                Fixes.ofAll(job, heeded),
                Gaps.of(job),
                Lead.of(job, heeded));
    }
}
