package dev.gatun.solver.diagnosis.evidence;

import dev.gatun.mpi.Launch;
import dev.gatun.solver.diagnosis.platform.Platform;
import dev.gatun.solver.diagnosis.platform.Platforms;
import dev.gatun.ucx.Locality;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** All that is known of one job, from whichever sources there were. A part that none of them filled is empty. */
public final class Evidence {
    public enum Ending {
        /** It has not been run, or not so far. */
        UNKNOWN,
        FAILED,
        HUNG,
        /** It ended well, but no message between its ranks was seen. */
        SILENT,
        /** Its messages got through. */
        RAN
    }

    /** What may be all that is known of a job, with no rank seen. */
    public enum Source {
        /** Or what the scheduler has recorded. */
        LOG,
        SCRIPT,
        REQUEST
    }

    public static final Evidence NONE = new Evidence();

    private Asked asked = new Asked("auto", Optional.empty());
    private Ending ending = Ending.UNKNOWN;
    private int world;
    private List<RankFacts> ranks = List.of();
    private List<Transports> transports = List.of();
    private List<Measurement> measurements = List.of();
    private List<CheckedNode> checked = List.of();
    private List<Reach> reaches = List.of();
    private Optional<Request> request = Optional.empty();
    private List<RankFacts> plan = List.of();
    private Optional<Script> script = Optional.empty();
    private Optional<Head> head = Optional.empty();
    private Optional<Log> log = Optional.empty();
    private Optional<Activity> activity = Optional.empty();

    private List<Usage> usage = List.of();
    private Map<String, List<Usage>> usageByHost = Map.of();
    private Profile profile = Profile.NONE;
    private Optional<Accounting> accounting = Optional.empty();
    private boolean sawLinks;
    private Map<String, List<RankFacts>> byHost = Map.of();
    private Map<Integer, RankFacts> byNumber = Map.of();
    private Map<Integer, Transports> transportsByRank = Map.of();

    private Evidence() {}

    /** Of a job that runs, as its own ranks saw it. {@code world} is MPI's count of them, or 0 before MPI has started. */
    public static Evidence of(Asked asked, int world, List<RankFacts> ranks) {
        return NONE.with(asked).withRanks(world, ranks).with(world > 0 ? Ending.RAN : Ending.UNKNOWN);
    }

    /** Whether all of it is what the job's own ranks saw, as in a workload. */
    public boolean isOfRanksAlone() {
        return request.isEmpty()
                && script.isEmpty()
                && log.isEmpty()
                && activity.isEmpty()
                && accounting.isEmpty()
                && usage.isEmpty()
                && checked.isEmpty();
    }

    /** Empty if it has several, or anything else. */
    public Optional<Source> onlySource() {
        boolean hasNoOther = ranks.isEmpty()
                && head.isEmpty()
                && activity.isEmpty()
                && !hasUsage()
                && checked.isEmpty()
                && measurements.isEmpty()
                && transports.isEmpty()
                && reaches.isEmpty();
        if (!hasNoOther || (request.isPresent() && script.isPresent())) {
            return Optional.empty();
        }
        if (request.isEmpty() && script.isEmpty()) {
            return Optional.of(Source.LOG);
        }
        return log.isEmpty() && accounting.isEmpty() && ending == Ending.UNKNOWN
                ? Optional.of(script.isPresent() ? Source.SCRIPT : Source.REQUEST)
                : Optional.empty();
    }

    public boolean hasUsage() {
        return !usage.isEmpty() || !profile.equals(Profile.NONE);
    }

    private Evidence changed(Consumer<Evidence> change) {
        Evidence copy = new Evidence();
        copy.asked = asked;
        copy.ending = ending;
        copy.world = world;
        copy.ranks = ranks;
        copy.transports = transports;
        copy.measurements = measurements;
        copy.checked = checked;
        copy.reaches = reaches;
        copy.request = request;
        copy.plan = plan;
        copy.script = script;
        copy.head = head;
        copy.log = log;
        copy.activity = activity;
        copy.usage = usage;
        copy.usageByHost = usageByHost;
        copy.profile = profile;
        copy.accounting = accounting;
        copy.sawLinks = sawLinks;
        copy.byHost = byHost;
        copy.byNumber = byNumber;
        copy.transportsByRank = transportsByRank;
        change.accept(copy);
        return copy;
    }

    public Evidence with(Asked part) {
        return changed(copy -> copy.asked = part);
    }

