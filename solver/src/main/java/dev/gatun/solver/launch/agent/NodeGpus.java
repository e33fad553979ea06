package dev.gatun.solver.launch.agent;

import dev.gatun.os.Nvml;
import dev.gatun.solver.base.host.Host;
import dev.gatun.solver.diagnosis.evidence.Profile;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.Usage;
import dev.gatun.solver.rank.probe.NodeProbe;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The GPUs that a node's ranks may use, as NVML shows them over time. */
final class NodeGpus {
    /** Sums are of readings, each weighted by the time since the last. */
    private static final class Card {
        final Set<Integer> ranks = new TreeSet<>();
        final Set<Profile.Throttle> reasons = EnumSet.noneOf(Profile.Throttle.class);
        Optional<Nvml.Reading> latest = Optional.empty();
        double seconds;
        double use;
        double watts;
        double clock;
        double throttled;
        long peakBytes;
    }

    /** A rank opens a GPU some time before NVML lists it. */
    private static final int MOST_UNLISTED = 4;

    private final Consumer<String> lost;
    private final Map<Nvml.Gpu, Card> cards = new LinkedHashMap<>();
    private final Map<Integer, Nvml.Gpu> byRank = new HashMap<>();
    private @Nullable Nvml nvml;
    private Optional<String> driver = Optional.empty();
    private boolean tried;
    private int unlistedReadings;

    NodeGpus(Consumer<String> lost) {
        this.lost = lost;
    }

    private void load(boolean inUse) {
        tried = true;
        try {
            Nvml loaded = Nvml.load();
            driver = loaded.cudaVersion();
            loaded.gpus().forEach(gpu -> cards.put(gpu, new Card()));
            nvml = loaded;
            if (cards.isEmpty()) {
                lost.accept("the GPUs' use: the agent may open none. Before Slurm 22.05 it cannot share the job's");
            }
        } catch (IOException e) {
            // A job that was given GPUs of another make has no use for the library.
            if (inUse) {
                lost.accept("the GPUs' use: " + e.getMessage());
            }
        }
    }

    /** Says whether some rank was seen on another GPU than before. */
    boolean read(List<Rank> ranks, double seconds) {
        if (!tried && ranks.stream().anyMatch(rank -> rank.probe.usesGpu() || rank.probe.wasGivenGpus())) {
            load(ranks.stream().anyMatch(rank -> rank.probe.usesGpu()));
        }
        Nvml loaded = nvml;
        if (loaded == null) {
            return false;
        }
        cards.forEach((gpu, card) -> add(card, loaded.read(gpu), seconds));
        boolean changed = false;
        for (Rank rank : ranks) {
            // A rank may also leave a small context on the first card. In a container, NVML has other ids than ours.
            ToLongFunction<Nvml.Gpu> bytes = gpu ->
                    card(gpu).latest.orElseThrow().memoryByProcess().getOrDefault(rank.process.id(), Long.MIN_VALUE);
            Optional<Nvml.Gpu> own = cards.keySet().stream()
                    .max(Comparator.comparingLong(bytes))
                    .filter(gpu ->
                            bytes.applyAsLong(gpu) > Long.MIN_VALUE || (cards.size() == 1 && rank.probe.usesGpu()));
            if (own.isPresent()) {
                changed |= !own.get().equals(byRank.put(rank.number, own.get()));
                cards.forEach((gpu, card) -> {
                    if (bytes.applyAsLong(gpu) > Long.MIN_VALUE || gpu.equals(own.get())) {
                        card.ranks.add(rank.number);
                    }
                });
            }
        }
        boolean unlisted = byRank.isEmpty()
                && ranks.stream().anyMatch(rank -> rank.probe.usesGpu())
                && cards.values().stream().anyMatch(card -> card.use > 1);
        if (unlisted && ++unlistedReadings > MOST_UNLISTED) {
            lost.accept("which GPU each rank used: NVML lists none of them, as inside a container");
        }
        return changed;
    }

    private Card card(Nvml.Gpu gpu) {
        return Objects.requireNonNull(cards.get(gpu));
    }

    private static void add(Card card, Nvml.Reading now, double seconds) {
        card.latest = Optional.of(now);
        card.peakBytes = Math.max(card.peakBytes, now.usedBytes());
        double busy = seconds * now.use().orElse(0.0);
        card.seconds += seconds;
        card.use += busy;
        card.watts += seconds * now.watts().orElse(0.0);
        card.clock += busy * now.clock().orElse(0.0);
        List<Profile.Throttle> reasons = Profile.Throttle.of(now);
        if (busy > 0 && !reasons.isEmpty()) {
            card.throttled += busy;
            card.reasons.addAll(reasons);
        }
    }

    Optional<String> uuidOf(int rank) {
        return Optional.ofNullable(byRank.get(rank)).map(Nvml.Gpu::uuid);
    }

    Optional<Double> useOf(int rank) {
        return Optional.ofNullable(byRank.get(rank))
                .flatMap(gpu -> card(gpu).latest)
                .flatMap(Nvml.Reading::use);
    }

    /** It does not show which others the rank could see or reach. */
    RankFacts.Cuda factsOf(Rank rank) {
        Nvml.Gpu gpu = byRank.get(rank.number);
        return gpu == null
                ? RankFacts.Cuda.unopened(rank.probe.usesGpu())
                : new RankFacts.Cuda(
                        cards.size(),
                        List.of(),
                        driver,
                        Optional.empty(),
                        List.of(new RankFacts.Gpu(
                                gpu.uuid(),
                                gpu.name(),
                                gpu.pci(),
                                NodeProbe.numaNodeOf(Path.of("/sys/bus/pci/devices", gpu.pci())),
                                false,
                                false)),
                        Optional.of(gpu.uuid()),
                        Optional.empty(),
                        Optional.of(true));
    }

    /** Under MIG a card shows no use, and is left out. */
    List<Profile.Gpu> soFar() {
        List<Profile.Gpu> all = new ArrayList<>();
        cards.forEach((gpu, card) -> card.latest
                .filter(now -> now.use().isPresent() && card.seconds > 0)
                .ifPresent(now -> all.add(new Profile.Gpu(
                        Host.name(),
                        gpu.uuid(),
                        gpu.name(),
                        List.copyOf(card.ranks),
                        Usage.rounded(card.use / card.seconds),
                        card.peakBytes,
                        now.totalBytes(),
                        now.watts().map(_ -> Usage.rounded(card.watts / card.seconds)),
                        now.limitWatts(),
                        now.defaultLimitWatts(),
                        now.clock().filter(_ -> card.use > 0).map(_ -> Usage.rounded(card.clock / card.use)),
                        Usage.rounded(card.throttled / Math.max(card.use, Double.MIN_NORMAL)),
                        List.copyOf(card.reasons)))));
        return all;
    }
}
