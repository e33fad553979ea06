package dev.gatun.solver.launch.agent;

import dev.gatun.os.Profiler;
import dev.gatun.os.Tracer;
import dev.gatun.solver.base.host.Host;
import dev.gatun.solver.diagnosis.evidence.Stack;
import dev.gatun.solver.diagnosis.evidence.Usage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;

/**
 * Accounts for one rank's time, a window at a time. The kernel counts exactly how long its main thread ran and slept. Samples of the running thread
 * share out the one, and samples of the sleeping thread the other.
 */
final class RankUsage {
    private record Spot(Usage.Kind kind, String function, Optional<Stack.Frame> caller) {}

    /** {@code disk} is the bytes that went to or came from storage. */
    private record Counters(double at, Proc.Status main, Proc.Times times, long allTicks, Usage.Io io, long disk) {}

    /** Fewer than the profiler holds, since a window may close late. */
    private static final int SAMPLES_A_WINDOW = 3 * Profiler.HELD_SAMPLES / 4;

    /** Less of a window may be a virtual machine's host at work. */
    private static final double NOTICEABLE = 0.02;

    private static final int KEPT_SPOTS = 64;
    private static final int TOLD_SPOTS = 8;

    private final Proc process;
    private final Proc main;
    private final Optional<RankCode> code;
    private final NodeProfile profile;
    private final RankThreads threads;
    private final Tally<Spot> spots = new Tally<>(KEPT_SPOTS);
    private final TimeByKind seconds = new TimeByKind();
    private final List<Whereabouts> running = new ArrayList<>();
    private final List<Whereabouts> asleep = new ArrayList<>();
    private final KernelGuess kernel = new KernelGuess();
    private final Optional<FileCalls> files;
    private final Counters first;
    private TimeByKind inWindow = new TimeByKind();
    private Counters last;
    private Optional<Profiler> profiler;

    private double window;
    private double period;
    private int samplesAtPeriod;
    private double endedAt;
    private double threadsAt;
    private double unsharedRun;
    private double unsharedSleep;
    private double slept;

    /** The share of its wait for the GPU in which that waits for the network. */
    private double behindNccl;

    private double guessedSeconds;
    private long sleeps;
    private long resident;
    private int samples;
    private int spared;
    private boolean sleepsNow = true;
    private boolean synchronous;

    RankUsage(Proc process, Optional<RankCode> code, NodeProfile profile) {
        this.process = process;
        this.code = code;
        this.profile = profile;
        main = process.thread(process.id());
        threads = new RankThreads(process, code);
        files = code.map(own -> own.files);
        window = profile.window();
        profiler = code.flatMap(_ -> Profiler.every(nextPeriod(), process.id()));
        first = last = read();
        threads.read(0);
        endedAt = threadsAt = first.at();
    }

    private Duration nextPeriod() {
        period = Jitter.about(window / SAMPLES_A_WINDOW);
        samplesAtPeriod = 0;
        return Duration.ofNanos((long) (1e9 * period));
    }

    private Counters read() {
        Proc.Status status = main.status();
        String io = process.text("io");
        ToLongFunction<String> count = label -> Proc.after(label, io, 0).orElse(0);
        return new Counters(
                profile.now(),
                status,
                main.times(status),
                (status.threads() > 1 ? process.status() : status).ticks(),
                new Usage.Io(
                        count.applyAsLong("rchar:"),
                        count.applyAsLong("wchar:"),
                        count.applyAsLong("syscr:"),
                        count.applyAsLong("syscw:"),
                        false),
                count.applyAsLong("read_bytes:") + count.applyAsLong("write_bytes:"));
    }

    void noteResident(long bytes) {
        resident = bytes;
    }

    double dueAt() {
        // The time of a long call on a file is known only at its end.
        return last.at() + (files.filter(FileCalls::awaitsReturn).isPresent() ? 4 : 1) * window;
    }

    /** Whether the kernel samples it while it runs. If not, that takes stops. */
    boolean isProfiled() {
        return profiler.isPresent();
    }

    boolean wantsPolls() {
        return sleepsNow || timesFiles() || slept > NOTICEABLE * (last.at() - first.at());
    }

    private boolean timesFiles() {
        return kernel.isInDoubt(window) && files.filter(FileCalls::wantsPolls).isPresent();
    }

