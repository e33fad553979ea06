package dev.gatun.solver.diagnosis.faults;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;
import static dev.gatun.solver.diagnosis.evidence.Severity.NOTE;

import dev.gatun.solver.base.text.Invocation;
import dev.gatun.solver.diagnosis.evidence.Accounting;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.FirstError;
import dev.gatun.solver.diagnosis.evidence.Log;
import dev.gatun.solver.diagnosis.evidence.Severity;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.layer.Errno;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Makes findings of the texts in a log that no check has used, and of its first error if nothing else accounts for the failure. */
final class LogFindings {
    private LogFindings() {}

    static Severity severity(Evidence job, Log.Sighting sighting) {
        return job.endedWell() && sighting.symptom().severity() == ERROR
                ? NOTE
                : sighting.symptom().severity();
    }

    private static Fault lastResort() {
        return Faults.INDEX.stream()
                .filter(IndexedFault::isOfProgram)
                .map(IndexedFault::fault)
                .filter(Fault::isLastResort)
                .findFirst()
                .orElseThrow();
    }

    private static boolean hasError(List<Found> all) {
        return all.stream().anyMatch(found -> found.severity() == ERROR);
    }

    /** {@code sightings} have the causes first, each kind by its line. */
    static void addTo(List<Found> all, Evidence job, List<Log.Sighting> sightings) {
        Set<Fault> ruled = all.stream().map(Found::fault).collect(Collectors.toSet());
        Optional<FirstError> first = job.firstError();
        for (Log.Sighting sighting : sightings) {
            Symptom symptom = sighting.symptom();
            Fault fault = Faults.of(symptom);
            boolean sequel = symptom.weight() == Symptom.Weight.SEQUEL;
            boolean afterFirst = first.filter(error -> !error.isEcho() && error.number() < sighting.number())
                    .isPresent();
            // The first error says more than a general text after it.
            if (ruled.contains(fault)
                    || (sequel
                            && (hasError(all)
                                    || (afterFirst && symptom.finding().isEmpty())))) {
                continue;
            }
            // The scheduler speaks last, and for a reason of its own.
            boolean follows = afterFirst && hasError(all) && symptom.severity() == ERROR && !fault.hasOwnReason();
            all.add(new Found(
                    fault,
                    follows ? NOTE : severity(job, sighting),
                    (follows ? "later, and perhaps only because of the first error: " : "") + symptom.cause(),
                    symptom.fix(),
                    List.of(),
                    List.of(),
                    Optional.of(sighting),
                    sequel,
                    Optional.empty()));
        }
        first.filter(error -> !error.isEcho())
                .ifPresent(error ->
                        all.removeIf(found -> found.isSequel() && found.fault().isLastResort()));
        if (!hasError(all)) {
            first.map(LogFindings::unexplained)
                    .or(() -> job.accounting().filter(Accounting::hasFailed).map(LogFindings::silent))
                    .ifPresent(all::add);
        }
    }

    private static Found unexplained(FirstError error) {
        Fix fix = Errno.meaningIn(error.text()).map(Fix.of()::noting).orElseGet(() -> {
            if (error.isEcho()) {
                return Fix.of()
                        .noting("see the other stream, or each rank's own log; or put " + Invocation.COMMAND
                                + " watch -- before the launch line");
            }
            return error.speaker().isBeneathTheProgram()
                    ? Fix.byDoctor("tests the layers beneath the program")
                    : Fix.of().noting("start from that message: no cause of it is known to Gatun");
        });
        Symptom symptom = Symptom.sequel(error.describe(), fix);
        return new Found(
                lastResort(),
                ERROR,
                symptom.cause(),
                fix,
                error.isEcho() ? List.of() : error.rank().stream().toList(),
                error.isEcho() ? List.of() : error.host().stream().toList(),
                Optional.of(new Log.Sighting(symptom, error.text(), error.number(), 1)),
                true,
                Optional.empty());
    }

    private static Found silent(Accounting job) {
        return new Found(
                lastResort(),
                ERROR,
                "no error text was found, but the scheduler says that it " + job.describe(),
                Fix.of()
                        .noting("put set -x in the script to see its last command, or " + Invocation.COMMAND
                                + " watch -- before the launch line"),
                List.of(),
                List.of(),
                Optional.empty(),
                true,
                Optional.empty());
    }
}
