package dev.gatun.solver.diagnosis.faults;

import dev.gatun.solver.diagnosis.evidence.Log;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.evidence.Severity;
import dev.gatun.solver.diagnosis.fix.Fix;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One case of a fault, with its fix still as data.
 *
 * @param sighting the line of the log that shows it
 * @param isSequel whether it only follows from some fault that did not show
 */
public record Found(
        Fault fault,
        Severity severity,
        String evidence,
        Fix fix,
        List<Integer> ranks,
        List<String> hosts,
        Optional<Log.Sighting> sighting,
        boolean isSequel,
        Optional<Loss> loss,
        Optional<Script.Line> line) {

    /** Of no line of a script. */
    Found(
            Fault fault,
            Severity severity,
            String evidence,
            Fix fix,
            List<Integer> ranks,
            List<String> hosts,
            Optional<Log.Sighting> sighting,
            boolean isSequel,
            Optional<Loss> loss) {
        this(fault, severity, evidence, fix, ranks, hosts, sighting, isSequel, loss, Optional.empty());
    }

    /** Gravest first, and then by the time that they cost. */
    static final Comparator<Found> ORDER = (one, other) -> one.severity != other.severity
            ? one.severity.compareTo(other.severity)
            : Double.compare(other.share(), one.share());

    private double share() {
        return loss.map(Loss::share).orElse(0.0);
    }

    /** Of the errors and warnings, the first of each fault. */
    public static List<Found> firstOfEach(List<Found> all) {
        Set<Fault> seen = new HashSet<>();
        return all.stream()
                .filter(found -> found.counts() && seen.add(found.fault))
                .toList();
    }

    public boolean is(Class<? extends Fault> kind) {
        return kind.isInstance(fault);
    }

    public boolean counts() {
        return severity != Severity.NOTE;
    }

    Found with(Fix other) {
        return new Found(fault, severity, evidence, other, ranks, hosts, sighting, isSequel, loss, line);
    }
}