    public Evidence with(Ending part) {
        return changed(copy -> copy.ending = part);
    }

    public Evidence with(Request part) {
        return changed(copy -> {
            copy.request = Optional.of(part);
            copy.plan = List.of(RankFacts.planned(part));
        });
    }

    public Evidence with(Script part) {
        return changed(copy -> copy.script = Optional.of(part));
    }

    public Evidence with(Head part) {
        return changed(copy -> copy.head = Optional.of(part));
    }

    public Evidence with(Log part) {
        return changed(copy -> copy.log = Optional.of(part));
    }

    public Evidence with(Activity part) {
        return changed(copy -> copy.activity = Optional.of(part));
    }

    /** A script may end well though its job has failed, so only a failure settles the ending. */
    public Evidence with(Accounting part) {
        return changed(copy -> {
            copy.accounting = Optional.of(part);
            copy.ending = part.hasFailed() ? Ending.FAILED : ending;
        });
    }

    public Evidence withUsage(List<Usage> byRank, Profile whole) {
        return changed(copy -> {
            copy.usage = byRank;
            copy.usageByHost = byRank.stream().collect(Collectors.groupingBy(Usage::host));
            copy.profile = whole;
        });
    }

    public Evidence withReaches(List<Reach> part) {
        return changed(copy -> copy.reaches = part);
    }

    public Evidence withMeasurements(List<Measurement> part) {
        return changed(copy -> copy.measurements = part);
    }

    public Evidence withChecked(List<CheckedNode> part) {
        return changed(copy -> copy.checked = part);
    }

    public Evidence withTransports(List<Transports> part) {
        return changed(copy -> {
            copy.transports = part;
            copy.sawLinks = part.stream().anyMatch(Transports::hasPaths);
            copy.transportsByRank =
                    part.stream().collect(Collectors.toMap(Transports::rank, one -> one, (_, last) -> last));
        });
    }

    public Evidence withRanks(int size, List<RankFacts> part) {
        return changed(copy -> {
            copy.world = size;
            copy.ranks = part;
            copy.byHost = part.stream()
                    .collect(Collectors.groupingBy(RankFacts::host, LinkedHashMap::new, Collectors.toList()));
            copy.byNumber = part.stream().collect(Collectors.toMap(RankFacts::rank, one -> one, (_, last) -> last));
        });
    }

    public Asked asked() {
        return asked;
    }

    public Ending ending() {
        return ending;
    }

    public int world() {
        return world;
    }

    /** Those that were seen. Before MPI starts, a rank inside the job sees only itself. */
    public List<RankFacts> ranks() {
        return ranks;
    }

    public List<Transports> transports() {
        return transports;
    }

    public List<Measurement> measurements() {
        return measurements;
    }

    public List<CheckedNode> checked() {
        return checked;
    }

    public List<Reach> reaches() {
        return reaches;
    }

    public Optional<Request> request() {
        return request;
    }

    public Optional<Script> script() {
        return script;
    }

    public Optional<Head> head() {
        return head;
    }

    public Optional<Log> log() {
        return log;
    }

    public Optional<Activity> activity() {
        return activity;
    }

    public List<Usage> usage() {
        return usage;
    }

    public List<Usage> usageOn(String host) {
        return usageByHost.getOrDefault(host, List.of());
    }

    public Optional<Accounting> accounting() {
        return accounting;
    }

    /** Unless the job ended well. */
    public Optional<FirstError> firstError() {
        return mayHaveFailed() ? log.flatMap(Log::firstError) : Optional.empty();
    }

    public Profile profile() {
        return profile;
    }

    public boolean isStalled() {
        return activity.flatMap(Activity::stall)
                .filter(stall -> !stall.isOver())
                .isPresent();
    }

    public boolean endedWell() {
        return ending == Ending.RAN || ending == Ending.SILENT;
    }

    /** A job that was told to end prints what a failed one does. */
    private boolean mayHaveFailed() {
        return !endedWell() && activity().filter(Activity::wasCancelled).isEmpty();
    }

    /** Whether a line of its output means here what its symptom says. */
    public boolean heeds(Log.Sighting sighting) {
        Symptom.Weight weight = sighting.symptom().weight();
        return (weight == Symptom.Weight.CAUSE || (weight == Symptom.Weight.SEQUEL && mayHaveFailed()))
                && log.filter(own -> own.lastWords().explain(sighting.line())).isEmpty()
                && switch (sighting.symptom().scope()) {
                    case ANY_JOB -> true;
                    case CUDA_IN_USE -> usesGpus() || log.orElseThrow().showsCuda();
                    case USERS_SETTING ->
                        ranks.isEmpty()
                                || settings()
                                        .anyMatch(setting -> sighting.line().contains(setting.name()));
                    case NOT_STALLED -> !isStalled();
                    case MEMORY_UNSEEN ->
                        activity.flatMap(Activity::memory)
                                .filter(Activity.Memory::isFull)
                                .isEmpty();
                };
    }

