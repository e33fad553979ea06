package dev.gatun.solver.launch.agent;

import dev.gatun.os.CallTimer;
import dev.gatun.os.Tracer;
import dev.gatun.solver.diagnosis.evidence.Usage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;

/**
 * Times a running thread's calls on files, where the kernel gives no samples and a stop could cut a call short. Their return addresses on the stack show
 * where the program makes them, though not whether they are still going on. From each poll to the next, one such site gets a {@link CallTimer}.
 */
final class FileCalls {
    /** The {@code share} of the running time that was in such calls, and one of them, drawn by its time. */
    record Measured(double share, Whereabouts where) {}

    private static final class Site {
        final long returnsTo;
        final String call;

        /** Timings in a row that had no call to count. Most sites are left from the program's start, so a new one gets few tries. */
        int misses = MOST_MISSES - 30;

        /** A timing that is cut off counts only for as long as none would be, or its calls would seem denser than they are. */
        long horizon = Long.MAX_VALUE;

        Site(long returnsTo, String call) {
            this.returnsTo = returnsTo;
            this.call = call;
        }

        boolean isLikely() {
            return misses < MOST_MISSES;
        }
    }

    /** {@code weight} is the inverse of the site's chance to be timed. If it was {@code onStack}, a call may have been going on at the start. */
    private record Watch(Site site, double weight, boolean onStack, CallTimer timer) {}

    private static final int MOST_SITES = 32;
    private static final int MOST_MISSES = 100;
    private static final int READ_BELOW = 16 << 10;
    private static final int FIRST_SEARCHES = 300;

    /** The traps would be much of a shorter call. */
    private static final long LEAST_NANOS = 20_000;

    private final RankCode code;
    private final SplittableRandom lots = new SplittableRandom(1);
    private final Map<Long, Site> sites = new LinkedHashMap<>();
    private List<Site> onStack = List.of();
    private Optional<Watch> watch = Optional.empty();
    private Optional<Whereabouts> drawn = Optional.empty();
    private long stackPointer;
    private boolean seenElsewhere;
    private boolean missedLongCall;
    private int searches;
    private int watchedPolls;
    private int polls;
    private double pollsInCalls;

    FileCalls(RankCode code) {
        this.code = code;
    }

    /** Of each sample outside the kernel. */
    void note(Tracer.Snapshot copy, Whereabouts where) {
        stackPointer = copy.registers()[Tracer.STACK_POINTER];
        seenElsewhere |= where.kind() != Usage.Kind.IO;
    }

    /** Finds the sites on the stack near the latest sample's frame. */
    void search() {
        searches++;
        List<Site> found = new ArrayList<>();
        Tracer.Snapshot stack = code.sampler.stackFrom(code.main, (stackPointer - READ_BELOW) & -Long.BYTES);
        for (long at = stack.stackStart(); stack.has(at, Long.BYTES); at += Long.BYTES) {
            long word = stack.word(at);
            code.sampler
                    .calls
                    .onAFile(code.main, code.space(), word)
                    .ifPresent(call -> found.add(sites.computeIfAbsent(word, _ -> new Site(word, call))));
        }
        while (sites.size() > MOST_SITES) {
            sites.remove(Collections.max(sites.values(), Comparator.comparingInt(site -> site.misses)).returnsTo);
        }
        onStack = found;
    }

    boolean wantsPolls() {
        return (drawn.isEmpty() && searches < FIRST_SEARCHES) || hasLikelySite();
    }

    private boolean hasLikelySite() {
        return sites.values().stream().anyMatch(Site::isLikely);
    }

    /** Whether the thread may be in a long call, which only its return can show. */
    boolean awaitsReturn() {
        return watch.isPresent() && watchedPolls > 1;
    }

    void poll() {
        if (watch.filter(own -> own.onStack() && !seenElsewhere && !own.timer().hasCounted())
                .isPresent()) {
            watchedPolls++;
            return;
        }
        watch.ifPresent(this::settle);
        watchedPolls = 0;
        close();
        search();
        double all = sites.values().stream().mapToDouble(this::chance).sum();
        double lot = lots.nextDouble() * all;
        for (Site site : sites.values()) {
            lot -= chance(site);
            if (lot < 0) {
                start(site, all / chance(site));
                return;
            }
        }
    }

    /** One that is on the stack may be in a long call. */
    private double chance(Site site) {
        return (site.isLikely() ? 1 : 0.03) * (onStack.contains(site) ? 10 : 1);
    }

    private void start(Site site, double weight) {
        long call = code.sampler.calls.callBefore(code.main, site.returnsTo);
        watch = CallTimer.start(code.main.id(), call, site.returnsTo)
                .map(timer -> new Watch(site, weight, onStack.contains(site), timer));
        seenElsewhere = false;
        watchedPolls = 1;
    }

    private void settle(Watch own) {
        Site site = own.site();
        long nanos = own.timer().nanos();
        List<CallTimer.Call> calls = own.timer().take(own.onStack());
        polls += watchedPolls;
        long inCalls = within(nanos, calls);
        if (inCalls <= LEAST_NANOS * calls.size()) {
            site.misses += 1 + calls.size();
            missedLongCall |= watchedPolls > 2;
            return;
        }
        site.misses = 0;
        site.horizon = calls.size() >= CallTimer.MOST_CALLS ? inCalls : site.horizon;
        long span = Math.min(nanos, site.horizon);
        double part = (own.weight() + watchedPolls - 1) * (double) within(span, calls) / (double) span;
        pollsInCalls += part;
        if (lots.nextDouble() * pollsInCalls < part) {
            drawn = Optional.of(
                    Whereabouts.ofFileCall(code, site.call, calls.getFirst().caller()));
        }
    }

    private static long within(long nanos, List<CallTimer.Call> calls) {
        return calls.stream()
                .mapToLong(call -> Math.max(0, Math.min(nanos, call.to()) - call.from()))
                .sum();
    }

    /** Since it was last asked. Empty if that leaves out a long time in the kernel, or no call has lately been found. */
    Optional<Measured> take() {
        Optional<Measured> measured = polls > 0 && !missedLongCall && watchedPolls <= 2 && hasLikelySite()
                ? drawn.map(where -> new Measured(pollsInCalls / polls, where))
                : Optional.empty();
        watchedPolls = Math.min(1, watchedPolls);
        missedLongCall = false;
        polls = 0;
        pollsInCalls = 0;
        return measured;
    }

    void close() {
        watch.ifPresent(own -> own.timer().close());
        watch = Optional.empty();
        missedLongCall |= watchedPolls > 2;
        watchedPolls = 0;
    }
}
