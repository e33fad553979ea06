package dev.gatun.solver.launch.agent;

import dev.gatun.solver.diagnosis.evidence.Usage;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Samples a node's ranks and GPUs when each is due, and keeps the usage of ranks that have ended. */
final class NodeUsage {
    private static final int POLLS_A_WINDOW = 6;
    private static final int STOPS_A_POLL = 2;

    final NodeProfile profile = new NodeProfile();
    final NodeGpus gpus;
    private final Consumer<String> lost;
    private final Map<Integer, Usage> ended = new TreeMap<>();
    private double pollAt;
    private double gpusAt;
    private long gpuUsers;
    private int stopTurn;

    NodeUsage(Consumer<String> lost) {
        this.lost = lost;
        gpus = new NodeGpus(lost);
    }

    /** Says whether some rank has come to another GPU. */
    boolean readGpus(List<Rank> ranks) {
        double seconds = profile.now() - gpusAt;
        // A rank that has just opened a GPU may die of it within a second.
        long users = ranks.stream().filter(rank -> rank.probe.usesGpu()).count();
        if (users <= gpuUsers && seconds < Math.max(0.5, profile.window() / 4)) {
            return false;
        }
        gpuUsers = users;
        gpusAt += seconds;
        return !ranks.isEmpty() && gpus.read(ranks, seconds);
    }

    /** Gives the seconds until it is next due. With {@code all}, every window is closed. */
    double sample(List<Rank> ranks, boolean all) {
        double interval = profile.window() / POLLS_A_WINDOW;
        boolean polls = profile.now() >= pollAt;
        if (polls) {
            pollAt = profile.now() + Jitter.about(interval);
            stopTurn += STOPS_A_POLL;
        }
        double due = Double.MAX_VALUE;
        for (int at = 0; at < ranks.size(); at++) {
            Rank rank = ranks.get(at);
            boolean needsStops = rank.code.isPresent() && !rank.usage.isProfiled();
            if (polls && (needsStops || rank.usage.wantsPolls())) {
                rank.usage.poll(needsStops && Math.floorMod(at - stopTurn, ranks.size()) < STOPS_A_POLL);
            }
            // A little early, so that one waking serves all the ranks.
            if (all || profile.now() >= rank.usage.dueAt() - interval) {
                rank.usage.account(rank.probe.sockets(), gpus.useOf(rank.number));
            }
            due = Math.min(
                    due,
                    needsStops || rank.usage.wantsPolls() ? Math.min(rank.usage.dueAt(), pollAt) : rank.usage.dueAt());
        }
        return due - profile.now();
    }

    /** If a line starts a rank several times, its longest run counts. */
    void keep(Rank rank) {
        ended.merge(rank.number, of(rank), Usage::longer);
    }

    private Usage of(Rank rank) {
        if (rank.usage.isGuessed()) {
            lost.accept(
                    "what ranks did in the kernel: that time is put down to its likeliest cause. With kernel.perf_event_paranoid at 1, it is sampled");
        }
        if (rank.usage.isUnsampled() && rank.code.isPresent()) {
            lost.accept(
                    "where some ranks' time went: that takes kernel.perf_event_paranoid at 2 or less, since they could not be stopped safely");
        }
        return rank.usage.soFar(rank.number, rank.resident(), gpus.uuidOf(rank.number));
    }

    List<Usage> soFar(Collection<Rank> running) {
        Map<Integer, Usage> all = new TreeMap<>(ended);
        running.forEach(rank -> all.merge(rank.number, of(rank), Usage::longer));
        return List.copyOf(all.values());
    }
}