    /** Samples it if it is asleep, or if it runs and {@code mayStop}. */
    void poll(boolean mayStop) {
        char state = main.status().state();
        if (timesFiles()) {
            takeSamples();
            files.ifPresent(FileCalls::poll);
        }
        if (state == 'R' && mayStop) {
            code.ifPresent(
                    own -> own.sampler.byStopping(main).ifPresentOrElse(copy -> addRunning(own, copy), () -> spared++));
        } else if ("SDTt".indexOf(state) >= 0) {
            Optional<SystemCall> call = SystemCall.of(main);
            boolean file = call.filter(own -> own.number() >= 0)
                    .map(own -> own.isOnAFile(main))
                    .orElse(state == 'D');
            Usage.Kind kind = file ? Usage.Kind.IO : Usage.Kind.IDLE;
            synchronous = synchronous
                    || (file && call.filter(own -> own.isSynchronous(main)).isPresent());
            if (call.isPresent() && code.isPresent()) {
                asleep.add(Whereabouts.of(
                        code.get(),
                        code.get().sampler.levels(main, code.get().space(), call.get()),
                        Optional.of(kind)));
            } else if (main.status().state() == state) {
                asleep.add(Whereabouts.of(kind, "asleep"));
            }
        }
    }

    private void addRunning(RankCode own, Tracer.Snapshot copy) {
        running.add(Whereabouts.of(own, own.sampler.levels(own.space(), copy), Optional.empty()));
        files.ifPresent(calls -> calls.note(copy, running.getLast()));
    }

    private void takeSamples() {
        profiler.ifPresent(own -> own.take().forEach(copy -> addRunning(code.orElseThrow(), copy)));
    }

    /** Closes the window. {@code gpuUse} is of its GPU, just now. */
    void account(KernelGuess.Sockets sockets, Optional<Double> gpuUse) {
        Counters now = read();
        if (!now.main().isAlive()) {
            return;
        }
        takeSamples();
        double wall = now.at() - last.at();
        Proc.Times times = now.times().since(last.times());
        double sleep = wall - times.run() - times.ready();
        long sleepsBefore = sleeps;
        sleeps = sleep > NOTICEABLE * wall ? main.sleeps() : sleeps;
        sleepsNow = sleep > NOTICEABLE * wall
                && (sleeps > sleepsBefore || now.main().state() != 'R' || sleepsNow);
        sleep = sleepsNow ? sleep : 0;
        long ownTicks = now.main().ticks() - last.main().ticks();
        if (now.allTicks() - last.allTicks() - ownTicks > 50 * wall) {
            asleep.replaceAll(one ->
                    one.kind() == Usage.Kind.IDLE ? Whereabouts.of(Usage.Kind.COMPUTE, "its other threads") : one);
        }

        double inKernel = (double) (now.main().kernelTicks() - last.main().kernelTicks()) / Math.max(1, ownTicks);
        double unseen = profiler.filter(own -> !own.seesKernel()).isPresent()
                ? (wall - sleep) * kernel.shareOf(times.run(), inKernel, running.size(), period)
                : 0;
        kernel.note(running, period, asleep, sleep);
        kernel.noteFiles(
                files.flatMap(FileCalls::take),
                wall - sleep,
                part(Usage.Kind.IO, running, Math.max(0, wall - sleep - unseen)));
        kernel.share(
                unseen,
                now.main().faults() - last.main().faults(),
                since(last, now),
                now.disk() - last.disk(),
                sockets,
                this::add);
        if (!timesFiles()) {
            files.ifPresent(FileCalls::close);
            files.filter(_ -> kernel.isInDoubt(window)).ifPresent(FileCalls::search);
        }
        guessedSeconds += unseen;
        double waited = part(Usage.Kind.GPU_WAIT, running, wall - sleep) + part(Usage.Kind.GPU_WAIT, asleep, sleep);
        double proxied = code.map(own -> own.proxy.seconds()).orElse(0.0);
        behindNccl = waited > 0 ? Math.min(1, proxied / waited) : 0;
        samplesAtPeriod += running.size();
        share(Math.max(0, wall - sleep - unseen), sleep);
        tell(now.at(), gpuUse);
        last = now;
        // A large pool takes long to read.
        if (now.at() - threadsAt >= window * (threads.size() > 8 ? 4 : 0.9)) {
            threads.read(now.at() - threadsAt);
            threadsAt = now.at();
        }
        // A new period loses what has passed of the last, so a thread that seldom runs keeps one for longer.
        boolean widens = profile.window() > 1.2 * window;
        window = widens ? profile.window() : window;
        if (profiler.isPresent() && (widens || samplesAtPeriod >= SAMPLES_A_WINDOW)) {
            kernel.noteUnsampled(period / 2);
            profiler.get().setPeriod(nextPeriod());
        }
    }

