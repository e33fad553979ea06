package dev.gatun.solver.launch.search;

import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Faults;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.faults.launch.LaunchRefused;
import dev.gatun.solver.diagnosis.faults.launch.StackMismatch;
import dev.gatun.solver.diagnosis.faults.network.InterfaceUnusable;
import dev.gatun.solver.diagnosis.faults.network.NcclPathBroken;
import dev.gatun.solver.diagnosis.faults.network.TcpFallback;
import dev.gatun.solver.diagnosis.faults.network.TcpWithinNode;
import dev.gatun.solver.diagnosis.faults.node.CpuStarved;
import dev.gatun.solver.diagnosis.faults.node.LimitTooLow;
import dev.gatun.solver.diagnosis.faults.node.SingleCopyDenied;
import dev.gatun.solver.diagnosis.faults.program.HarmfulSetting;
import dev.gatun.solver.diagnosis.faults.program.LayerBroken;
import dev.gatun.solver.diagnosis.faults.program.ProgramUnloadable;
import dev.gatun.solver.diagnosis.faults.program.StackOverflow;
import dev.gatun.solver.diagnosis.faults.script.SettingLost;
import dev.gatun.solver.diagnosis.fix.Change;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Looks for one cure: the likely remedies, then the user's own settings by halves, then every other remedy. */
final class CureSearch {
    /** A remedy that was run, cut down to the changes that it needs. */
    record Cure(Fault fault, Remedy remedy, Plan plan, Outcome outcome) {}

    /** Some trials, which may end the search. */
    private interface Step extends Supplier<Optional<Cure>> {}

    static final Fault HARMFUL = Faults.of(HarmfulSetting.class);

    private static final Fault LOST = Faults.of(SettingLost.class);
    private static final Set<Fault> SLOW_PATHS = Set.of(Faults.of(TcpFallback.class), Faults.of(TcpWithinNode.class));
    private static final List<Fault> COLLECTIVES =
            List.of(Faults.of(InterfaceUnusable.class), Faults.of(NcclPathBroken.class));
    private static final int MOST_SINGLY = 8;

    /** Less could be the noise of a busy node. */
    private static final double MUCH_FASTER = 4;

    private final Trials trials;
    private final Examined job;
    private final List<Found> found;
    private final Suspects suspects;
    private final Predicate<Outcome> cures;
    private final Set<List<Change>> tried = new HashSet<>();
    private final Set<String> ruledOut = new LinkedHashSet<>();

    /** A cure that takes a slow path, or only avoids the fault: the search goes on for a better one. */
    private Optional<Cure> workaround = Optional.empty();

    private Optional<Cure> partial = Optional.empty();

    /** A trial cures the job if it runs and is {@code better}. */
    CureSearch(Trials trials, Examined job, Predicate<Outcome> better) {
        this.trials = trials;
        this.job = job;
        found = job.found();
        cures = outcome -> outcome.runs() && job.isSameJob(outcome) && better.test(outcome);
        suspects = new Suspects(job.evidence(), job.plan(), trials.runProgram());
    }

    static boolean hasSlowPath(Set<Fault> faults) {
        return !Collections.disjoint(SLOW_PATHS, faults);
    }

    /** For a finding on a job that runs. The cure must bring no new one. */
    static Optional<Cure> forFault(Trials trials, Examined job, Fault fault) {
        Set<Fault> others = new HashSet<>(job.faultsOf(job.outcome()));
        others.remove(fault);
        CureSearch search = new CureSearch(trials, job, outcome -> others.containsAll(job.faultsOf(outcome)));
        boolean byWrapper = SLOW_PATHS.contains(fault) || fault instanceof CpuStarved;
        return first(
                search.remedies(List.of(fault), false),
                search.byHalves(fault, search.suspects.tuning()),
                search.each(fault, search.suspects.options(false)),
                search.remedies(List.of(fault), true),
                search.each(fault, byWrapper ? search.suspects.wrappers() : List.of()));
    }

    /** For a setting that only measurement shows to be harmful. The gain must show twice more. */
    static Optional<Cure> forSpeed(Trials trials, Examined job) {
        Set<Fault> faults = job.faultsOf(job.outcome());
        CureSearch search = new CureSearch(
                trials,
                job,
                outcome -> outcome.timesFasterThan(job.outcome()) > MUCH_FASTER
                        && faults.containsAll(job.faultsOf(outcome)));
        return first(search.byHalves(
                        HARMFUL, job.outcome().links().isEmpty() ? List.of() : search.suspects.tuningWithinLayer()))
                .filter(cure -> IntStream.range(0, 2)
                        .allMatch(_ -> trials.rerun(job.plan())
                                .filter(Outcome::runs)
                                .flatMap(before -> trials.rerun(cure.plan())
                                        .filter(after -> after.timesFasterThan(before) > MUCH_FASTER))
                                .isPresent()));
    }