    public boolean fails() {
        return ending == Ending.FAILED || ending == Ending.HUNG;
    }

    /** Until this is false, a rule may foretell that MPI will fail. */
    public boolean mayFail() {
        return ending != Ending.RAN;
    }

    /** Whether this is seen from inside a job whose MPI is about to start, and will then show more. */
    public boolean isStarting() {
        return ending == Ending.UNKNOWN && !ranks.isEmpty() && activity.isEmpty();
    }

    /** Whether MPI got far enough to choose its layer and bind its ranks. */
    public boolean ranMpi() {
        return world > 0 && (!fails() || sawLinks);
    }

    /** For a rule that settings alone can prove: if no rank was seen, one that has only what was requested. */
    public List<RankFacts> ranksOrPlan() {
        return ranks.isEmpty() ? plan : ranks;
    }

    /** The same, for a rule that can wait for MPI to start, and will then know more. */
    public List<RankFacts> ranksUnlessStarting() {
        return isStarting() ? List.of() : ranksOrPlan();
    }

    public List<RankFacts> ranksNumbered(Integer... numbers) {
        return Stream.of(numbers).map(byNumber::get).filter(Objects::nonNull).toList();
    }

    public Collection<List<RankFacts>> nodes() {
        return byHost.values();
    }

    public List<RankFacts> nodeOf(RankFacts rank) {
        return byHost.getOrDefault(rank.host(), List.of());
    }

    /** The hosts of the ranks that pass this test. */
    public List<String> hosts(Predicate<RankFacts> test) {
        return ranks.stream()
                .filter(test)
                .map(RankFacts::host)
                .distinct()
                .sorted()
                .toList();
    }

    private boolean sawAllRanks() {
        return world > 0 || ranks.size() > 1;
    }

    /** Whether messages are or may be sent at all. */
    public boolean communicates() {
        return ranks.size() > 1
                || (world == 0
                        && ranks.stream().anyMatch(rank -> rank.rendezvous().isPresent()))
                || (world > 0
                        ? world > 1
                        : ranksOrPlan().stream()
                                .allMatch(rank -> rank.start().tasks().orElse(2) > 1));
    }

    /** How many ranks are known to share this one's node. */
    public long localRanks(RankFacts rank) {
        if (ranks.isEmpty()) {
            return request.map(own -> own.size().leastOnNode()).orElse(1);
        }
        return sawAllRanks()
                ? nodeOf(rank).size()
                : rank.count(Platform.Meaning.RANKS_ON_NODE)
                        .orElse(rank.start().tasks().orElse(1)
                                / Math.max(1, rank.count(Platform.Meaning.NODES).orElse(1)));
    }

    /** Whether it is known to. */
    public boolean spansNodes() {
        if (ranks.isEmpty()) {
            return request.flatMap(own -> own.size().nodes()).orElse(1) > 1;
        }
        return sawAllRanks()
                ? byHost.size() > 1
                : localRanks(ranks.getFirst())
                        < ranks.getFirst().start().tasks().orElse(1);
    }

    /** Whether some node was seen to have several ranks. */
    public boolean sharesNodes() {
        return ranks.size() > byHost.size();
    }

    public boolean usesGpus() {
        return ranksOrPlan().stream().anyMatch(rank -> rank.cuda().isUsed());
    }

    /** False only for a program that was seen to use PyTorch or NCCL, and no MPI. */
    public boolean mayUseMpi() {
        return ranks.isEmpty()
                || !(uses(Linking.Use.TORCH) || uses(Linking.Use.NCCL))
                || ranks.getFirst().program().flatMap(Linking::mpi).isPresent()
                || ranks.getFirst().mpi().isPresent();
    }

    /** Whether its program was seen to. One rank speaks for all, since every rule asks. */
    public boolean uses(Linking.Use use) {
        if (ranks.isEmpty()) {
            return false;
        }
        Optional<Collectives> seen = collectivesOf(ranks.getFirst());
        return ranks.getFirst()
                        .program()
                        .filter(own -> own.uses().contains(use))
                        .isPresent()
                || seen.filter(own -> use == (own.isNccl() ? Linking.Use.NCCL : Linking.Use.TORCH))
                        .isPresent();
    }

