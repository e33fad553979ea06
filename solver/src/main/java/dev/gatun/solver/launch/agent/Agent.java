package dev.gatun.solver.launch.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gatun.solver.base.host.Cgroups;
import dev.gatun.solver.base.host.Host;
import dev.gatun.solver.base.host.Signals;
import dev.gatun.solver.diagnosis.evidence.Stack;
import dev.gatun.solver.diagnosis.evidence.Usage;
import dev.gatun.solver.launch.Channel;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * The agent's loop. It sends {@link NodeView}s over its standard output, and ends when its standard input does. Every moment that it takes is lost to a
 * job with no core to spare, so it does all things ever less often while nothing changes.
 */
public final class Agent {
    /** On its standard input: for a while, look often and send every stack. */
    public static final String SHOW = "show";

    /** Those that a scheduler may send to every step of a job. */
    public static final List<String> SIGNALS = List.of("HUP", "INT", "TERM", "USR1", "USR2", "ALRM", "XCPU");

    private static final double FIRST_TICK_SECONDS = 0.04;
    private static final double LAST_TICK_SECONDS = 0.5;
    private static final double LONGEST_SCAN_SECONDS = 60;
    private static final double MOST_LOOK_SECONDS = 10;
    private static final double MOST_MEMORY_SECONDS = 3;
    private static final double LEAST_USAGE_SECONDS = 20;
    private static final double MOST_USAGE_SECONDS = 300;
    private static final double CONNECT_SECONDS = 60;
    private static final double NCCL_ASKED_SECONDS = 1.5;
    private static final double SHOW_SECONDS = 60;
    private static final long GROWTH_BYTES = 8 << 20;
    private static final int MOST_FAILURES = 100;

    private final Orders orders;
    private final Channel<NodeView> channel;
    private final String id = Channel.newKey();
    private final Set<String> lost = new LinkedHashSet<>();
    private final NodeMemory memory = new NodeMemory();
    private final NodeUsage usage = new NodeUsage(lost::add);
    private final Looks looks = new Looks(lost::add);
    private final NcclStatus nccl = new NcclStatus();
    private final NodeRanks node;
    private volatile double showUntil;
    private volatile boolean dismissed;
    private double changedAt;
    private double scannedAt = -1;
    private double lookedAt;
    private double measuredAt;
    private double sentAt = -1;
    private double usageSentAt;
    private boolean growing;
    private boolean showed;
    private boolean wasQuiet;
    private int failures;

    private Agent(Orders orders) {
        this.orders = orders;
        channel = new Channel<>(orders.key(), NodeView.class);
        node = new NodeRanks(orders, usage, memory, lost::add);
    }

    public static void main(String word) {
        new Agent(Orders.parse(word)).run();
    }

    /** Whether there is room here to start one. */
    public static boolean fits() {
        return NodeMemory.hasRoom(Cgroups.ofThisProcess(), NodeMemory.SPARE_BYTES);
    }

    private double now() {
        return usage.profile.now();
    }

    private void run() {
        volunteer();
        listen();
        for (boolean goesOn = true; goesOn; ) {
            try {
                goesOn = turn();
            } catch (RuntimeException e) {
                // What /proc shows of one odd rank must not cost us the rest.
                if (failures++ == 0) {
                    lost.add("some of what the ranks did: the agent met " + e);
                }
                goesOn = !dismissed && failures < MOST_FAILURES;
                LockSupport.parkNanos((long) (1e9 * LAST_TICK_SECONDS));
            }
        }
    }