    /** For a job that fails: a cure, or failing that a change that gets the job further. */
    Optional<Cure> find() {
        List<Fault> likely = found.stream().map(Found::fault).toList();
        LauncherSuspects launcher = new LauncherSuspects(job);
        if (job.blame() != Fault.Blame.NONE
                || (job.outcome().program().isPresent()
                        && job.outcome().report().isPresent())) {
            return inProgram(likely, launcher);
        }
        boolean inCollectives = job.outcome().reached().isOfCollectives();
        boolean guess = !job.isCertain();
        boolean unloadable = likely.contains(Faults.of(ProgramUnloadable.class));
        Stream<Fault> hinted = job.outcome().log().sightings().stream().map(sighting -> Faults.of(sighting.symptom()));
        List<Fault> others =
                guess ? Stream.concat(hinted, Faults.all().stream()).distinct().toList() : List.of();
        return first(
                each(Faults.of(LaunchRefused.class), launcher.refusedOptions()),
                each(LOST, unloadable ? launcher.forwarding() : List.of()),
                remedies(likely, false),
                byHalves(HARMFUL, suspects.tuning()),
                each(LOST, launcher.forwarding()),
                remedies(
                        job.outcome().reached().isOptional() && !inCollectives
                                ? List.of(Faults.of(LayerBroken.class))
                                : List.of(),
                        false),
                remedies(inCollectives ? COLLECTIVES : List.of(), false),
                remedies(inCollectives ? COLLECTIVES : List.of(), true),
                each(Faults.of(StackMismatch.class), suspects.libraries()),
                each(HARMFUL, suspects.options(false)),
                remedies(likely, true),
                each(HARMFUL, suspects.options(true)),
                () -> partial,
                inTurn(guess ? suspects.otherVariables() : List.of(), group -> byHalves(HARMFUL, group)),
                remedies(others, false),
                // A script may make a path of the job's id, and remove what is there.
                each(
                        HARMFUL,
                        guess && !(trials.runProgram() && job.plan().hasScript())
                                ? launcher.hidingScheduler()
                                : List.of()),
                () -> workaround,
                remedies(others, true),
                each(HARMFUL, suspects.wrappers()),
                () -> workaround,
                () -> partial);
    }

    /** For a program that fails by itself. The more the fault is its own, the less is tried. */
    private Optional<Cure> inProgram(List<Fault> likely, LauncherSuspects launcher) {
        Fault.Blame blame = job.blame();
        List<Step> steps = new ArrayList<>(List.of(
                remedies(likely, false),
                remedies(List.of(Faults.of(StackOverflow.class)), false),
                each(LOST, launcher.forwarding()),
                each(Faults.of(StackMismatch.class), suspects.libraries()),
                remedies(likely, true)));
        if (blame != Fault.Blame.SURE) {
            steps.addAll(List.of(
                    byHalves(HARMFUL, suspects.tuning()),
                    byHalves(HARMFUL, suspects.ofLibraries()),
                    each(HARMFUL, suspects.userPackages()),
                    remedies(List.of(Faults.of(LimitTooLow.class)), false),
                    each(HARMFUL, suspects.options(false)),
                    each(HARMFUL, suspects.options(true)),
                    each(HARMFUL, suspects.wrappers())));
        }
        if (blame == Fault.Blame.NONE) {
            List<Fault> layers = List.of(
                    Faults.of(LayerBroken.class), Faults.of(SingleCopyDenied.class), Faults.of(NcclPathBroken.class));
            steps.addAll(List.of(remedies(layers, false), () -> workaround, remedies(layers, true)));
        }
        steps.addAll(List.of(() -> workaround, () -> partial));
        return first(steps.toArray(Step[]::new));
    }

    /** What was tried in vain, but for the faults that were seen all the same. */
    List<String> ruledOut() {
        return ruledOut.stream()
                .filter(what -> found.stream().noneMatch(one -> one.fault().id().equals(what)))
                .toList();
    }

    private static Optional<Cure> first(Step... steps) {
        return inTurn(List.of(steps), step -> step).get();
    }

    private static <T> Step inTurn(List<T> candidates, Function<T, Step> step) {
        return () -> candidates.stream()
                .flatMap(candidate -> step.apply(candidate).get().stream())
                .findFirst();
    }

