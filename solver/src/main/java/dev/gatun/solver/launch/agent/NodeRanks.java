package dev.gatun.solver.launch.agent;

import dev.gatun.os.Exits;
import dev.gatun.os.TcpTraffic;
import dev.gatun.os.Tracer;
import dev.gatun.solver.base.host.Commands;
import dev.gatun.solver.base.host.Host;
import dev.gatun.solver.diagnosis.evidence.Activity;
import dev.gatun.solver.diagnosis.evidence.LastWords;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.RankFacts.Port;
import dev.gatun.solver.diagnosis.evidence.Transports;
import dev.gatun.solver.rank.probe.NodeProbe;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A node's ranks as they come and go, and what is new about them. */
final class NodeRanks {
    private static final int MOST_LAST_CALLS = 8;

    final List<RankFacts> newFacts = new ArrayList<>();
    final List<Transports> newTransports = new ArrayList<>();
    final List<Activity.Life> newLives = new ArrayList<>();

    private final Orders orders;
    private final NodeUsage usage;
    private final NodeMemory memory;
    private final Consumer<String> lost;
    private final List<Port> ports = NodeProbe.ipPorts();
    private final Exits exits = new Exits();
    private final Map<Integer, Rank> ranks = new TreeMap<>();

    /** Only their progress counts, since their numbers are taken. */
    private final Map<Integer, Rank> twinsByProcess = new TreeMap<>();

    /** The tasks that have shown their program. What else they run, before or after it, is no rank. */
    private final Set<Integer> shown = new HashSet<>();

    private final Map<Integer, List<Object>> told = new HashMap<>();
    private final Map<String, String> netFiles = new HashMap<>();
    private Optional<Map<Long, Long>> received = Optional.empty();
    private Optional<Sampler> sampler = Optional.empty();
    private boolean triedSampler;
    private Optional<LastWords> fault = Optional.empty();
    private boolean readKernelLog;

    NodeRanks(Orders orders, NodeUsage usage, NodeMemory memory, Consumer<String> lost) {
        this.orders = orders;
        this.usage = usage;
        this.memory = memory;
        this.lost = lost;
    }

    List<Rank> all() {
        return List.copyOf(ranks.values());
    }

    List<Rank> withTwins() {
        return Stream.concat(ranks.values().stream(), twinsByProcess.values().stream())
                .toList();
    }

    /** What the kernel logged of a crash. */
    Optional<LastWords> fault() {
        return fault;
    }

    /** The text of net/tcp for a process, which is read once until {@link #forgetNetwork}. */
    String sockets(Proc process) {
        return net(process, "tcp") + "\n" + net(process, "tcp6");
    }

    private String net(Proc process, String file) {
        return netFiles.computeIfAbsent(process.link("ns/net") + file, _ -> process.text("net/" + file));
    }

    private Map<Long, Long> received() {
        received = received.or(() -> Optional.of(TcpTraffic.received()));
        return received.orElseThrow();
    }

    void forgetNetwork() {
        received = Optional.empty();
        netFiles.clear();
    }

    /** That takes a while, so it is best done while the launcher starts, when cores are still free. */
    void loadSampler() {
        if (!triedSampler) {
            triedSampler = true;
            try {
                sampler = Tracer.isSupported() ? Optional.of(new Sampler(Tools.libdw())) : Optional.empty();
            } catch (IOException _) {
                // It is missed only if there are ranks.
            }
        }
    }

    private Rank follow(RankFinder.Candidate found) {
        loadSampler();
        if (sampler.isEmpty()) {
            lost.accept("stacks, and so where the time went and a stall of ranks that poll: "
                    + (Tracer.isSupported()
                            ? "some nodes lack elfutils' libdw.so.1. Install it, or use the bundle, which has it"
                            : "they are taken on x86-64 only"));
        }
        return new Rank(found, exits, sampler, usage.profile);
    }

    private static void drop(Rank rank) {
        rank.end(0);
        var _ = rank.release(false);
    }

