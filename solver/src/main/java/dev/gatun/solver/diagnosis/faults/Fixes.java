package dev.gatun.solver.diagnosis.faults;

import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Request;
import dev.gatun.solver.diagnosis.fix.Change;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.fix.Want;
import dev.gatun.solver.diagnosis.platform.FixText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Makes one change of the fixes of a job's findings. */
public final class Fixes {
    private static final int MOST_ROUNDS = 3;

    private Fixes() {}

    /** Findings of one fault may need different values on different nodes, so only the first of each takes part. */
    static List<Found> combined(Evidence job, List<Found> all) {
        List<Found> firsts = Found.firstOfEach(all);
        List<Fix> fixes = Fix.reconciled(firsts.stream().map(Found::fix).toList());
        for (int round = 0;
                round < MOST_ROUNDS && job.ranks().isEmpty() && job.request().isPresent();
                round++) {
            List<Fix> before = fixes;
            fixes = withSequels(job.request().get(), before);
            if (fixes.equals(before)) {
                break;
            }
        }
        IdentityHashMap<Found, Fix> settled = new IdentityHashMap<>();
        for (int at = 0; at < firsts.size(); at++) {
            settled.put(firsts.get(at), fixes.get(at));
        }
        return all.stream()
                .map(found -> found.with(settled.getOrDefault(found, found.fix())))
                .toList();
    }

    /** A fix can wake a setting that had no effect. The last fix that changes a variable then mends that too. */
    private static List<Fix> withSequels(Request request, List<Fix> fixes) {
        Map<String, String> variables = new HashMap<>(request.variables());
        int last = -1;
        for (int at = 0; at < fixes.size(); at++) {
            for (Change.Variable change : fixes.get(at).variables()) {
                change.value()
                        .ifPresentOrElse(
                                value -> variables.put(change.name(), value), () -> variables.remove(change.name()));
                last = at;
            }
        }
        List<Fix> mended = new ArrayList<>(fixes);
        for (Found found :
                last < 0 ? List.<Found>of() : new Diagnosis(Evidence.NONE.with(request.with(variables))).separately()) {
            if (found.counts()
                    && found.fix().canBeTried()
                    && fixes.stream()
                            .noneMatch(
                                    fix -> fix.changes().containsAll(found.fix().changes()))) {
                mended.set(last, mended.get(last).and(found.fix()));
            }
        }
        return Fix.reconciled(mended);
    }

    /** The changes that cure them all, but for those that somebody must make by hand. */
    public static List<Change> changes(List<Found> combined) {
        String excluded = String.join(",", excluded(combined));
        return Found.firstOfEach(combined).stream()
                .flatMap(found -> found.fix().changes().stream())
                .filter(change -> !(change instanceof Change.Manual))
                .map(change -> excludedBy(change).isPresent() ? Want.WITHOUT_NODE.ask(excluded) : change)
                .distinct()
                .toList();
    }

    /** The hosts that the fixes leave out. */
    static List<String> excluded(List<Found> all) {
        return all.stream()
                .filter(Found::counts)
                .flatMap(found -> found.fix().changes().stream())
                .flatMap(change -> excludedBy(change).stream())
                .flatMap(hosts -> Stream.of(hosts.split(",", -1)))
                .distinct()
                .toList();
    }

    private static Optional<String> excludedBy(Change change) {
        return change instanceof Change.Ask ask && ask.want() == Want.WITHOUT_NODE
                ? Optional.of(ask.value())
                : Optional.empty();
    }

    /** Only where it says more than any one fix does. */
    static Optional<String> ofAll(Evidence job, List<Found> combined) {
        List<Change> changes = changes(combined);
        return combined.stream().anyMatch(found -> found.fix().changes().containsAll(changes)) || changes.isEmpty()
                ? Optional.empty()
                : Optional.of(text(job, Fix.of(changes)));
    }

    /** A variable is changed under the name by which the user set it. */
    static String text(Evidence job, Fix fix) {
        Map<String, String> sources = job.request().map(Request::sources).orElse(Map.of());
        List<String> onLine = fix.variables().stream()
                .map(Change.Variable::name)
                .filter(name -> "".equals(sources.get(name)))
                .distinct()
                .toList();
        List<Change> changes = fix.changes().stream()
                .map(change -> change.variable()
                        .filter(own -> !sources.getOrDefault(own.name(), "").isEmpty())
                        .<Change>map(own -> new Change.Variable(sources.getOrDefault(own.name(), ""), own.value()))
                        .orElse(change))
                .toList();
        return FixText.of(
                new Fix(changes, fix.comment())
                        .and(Fix.of()
                                .noting(
                                        onLine.isEmpty()
                                                ? ""
                                                : "and take " + String.join(" and ", onLine)
                                                        + " off the launch line, which overrides this")),
                job.platforms());
    }
}