    /** Each fault's own, and then the fixes of its findings. */
    private Step remedies(List<Fault> faults, boolean costly) {
        return inTurn(
                faults.stream().filter(fault -> fault.concerns(job.evidence())).toList(), fault -> {
                    List<Found> own = found.stream()
                            .filter(one -> one.fault().equals(fault))
                            .toList();
                    List<Remedy> listed = fault.remedies(job.evidence(), own);
                    List<Remedy> remedies = new ArrayList<>(listed);
                    for (Found one : own) {
                        List<Change> changes = one.fix().changes().stream()
                                .flatMap(Change::unguarded)
                                .toList();
                        boolean costs = listed.stream()
                                .anyMatch(remedy -> remedy.cost().isPresent()
                                        && remedy.changes().containsAll(changes));
                        if (one.fix().canBeTried() && !job.plan().isUndoneBy(one.fix()) && !costs) {
                            remedies.add(Remedy.of(one.evidence(), changes));
                        }
                    }
                    remedies.removeIf(remedy -> remedy.cost().isPresent() != costly);
                    return each(fault, remedies);
                });
    }

    private Step each(Fault fault, List<Remedy> remedies) {
        String what = fault.equals(HARMFUL) ? "the line's options" : fault.id();
        return inTurn(
                remedies,
                remedy -> () -> attempt(
                        fault, remedy.changes(), needed -> new Remedy(remedy.cause(), needed, remedy.cost()), what));
    }

    private Step byHalves(Fault fault, List<Change> group) {
        Function<List<Change>, Remedy> remedy = needed -> Remedy.of(suspects.describe(needed) + " is at fault", needed);
        String what = group.equals(suspects.tuning())
                ? job.evidence().mayUseMpi() ? "your MPI, UCX and libfabric settings" : "your NCCL and Gloo settings"
                : trials.runProgram() ? "your other libraries' settings" : "your other variables";
        return () -> attempt(fault, group, remedy, what).or(() -> {
            // If it fails in another way without them all, one of them may be needed, and hide the cure.
            boolean differs = !job.outcome().runs()
                    && group.size() <= MOST_SINGLY
                    && outcomeOf(group).filter(outcome -> !failsAlike(outcome)).isPresent();
            Step singly = inTurn(group, change -> () -> attempt(fault, List.of(change), remedy, what));
            return differs ? singly.get() : Optional.empty();
        });
    }

    private boolean failsAlike(Outcome other) {
        return other.describe().equals(job.outcome().describe())
                && other.causes().equals(job.outcome().causes());
    }

    private Plan plan(List<Change> changes) {
        return job.plan().with(changes, job.evidence());
    }

    private Optional<Outcome> outcomeOf(List<Change> changes) {
        return trials.outcomeOf(plan(changes));
    }

    private Optional<Cure> attempt(
            Fault fault, List<Change> changes, Function<List<Change>, Remedy> remedy, String what) {
        if (!tried.add(changes) || plan(changes).identity().equals(job.plan().identity())) {
            return Optional.empty();
        }
        Optional<Outcome> outcome = outcomeOf(changes);
        if (outcome.filter(cures).isEmpty()) {
            outcome.ifPresent(_ -> ruledOut.add(what));
            if (partial.isEmpty()
                    && outcome.filter(other -> getsFurther(fault, other)).isPresent()) {
                partial = Optional.of(smallest(fault, changes, remedy, other -> getsFurther(fault, other)));
            }
            return Optional.empty();
        }
        boolean failed = !job.outcome().runs();
        boolean slowed = failed && hasSlowPath(job.faultsOf(outcome.get()));
        Cure cure = smallest(
                fault, changes, remedy, cures.and(other -> slowed || !failed || !hasSlowPath(job.faultsOf(other))));
        boolean avoids = fault.equals(HARMFUL)
                && failed
                && suspects.onlyChangeLayer(cure.remedy().changes());
        if (slowed || (avoids && !suspects.libraries().isEmpty())) {
            workaround = workaround.or(() -> Optional.of(cure));
            return Optional.empty();
        }
        return Optional.of(cure);
    }

    /** Or it fails at the same point, but with another fault's error in place of this one's. */
    private boolean getsFurther(Fault fault, Outcome other) {
        int order = other.progress().compareTo(job.outcome().progress());
        boolean silenced = fault.symptoms().stream()
                .anyMatch(symptom -> job.outcome().causes().contains(symptom)
                        && !other.causes().contains(symptom));
        return !job.outcome().runs()
                && !other.runs()
                && (job.outcome().program().isEmpty() || other.program().isPresent())
                && (order > 0 || (order == 0 && silenced && !other.causes().isEmpty()));
    }

    private Cure smallest(
            Fault fault, List<Change> changes, Function<List<Change>, Remedy> remedy, Predicate<Outcome> good) {
        List<Change> needed =
                Halving.needed(changes, some -> outcomeOf(some).filter(good).isPresent());
        return new Cure(
                fault, remedy.apply(needed), plan(needed), outcomeOf(needed).orElseThrow());
    }
}