    /** Says whether to go on. */
    private boolean turn() {
        node.forgetNetwork();
        boolean last = dismissed || measureMemory();
        // Quiet ranks may wait for a worker that they have spawned, which must be found before that is called a stall.
        // PyTorch connects long after it starts.
        double longestScan = node.awaitsCollectives() && now() - changedAt < CONNECT_SECONDS
                ? 0.5
                : looks.isQuiet() ? Math.clamp(orders.lookSeconds(), 0.5, LONGEST_SCAN_SECONDS) : LONGEST_SCAN_SECONDS;
        // Often while ranks come and MPI connects them.
        if (usage.readGpus(node.all())
                || now() - scannedAt
                        >= Math.min(
                                longestScan, (now() - changedAt) / (node.all().isEmpty() ? 20 : 2))) {
            scannedAt = now();
            changedAt = node.scan() ? now() : changedAt;
        }
        List<Rank> ranks = node.all();
        boolean show = now() < showUntil;
        boolean firstShow = show && !showed && !ranks.isEmpty();
        showed = show && (showed || firstShow);
        double nap = usage.sample(ranks, last || firstShow);
        double period = Math.min(
                orders.lookSeconds(), show || looks.isQuiet() ? 1 : Math.clamp(now() / 5, 1, MOST_LOOK_SECONDS));
        Optional<NodeView.Quiet> quiet = !last && !ranks.isEmpty() && (now() - lookedAt >= period || firstShow)
                ? Optional.of(look(period))
                : Optional.empty();
        if (last && !dismissed) {
            lost.add("the rest of the job on some nodes: memory ran short there, so the agent left");
            ranks.forEach(rank -> node.newLives.add(rank.life()));
        }
        boolean allEnded = ranks.isEmpty() && !node.newLives.isEmpty();
        boolean withUsage = last
                || firstShow
                || allEnded
                || (!ranks.isEmpty()
                        && now() - usageSentAt > Math.clamp(now() / 3, LEAST_USAGE_SECONDS, MOST_USAGE_SECONDS));
        boolean withStacks = quiet.isPresent() && (show || looks.isQuiet());
        // A look that finds progress, as the last did, is no news.
        if (sentAt < 0
                || withUsage
                || withStacks
                || (quiet.isPresent() && wasQuiet)
                || !node.newFacts.isEmpty()
                || !node.newLives.isEmpty()) {
            send(quiet, withStacks ? looks.stacks(node.withTwins()) : List.of(), withUsage, last);
        }
        node.loadSampler();
        double tick = Math.clamp(
                (now() - changedAt) / 10,
                FIRST_TICK_SECONDS,
                Math.clamp(orders.lookSeconds() / 2, FIRST_TICK_SECONDS, LAST_TICK_SECONDS));
        if (!last && node.awaitExits(Duration.ofMillis(1 + (long) (1000 * Math.clamp(nap, 0, tick))))) {
            changedAt = now();
        }
        return !last;
    }

    /** Whether it runs short. It is measured often only while it grows. */
    private boolean measureMemory() {
        if (now() - measuredAt
                < (growing
                        ? FIRST_TICK_SECONDS
                        : Math.clamp((now() - changedAt) / 4, FIRST_TICK_SECONDS, MOST_MEMORY_SECONDS))) {
            return false;
        }
        measuredAt = now();
        long growth = 0;
        for (Rank rank : node.all()) {
            growth -= rank.size();
            rank.readMemory();
            growth += rank.size();
        }
        growing = growth > GROWTH_BYTES;
        memory.read();
        return memory.isShort();
    }

    /** If memory runs out, the kernel is to kill us first. */
    private static void volunteer() {
        try {
            Files.writeString(Path.of("/proc/self/oom_score_adj"), "1000");
        } catch (IOException _) {
            // We still leave by ourselves when it runs short.
        }
    }

    /** Until the scheduler kills, there may be more to see. */
    private void listen() {
        try {
            for (String name : SIGNALS) {
                Signals.on(name, _ -> dismissed |= name.equals("TERM"));
            }
        } catch (ReflectiveOperationException _) {
            // A signal then ends us at once.
        }
        Thread.ofPlatform().daemon().start(() -> {
            new BufferedReader(new InputStreamReader(System.in, UTF_8))
                    .lines()
                    .filter(SHOW::equals)
                    .forEach(_ -> showUntil = now() + SHOW_SECONDS);
            dismissed = true;
            // Whatever holds the loop up, no agent outlives its job.
            LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(5));
            Runtime.getRuntime().halt(0);
        });
    }

    /** A time in which we were suspended with the job does not count. */
    private NodeView.Quiet look(double period) {
        double seconds = Math.min(now() - lookedAt, 2 * period + 1);
        lookedAt = now();
        NodeView.Quiet quiet = looks.next(node.withTwins(), seconds, node::sockets);
        if (quiet.seconds() == 0) {
            nccl.forget();
        } else if (quiet.seconds() >= NCCL_ASKED_SECONDS) {
            nccl.ask(node.all(), now(), node::sockets);
        }
        return quiet;
    }

    private void send(Optional<NodeView.Quiet> quiet, List<Stack> stacks, boolean withUsage, boolean last) {
        sentAt = now();
        usageSentAt = withUsage ? sentAt : usageSentAt;
        wasQuiet = quiet.isPresent() ? !stacks.isEmpty() : wasQuiet;
        if (!node.newLives.isEmpty()) {
            memory.read();
        }
        List<Usage> byRank = withUsage ? usage.soFar(node.all()) : List.of();
        channel.send(new NodeView(
                id,
                Host.name(),
                node.all().size(),
                node.newFacts,
                node.newTransports,
                node.newLives,
                quiet,
                stacks,
                nccl.lags(),
                byRank,
                byRank.isEmpty()
                        ? Optional.empty()
                        : Optional.of(usage.profile.soFar(usage.gpus.soFar(), memory.nearest())),
                memory.latest(),
                node.fault(),
                List.copyOf(lost),
                last));
        node.newFacts.clear();
        node.newTransports.clear();
        node.newLives.clear();
    }
}