    /** Says whether a rank has come, or has begun to use a GPU, NCCL or Gloo. */
    boolean scan() {
        RankFinder.Found found = RankFinder.find(orders);
        boolean came = false;
        usage.profile.noteRanks(found.best().size(), ranks.isEmpty());
        found.best().values().stream()
                .filter(one -> one.merit() >= RankFinder.LIKELY)
                .forEach(one -> shown.add(one.task()));
        for (RankFinder.Candidate one : found.best().values()) {
            Rank known = ranks.get(one.launch().rank());
            if (one.merit() < RankFinder.LIKELY && shown.contains(one.task())) {
                // The script around a torchrun has its task's number, which may be that of a worker on another node.
                if (known != null && known.merit < RankFinder.LIKELY) {
                    ranks.remove(known.number);
                    told.remove(known.number);
                    drop(known);
                }
            } else if (known == null || one.merit() > known.merit) {
                Optional.ofNullable(known).ifPresent(NodeRanks::drop);
                ranks.put(one.launch().rank(), follow(one));
                memory.follow(one.process());
                came = true;
            }
        }
        Set<Integer> followed =
                ranks.values().stream().map(rank -> rank.process.id()).collect(Collectors.toSet());
        Stream.concat(found.twins().stream(), found.best().values().stream())
                .filter(one -> one.merit() >= RankFinder.SURE
                        && !followed.contains(one.process().id()))
                .forEach(one -> twinsByProcess
                        .computeIfAbsent(one.process().id(), _ -> follow(one))
                        .readMemory());
        long before = uses();
        describe();
        return came || uses() > before;
    }

    boolean awaitsCollectives() {
        return ranks.values().stream()
                .anyMatch(rank ->
                        rank.probe.hasTorch() && !rank.probe.transports().hasPaths());
    }

    /** How many ranks use NCCL or Gloo, plus how many use a GPU. */
    private int uses() {
        return ranks.values().stream()
                .mapToInt(rank -> (rank.probe.collectives.isInUse() ? 1 : 0) + (rank.probe.usesGpu() ? 1 : 0))
                .sum();
    }

    private void describe() {
        ranks.values().forEach(rank -> rank.probe.read(this::net, ports));
        Map<String, Long> sharers = ranks.values().stream()
                .flatMap(rank ->
                        rank.probe.sharedMemory().map(Proc.Mapping::file).distinct())
                .collect(Collectors.groupingBy(file -> file, Collectors.counting()));
        Set<String> ends = ranks.values().stream()
                .flatMap(rank -> rank.probe.connections().stream())
                .map(one -> one.local() + one.remote())
                .collect(Collectors.toSet());
        // An agent that watch has started beside the launcher is bound as that is.
        Optional<Integer> launcherCpus = orders.scope() == Orders.Scope.CHILDREN
                ? Optional.of(Host.allowedCpus().size())
                : Optional.empty();
        for (Rank rank : ranks.values()) {
            rank.probe.findLanes(
                    sharers,
                    ends,
                    rank.launch.tasks().orElse(Integer.MAX_VALUE) > Math.max(ranks.size(), told.size()),
                    this::received);
            rank.code.ifPresent(own -> own.proxy.expect(rank.probe.collectives.isNccl()));
            rank.readMemory();
            rank.probe
                    .facts(orders.program().orElse(rank.process.text("comm")), usage.gpus.factsOf(rank), launcherCpus)
                    .ifPresent(facts -> {
                        List<Object> now = List.of(facts, rank.probe.transports(), rank.process.id());
                        if (!now.equals(told.put(rank.number, now))) {
                            newFacts.add(facts);
                            newTransports.add(rank.probe.transports());
                            newLives.add(rank.life());
                        }
                    });
        }
    }

    /** Sleeps until the limit, or until ranks end, and says whether any did. */
    boolean awaitExits(Duration limit) {
        List<Rank> ended = new ArrayList<>();
        // A launcher kills the other ranks within moments, so nothing else is done until those have passed.
        for (Duration wait = limit; ; wait = Duration.ofMillis(20)) {
            OptionalInt next = exits.next(wait);
            Instant now = Instant.now();
            List<Rank> gone = new ArrayList<>(ranks.values());
            gone.addAll(twinsByProcess.values());
            gone.removeIf(rank -> rank.exit.isPresent() ? !rank.exit.equals(next) : rank.isAlive());
            if (gone.isEmpty()) {
                break;
            }
            for (Rank rank : gone) {
                if (ranks.remove(rank.number, rank)) {
                    rank.end(now.getEpochSecond() * 1_000_000 + now.getNano() / 1000);
                    ended.add(rank);
                } else {
                    twinsByProcess.remove(rank.process.id());
                    drop(rank);
                }
            }
        }
        for (int at = 0; at < ended.size(); at++) {
            newLives.add(ended.get(at).release(at < MOST_LAST_CALLS));
            usage.keep(ended.get(at));
        }
        if (!ended.isEmpty() && !readKernelLog) {
            readKernelLog = true;
            List<String> log = kernelLog();
            fault = ended.stream().flatMap(rank -> rank.crashIn(log).stream()).findFirst();
        }
        return !ended.isEmpty();
    }

    /** Many sites keep it from users. */
    private static List<String> kernelLog() {
        try {
            return Commands.output(List.of("sh", "-c", "dmesg | tail -n 200"), Map.of(), Duration.ofSeconds(1));
        } catch (IOException _) {
            return List.of();
        }
    }
}
