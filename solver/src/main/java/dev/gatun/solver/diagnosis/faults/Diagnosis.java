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
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies every fault's check to one job's evidence. */
public final class Diagnosis {
    private static final List<String> GROUPS =
            List.of("script", "check", "node", "launch", "gpu", "network", "program", "usage");

    /** In the order in which equally grave ones are shown, and remedies that nothing points to are tried. */
    public static final List<Fault> FAULTS = ServiceLoader.load(Fault.class).stream()
            .map(ServiceLoader.Provider::get)
            .sorted(Comparator.comparingInt((Fault fault) -> GROUPS.indexOf(fault.getClass()
                            .getPackageName()
                            .substring(Fault.class.getPackageName().length() + 1)))
                    .thenComparing(Fault::id))
            .toList();

    private static final Set<String> VARIABLES =
            FAULTS.stream().flatMap(fault -> fault.variables().stream()).collect(Collectors.toSet());

    private final Evidence job;
    private final Consumer<Runnable> guard;
    private final Map<Fault, Findings> checked = new HashMap<>();
    private final Map<Integer, List<Measurement.Link>> measuredByEnd = new HashMap<>();
    private @Nullable LinkVerdicts linkVerdicts;

    /** Each check is run through {@code guard}: one that fails need not silence the others. */
    public Diagnosis(Evidence job, Consumer<Runnable> guard) {
        this.job = job;
        this.guard = guard;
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

    public static Fault fault(Class<? extends Fault> kind) {
        return FAULTS.stream().filter(kind::isInstance).findFirst().orElseThrow();
    }

    public static Fault faultOf(Symptom symptom) {
        return FAULTS.stream()
                .filter(fault -> symptom.finding()
                        .map(fault.id()::equals)
                        .orElseGet(() -> fault.symptoms().contains(symptom)))
                .findFirst()
                .orElseThrow();
    }

    /** Whether some fault names it among its {@linkplain Fault#variables variables}. */
    public static boolean reads(String variable) {
        return VARIABLES.contains(variable);
    }

    public static List<String> ids() {
        return FAULTS.stream().map(Fault::id).toList();
    }

    Findings check(Fault fault) {
        Findings known = checked.get(fault);
        if (known != null) {
            return known;
        }
        Findings found = new Findings(this);
        checked.put(fault, found);
        if (fault.concerns(job) && fault.needs.stream().noneMatch(this::isLacking)) {
            guard.accept(() -> fault.check(job, found));
        }
        return found;
    }

    /** Checks that could find nothing would cost a workload's start the loading of their code. */
    private boolean isLacking(Need need) {
        return switch (need) {
            case PEERS, NODES, NEIGHBOURS -> !job.communicates();
            case SCRIPT, AGENT, USAGE, CHECK, USAGE_OR_CHECK -> job.isOfRanksAlone();
            case LINKS -> job.isOfRanksAlone() && job.measurements().isEmpty();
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
        return check(fault(kind)).of(fault(kind), Optional.empty(), NOTE);
    }

    /** Gravest first, with fixes that can be made in any order. */
    public List<Found> found() {
        return Fixes.combined(job, separately());
    }

    List<Found> separately() {
        List<Log.Sighting> sightings = job.log().stream()
                .flatMap(log -> log.sightings().stream())
                .filter(job::heeds)
                .toList();
        Map<Fault, List<Log.Sighting>> byFault =
                sightings.stream().collect(Collectors.groupingBy(one -> faultOf(one.symptom())));
        List<Found> all = new ArrayList<>();
        for (Fault fault : FAULTS) {
            Optional<Log.Sighting> first =
                    byFault.getOrDefault(fault, List.of()).stream().findFirst();
            all.addAll(check(fault)
                    .of(
                            fault,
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
        Predicate<Found> isIgnored = found -> ignored.contains(found.fault().id());
        // What is ignored must not shape the others' fixes.
        List<Found> heeded =
                Fixes.combined(job, all.stream().filter(isIgnored.negate()).toList());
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
