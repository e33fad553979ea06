package dev.gatun.solver.diagnosis.faults;

import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.report.Report;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One thing that can be wrong with a job. It may look at nothing but its arguments. A subclass is found by its
 * {@code @AutoService(Fault.class)}, described by its {@link About}, and tested by its {@link Examples}.
 */
public abstract class Fault {
    /** How far a finding puts a failure down to the program itself. A change that only hides its bug is no cure. */
    public enum Blame {
        NONE,
        /** The program gave up, perhaps on something that the user set. */
        LIKELY,
        SURE
    }

    private final String id;
    final String slowedPath;
    final List<Need> needs;

    /**
     * @param id fixed for good
     * @param needs what a run must have for its absence to mean anything
     */
    protected Fault(String id, Need... needs) {
        this(id, "", needs);
    }

    /** For one that slows a path of {@code doctor}'s measurements, whose figures a finding then quotes. */
    protected Fault(String id, String slowedPath, Need... needs) {
        this.id = id;
        this.slowedPath = slowedPath;
        this.needs = List.of(needs);
    }

    public final String id() {
        return id;
    }

    public final About about() {
        return Objects.requireNonNull(getClass().getAnnotation(About.class), id);
    }

    /** It runs on the evidence of every source, so it must conclude nothing from a part that is unknown. */
    public void check(Evidence job, Findings found) {}

    /** Where there is only one source, it is checked only if that is among these, or if one of its symptoms shows. */
    public List<Evidence.Source> judgesAlone() {
        return List.of();
    }

    /** Those that it reads, besides the layers' and the platforms'. Reports then hold their values. */
    public List<String> variables() {
        return List.of();
    }

    /** Whether it is what a failure is put down to if nothing else is known. */
    public boolean isLastResort() {
        return false;
    }

    /** Whether it may follow another error without being caused by it, as when the scheduler ends a job. */
    public boolean hasOwnReason() {
        return false;
    }

    /** Whether the nodes that it names are at fault, and not the job or another user. */
    public boolean blamesNodes() {
        return false;
    }

    public Blame blame(Evidence job) {
        return Blame.NONE;
    }

    /** Whether its error here is so surely why the job fails, and so far beyond a trial's changes, that none is tried. */
    public boolean endsSearch(Evidence job) {
        return false;
    }

    /** False for a fault of MPI's, in a job that has none. */
    public final boolean concerns(Evidence job) {
        return !needs.contains(Need.MPI) || job.mayUseMpi();
    }

    /** The error texts that point to it. */
    public List<Symptom> symptoms() {
        return List.of();
    }

    /**
     * What to try, best first, before the fixes of its {@code own} findings. They are also tried where nothing points to this
     * fault. One that the job's platforms cannot make is passed over.
     */
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        return List.of();
    }

    /** Why the run behind this report could not have shown it, if it could not. */
    public final Optional<String> whyUnchecked(Report report) {
        boolean hasCollectives =
                report.transports().stream().anyMatch(rank -> rank.collectives().isPresent());
        return Stream.concat(
                        hasCollectives || !report.nodes().isEmpty() ? Stream.empty() : Stream.of(Need.MPI),
                        needs.stream())
                .filter(need -> !need.isMetBy(report))
                .findFirst()
                .map(need -> "not checked: it takes " + need.what);
    }
}