    private static double part(Usage.Kind kind, List<Whereabouts> some, double time) {
        return time * some.stream().filter(one -> one.kind() == kind).count() / Math.max(1, some.size());
    }

    private Usage.Io since(Counters from, Counters to) {
        return new Usage.Io(
                to.io().readBytes() - from.io().readBytes(),
                to.io().writtenBytes() - from.io().writtenBytes(),
                to.io().reads() - from.io().reads(),
                to.io().writes() - from.io().writes(),
                synchronous);
    }

    /** Time that has no sample yet waits for the next. */
    private void share(double run, double sleep) {
        unsharedRun = share(running, unsharedRun + run);
        unsharedSleep = share(asleep, unsharedSleep + sleep);
        slept += sleep;
    }

    private double share(List<Whereabouts> some, double time) {
        some.forEach(one -> add(one, time / some.size()));
        samples += some.size();
        double left = some.isEmpty() ? time : 0;
        some.clear();
        return left;
    }

    private void add(Whereabouts one, double time) {
        double part = one.kind() == Usage.Kind.GPU_WAIT ? behindNccl * time : 0;
        count(one, time - part);
        if (part > 0) {
            count(
                    new Whereabouts(
                            Usage.Kind.COMMUNICATION, "NCCL, behind " + one.function(), one.caller(), one.path()),
                    part);
        }
    }

    private void count(Whereabouts one, double time) {
        if (time > 0) {
            inWindow.add(one.kind(), time);
            spots.add(new Spot(one.kind(), one.function(), one.caller()), time);
            profile.add(one, time);
        }
    }

    private void tell(double at, Optional<Double> gpuUse) {
        endedAt = at;
        if (inWindow.total() > 0) {
            profile.add(last.at(), at, inWindow.shares(), resident, gpuUse);
        }
        seconds.add(inWindow);
        inWindow = new TimeByKind();
    }

    /** The rank has ended and its counters are gone, so the last window goes by its samples alone. */
    void close() {
        takeSamples();
        double at = profile.now();
        double wall = at - last.at();
        double run = asleep.isEmpty() || profiler.isEmpty()
                ? wall * running.size() / Math.max(1, running.size() + asleep.size())
                : Math.min(wall, running.size() * period);

        share(run, asleep.isEmpty() ? 0 : wall - run);
        tell(at, Optional.empty());
        files.ifPresent(FileCalls::close);
        profiler.ifPresent(Profiler::close);
        profiler = Optional.empty();
    }

    /** Whether much of its time had to be guessed at. */
    boolean isGuessed() {
        return guessedSeconds > 0.1 * (endedAt - first.at()) && guessedSeconds > 1;
    }

    /** Whether it ran for some time that no sample shows. */
    boolean isUnsampled() {
        return (unsharedRun > 1 && unsharedRun > 0.2 * (endedAt - first.at())) || spared > Math.max(20, samples / 4);
    }

    Usage soFar(int rank, long peakResident, Optional<String> gpu) {
        double all = seconds.total();
        return new Usage(
                rank,
                Host.name(),
                Usage.rounded(endedAt - first.at()),
                samples + (int) (guessedSeconds * SAMPLES_A_WINDOW / window),
                all == 0 || isUnsampled() ? Optional.empty() : Optional.of(seconds.shares()),
                spots.largest(TOLD_SPOTS).stream()
                        .map(spot -> new Usage.Spot(
                                spot.getKey().kind(),
                                spot.getKey().function(),
                                spot.getKey().caller(),
                                Usage.rounded(spot.getValue() / all)))
                        .filter(spot -> spot.share() >= 0.01)
                        .toList(),
                threads.busy(),
                threads.cores(),
                (last.allTicks() - first.allTicks()) / 100.0,
                Usage.rounded(threads.coreWait()),
                peakResident,
                since(first, last),
                gpu);
    }
}
