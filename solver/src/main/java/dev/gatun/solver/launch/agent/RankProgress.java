package dev.gatun.solver.launch.agent;

import dev.gatun.solver.diagnosis.evidence.Stack;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Whether one rank makes progress: by the bytes that it moves, its threads' stacks, and its children's work. */
final class RankProgress {
    private static final int MOST_OTHER_THREADS = 4;

    /** Less may be the heartbeat of a library's thread. */
    private static final double BYTES_A_SECOND = 1e5;

    private static final int HEARTBEAT_BYTES = 1024;

    private final Proc process;
    private final Proc main;
    private final Map<Integer, Track> tracks = new HashMap<>();
    private final Map<Integer, Long> ticksByThread = new HashMap<>();
    private final Map<String, Long> counters = new HashMap<>();
    private final Optional<RankCode> code;
    private Optional<Sample> latest = Optional.empty();
    private List<Long> named = List.of();
    private List<Stack.Frame> frames = List.of();

    RankProgress(Proc process, Optional<RankCode> code) {
        this.process = process;
        this.code = code;
        main = process.thread(process.id());
    }

    /** By how much a counter has changed since the last look. */
    private long change(String name, long value) {
        return Math.abs(value - Objects.requireNonNullElse(counters.put(name, value), value));
    }

    private static long bytes(Proc task) {
        String counts = task.text("io");
        return Proc.after("rchar:", counts, 0).orElse(0)
                + Proc.after("wchar:", counts, 0).orElse(0);
    }

    /** {@code sockets} gives the text of net/tcp. */
    Track.Step look(double seconds, Function<Proc, String> sockets) {
        if (change("own bytes", bytes(main)) > 0 || change("bytes", bytes(process)) > BYTES_A_SECOND * seconds) {
            forget();
            counters.put("own bytes", bytes(main));
            return Track.Step.PROGRESS;
        }
        // The thread's last breakpoint serves to find a stall before all else.
        code.ifPresent(own -> own.files.close());
        latest = sampleMain();
        Track.Step step = latest.map(sample -> track(main).next(sample, seconds, isPython()))
                .orElseGet(this::unsampled);
        if (step == Track.Step.PROGRESS) {
            named = List.of();
        }
        if (step == Track.Step.PROGRESS || change("queues", queues(sockets.apply(process))) > 0) {
            return Track.Step.PROGRESS;
        }
        if (latest.filter(Sample::isBlocked).isEmpty()) {
            step = Collections.min(List.of(step, children(seconds)));
        }
        List<Proc> busy = process.threads().stream()
                .filter(thread -> thread.id() != main.id() && hasRun(thread))
                .limit(MOST_OTHER_THREADS)
                .toList();
        for (Proc thread : busy) {
            Optional<Sample> sample = sample(thread);
            Track.Step own = sample.map(taken -> track(thread).next(taken, seconds, isPython()))
                    .orElse(latest.isEmpty() ? Track.Step.PROGRESS : Track.Step.STUCK);
            // A thread that only wakes now and then is a helper.
            if (own == Track.Step.PROGRESS
                    || (own == Track.Step.FIRST && sample.orElseThrow().doing() == Stack.Doing.OWN_CODE)) {
                return Track.Step.PROGRESS;
            }
        }
        return step;
    }

    /** By a twentieth of a second, or more. */
    private boolean hasRun(Proc thread) {
        long ticks = thread.status().ticks();
        return ticks - Objects.requireNonNullElse(ticksByThread.put(thread.id(), ticks), ticks) >= 5;
    }

    private Track track(Proc thread) {
        return tracks.computeIfAbsent(thread.id(), _ -> new Track(thread));
    }

    private Optional<Sample> sample(Proc thread) {
        return code.flatMap(own -> own.sampler
                .take(thread, own.space(), false)
                .flatMap(sample -> track(thread).repeats(sample)
                        ? own.sampler.take(thread, own.space(), true)
                        : Optional.of(sample)));
    }

    /** A sample in the kernel's clock or a library's prologue may not unwind. */
    private Optional<Sample> sampleMain() {
        return IntStream.range(0, 4)
                .mapToObj(_ -> sample(main))
                .flatMap(Optional::stream)
                .findFirst();
    }