    /** What carries its messages, by name. */
    public String library() {
        return mayUseMpi() ? "MPI" : uses(Linking.Use.NCCL) ? "NCCL" : "Gloo";
    }

    public Optional<Collectives> collectivesOf(RankFacts rank) {
        return transportsOf(rank).flatMap(Transports::collectives);
    }

    /** One rank for each of the launcher's tasks that has told where it meets the others. */
    public List<RankFacts> tasksThatMeet() {
        Set<String> seen = new HashSet<>();
        return ranks.stream()
                .filter(rank -> rank.rendezvous().isPresent()
                        && seen.add(rank.host() + rank.start().task()))
                .toList();
    }

    public boolean hasPairs() {
        return measurements.stream().anyMatch(rank -> !rank.pairs().isEmpty());
    }

    public Optional<Transports> transportsOf(RankFacts rank) {
        return Optional.ofNullable(transportsByRank.get(rank.rank()));
    }

    public List<Transports.Link> links(RankFacts rank, Locality locality) {
        return transportsOf(rank).map(Transports::links).orElse(List.of()).stream()
                .filter(link -> link.locality() == locality)
                .toList();
    }

    public boolean logged(Symptom symptom) {
        return log.stream()
                .flatMap(own -> own.sightings().stream())
                .anyMatch(sighting -> sighting.symptom().equals(symptom));
    }

    /** The ranks', or if they told none, those of the node where the line is typed. */
    public List<Conditions> conditions() {
        List<Conditions> own =
                ranks.stream().flatMap(rank -> rank.conditions().stream()).toList();
        return own.isEmpty() ? head.map(Head::conditions).stream().toList() : own;
    }

    public Optional<Conditions.Defect> defect(Conditions.Defect.Kind... kinds) {
        return conditions().stream()
                .flatMap(own -> own.defects().stream())
                .filter(defect -> List.of(kinds).contains(defect.kind()))
                .findFirst();
    }

    /** The ranks' settings, or if they told none, those that they would get. */
    public Stream<Conditions.Setting> settings() {
        Stream<Conditions.Setting> told = conditions().stream().flatMap(own -> own.settings().stream());
        if (ranks.stream().anyMatch(rank -> rank.conditions().isPresent())) {
            return told;
        }
        return Stream.concat(
                request.stream()
                        .flatMap(own -> own.variables().entrySet().stream())
                        .map(entry -> new Conditions.Setting(entry.getKey(), entry.getValue(), Optional.empty())),
                told.filter(setting -> setting.file().isPresent()));
    }

    /** Some rank's, unless it is empty. */
    public Optional<Conditions.Setting> setting(String name) {
        return settings()
                .filter(setting -> setting.name().equals(name))
                .findFirst()
                .filter(setting -> !setting.value().isEmpty());
    }

    /** Of a rank whose MPI is known. */
    public Optional<Linking> program() {
        return ranks.stream()
                .flatMap(rank -> rank.program().stream())
                .filter(program -> program.family().isPresent())
                .findFirst();
    }

    /** An mpirun's make is best told by its ranks. */
    public Launch.Launcher launcher() {
        Launch.Launcher seen = ranks.isEmpty()
                ? Launch.Launcher.NONE
                : ranks.getFirst().start().launcher();
        return seen == Launch.Launcher.OPEN_MPI || seen == Launch.Launcher.HYDRA
                ? seen
                : request.map(Request::launcher).orElse(seen);
    }

    public Platforms platforms() {
        return Platforms.of(
                launcher(),
                request.map(Request::commands)
                        .or(() -> script.map(Script::starters))
                        .orElse(List.of()),
                ranksOrPlan().stream()
                        .map(rank -> rank.start().environment())
                        .findFirst()
                        .orElse(Map.of()));
    }

    /** Of the launcher or the batch job. */
    public Optional<String> option(String name) {
        return request.map(own -> own.options().get(name));
    }

    /** Those of these options that each rank's own container has. */
    public List<String> containerOptions(List<String> names) {
        return request.flatMap(Request::container)
                .filter(Request.Container::perRank)
                .map(own -> names.stream().filter(own.options()::containsKey).toList())
                .orElse(List.of());
    }

    public boolean isAllocated() {
        return head.filter(Head::allocated).isPresent();
    }
}