    /** With no stack, only a rank that has not run at all is known to have got nowhere. */
    private Track.Step unsampled() {
        boolean first = !counters.containsKey("switches");
        long ran = change("switches", main.sleeps() + main.status().ticks());
        return first ? Track.Step.FIRST : ran > 0 ? Track.Step.PROGRESS : Track.Step.UNSURE;
    }

    /** A long message changes what its sockets hold. A heartbeat's few bytes wait there too, until they are acknowledged. */
    private long queues(String sockets) {
        Set<String> own = Set.copyOf(process.targets());
        return sockets.lines()
                .map(line -> line.strip().split(" +", -1))
                .filter(fields -> fields.length > 9 && own.contains("socket:[" + fields[9] + "]"))
                .flatMap(fields -> Stream.of(fields[4].split(":", 2)))
                .mapToLong(queue -> Long.parseLong(queue, 16))
                .filter(bytes -> bytes > HEARTBEAT_BYTES)
                .sum();
    }

    /** One that only wakes may be waiting on a network, or may be a heartbeat. */
    private Track.Step children(double seconds) {
        List<Proc> all = process.descendants();
        long ticks = change(
                "children",
                all.stream().mapToLong(child -> child.status().ticks()).sum());
        long bytes = change(
                "children's bytes", all.stream().mapToLong(RankProgress::bytes).sum());
        long woke =
                change("children's sleeps", all.stream().mapToLong(Proc::sleeps).sum());
        if (ticks > Math.max(2, 10 * seconds) || bytes > BYTES_A_SECOND * seconds) {
            return Track.Step.PROGRESS;
        }
        return woke > 0 ? Track.Step.UNSURE : Track.Step.STUCK;
    }

    private boolean isPython() {
        return code.filter(RankCode::isPython).isPresent();
    }

    /** The kernel asks as much of whoever reads this file. */
    private boolean isTraceable() {
        return !main.text("syscall").isEmpty()
                && main.count("status", "TracerPid:").orElse(0) == 0;
    }

    /** Whether its stack was wanted at the last look, and could not be taken. */
    boolean isHidden() {
        return latest.isEmpty() && counters.containsKey("switches") && code.isPresent() && !isTraceable();
    }

    /** Where it is. It is sampled now, unless the last look has done that. */
    Stack stack(int rank, Consumer<String> lost) {
        Optional<Sample> sample = latest.or(this::sampleMain);
        if (sample.isEmpty()) {
            Proc.Status status = main.status();
            String kernel = main.text("wchan");
            return new Stack(
                    List.of(rank),
                    status.isStopped()
                            ? Stack.Doing.STOPPED
                            : status.state() == 'R'
                                    ? Stack.Doing.UNKNOWN
                                    : status.state() == 'D' ? Stack.Doing.IO : Stack.Doing.WAITING,
                    kernel.length() < 2 || status.state() == 'R'
                            ? List.of()
                            : List.of(Stack.Frame.of("the kernel's " + kernel, "", 0)));
        }
        if (!sample.get().place().equals(named)) {
            named = sample.get().place();
            RankCode own = code.orElseThrow();
            frames = isPython()
                    ? pythonFrames(lost)
                    : own.sampler.symbols.frames(sample.get().own(), own.space(), true);
        }
        return sample.get()
                .with(sample.get().call() + awaitedChild(sample.get().call()))
                .stack(rank, frames);
    }

    /** What holds up the child that it waits for, if it does. */
    private String awaitedChild(String call) {
        return !call.matches("wait(pid|id|4)?|system|pclose|do_system")
                ? ""
                : process.descendants().stream()
                        .reduce((_, last) -> last)
                        .map(child -> " for " + child.text("comm")
                                + (child.text("wchan").matches(".*pipe_(write|wait).*") ? Stack.ON_FULL_PIPE : ""))
                        .orElse("");
    }

    private List<Stack.Frame> pythonFrames(Consumer<String> lost) {
        try {
            return Tools.pythonFrames(process.id());
        } catch (IOException _) {
            // It also fails on an interpreter that is ending.
            if (!Tools.hasPySpy()) {
                lost.accept("Python's frames: put py-spy on the nodes' PATH, or use the bundle, which has it");
            }
            return List.of();
        }
    }

    /** What was seen before a gap in the looks shows nothing of the time after it. */
    void forget() {
        tracks.values().forEach(Track::close);
        tracks.clear();
        counters.clear();
        latest = Optional.empty();
        named = List.of();
    }
}
