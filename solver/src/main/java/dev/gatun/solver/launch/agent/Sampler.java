package dev.gatun.solver.launch.agent;

import dev.gatun.os.Modules;
import dev.gatun.os.Profiler;
import dev.gatun.os.Tracer;
import dev.gatun.os.Unwinder;
import dev.gatun.solver.diagnosis.evidence.Stack;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** Takes threads' stacks, in the way that disturbs each least. */
final class Sampler {
    /** By x86-64's numbers: poll, select, pause, nanosleep, wait4, futex, restart_syscall, clock_nanosleep, waitid, pselect6 and ppoll. A stop changes none of them. */
    private static final Set<Long> UNDISTURBED = Set.of(7L, 23L, 34L, 35L, 61L, 202L, 219L, 230L, 247L, 270L, 271L);

    private static final Duration SOON = Duration.ofNanos(200_000);

    private static final int MOST_NAPS = 1000;
    private static final int HASHED_FRAMES = 8;
    private static final int HASHED_BYTES = 1024;
    private static final int MOST_GUESSES = 8;

    final Symbols symbols;
    final Calls calls;
    private final Tracer tracer = new Tracer();
    private final StopGuard guard = new StopGuard();
    private final Unwinder unwinder;

    Sampler(Modules modules) {
        symbols = new Symbols(modules);
        calls = new Calls(symbols, tracer);
        unwinder = new Unwinder(modules);
    }

    /**
     * For a look at its progress. Empty if it may not be seen, or is one of a library's own threads.
     *
     * @param exact whether its floating-point registers are wanted, which takes a stop
     */
    Optional<Sample> take(Proc thread, AddressSpace space, boolean exact) {
        char state = thread.status().state();
        Optional<SystemCall> call = SystemCall.of(thread);
        Optional<Tracer.Snapshot> copy = call.isEmpty()
                ? state == 'R' ? ofRunning(thread, exact) : Optional.empty()
                : state == 'S' && UNDISTURBED.contains(call.get().number())
                        ? tracer.stop(thread.id())
                        : Optional.empty();
        if (space.isEmpty() || (copy.isEmpty() && call.isEmpty())) {
            return Optional.empty();
        }
        Tracer.Snapshot snapshot = copy.orElseGet(() -> ofSleeping(thread, call.orElseThrow()));
        List<Unwinder.Level> levels =
                copy.isPresent() ? walk(thread, space, snapshot).levels() : walkGuessing(thread, space, snapshot);
        Stack.Doing doing = call.filter(own -> own.number() >= 0)
                .map(own -> state == 'D' || own.isInputOutput() ? Stack.Doing.IO : Stack.Doing.WAITING)
                .orElse(Stack.Doing.OWN_CODE);
        return sample(thread, space, snapshot, levels, doing)
                .map(sample -> state == 'T' || state == 't' ? sample.stopped() : sample);
    }

    private Optional<Tracer.Snapshot> ofRunning(Proc thread, boolean exact) {
        Optional<Tracer.Snapshot> stopped = exact ? byStopping(thread) : Optional.empty();
        if (stopped.isPresent()) {
            return stopped;
        }
        Optional<Profiler> opened = Profiler.once(SOON, thread.id());
        if (opened.isEmpty()) {
            return byStopping(thread);
        }
        try (Profiler profiler = opened.get()) {
            // It may have to wait for a core. If it runs and gives no sample, it is in the kernel.
            long ticks = thread.status().ticks();
            for (int nap = 0; nap < MOST_NAPS; nap++) {
                LockSupport.parkNanos(5 * SOON.toNanos());
                List<Tracer.Snapshot> copies = profiler.take();
                if (!copies.isEmpty()
                        || thread.status().state() != 'R'
                        || thread.status().ticks() > ticks + 2) {
                    return copies.stream().findFirst();
                }
            }
            return Optional.empty();
        }
    }

    /** Whether the library whose file has this start made the thread. Empty unless it is seen running. */
    Optional<Boolean> startedIn(Proc thread, AddressSpace space, String library) {
        return (thread.status().state() == 'R' ? ofRunning(thread, false) : Optional.<Tracer.Snapshot>empty())
                .flatMap(copy -> walk(thread, space, copy).levels().reversed().stream()
                        .map(level -> symbols.of(level, space))
                        .filter(site -> site.owner() != Symbols.Owner.SYSTEM)
                        .findFirst())
                .map(site -> site.file().startsWith(library));
    }

    /** Empty if a stop might disturb it. */
    Optional<Tracer.Snapshot> byStopping(Proc thread) {
        return guard.allows(thread) ? tracer.stop(thread.id()) : Optional.empty();
    }

    Optional<Sample> ofEnded(Proc process, AddressSpace space, Tracer.Snapshot copy) {
        return sample(process, space, copy, levels(space, copy), Stack.Doing.WAITING);
    }

    /** Of a copy from some time ago, which must do without the frames beyond it. */
    List<Unwinder.Level> levels(AddressSpace space, Tracer.Snapshot copy) {
        return unwinder.walk(copy.registers(), space::toOurs, copy::word).levels();
    }

    /** Some of its stack, with no stop and no registers. */
    Tracer.Snapshot stackFrom(Proc thread, long address) {
        return tracer.ofSleeping(thread.id(), address, 0);
    }

    /** With no stop. */
    List<Unwinder.Level> levels(Proc thread, AddressSpace space, SystemCall call) {
        return walkGuessing(thread, space, ofSleeping(thread, call));
    }

    private Tracer.Snapshot ofSleeping(Proc thread, SystemCall call) {
        return tracer.ofSleeping(thread.id(), call.stackPointer(), call.programCounter());
    }

    /** The copy has the innermost frames. The outer ones do not change so quickly. */
    private byte[] bytes(Proc thread, Tracer.Snapshot snapshot, long address, int count) {
        int at = (int) (address - snapshot.stackStart());
        return snapshot.has(address, count)
                ? Arrays.copyOfRange(snapshot.stack(), at, at + count)
                : tracer.read(thread.id(), address, count);
    }

    private Unwinder.Walk walk(Proc thread, AddressSpace space, Tracer.Snapshot snapshot) {
        return unwinder.walk(
                snapshot.registers(),
                space::toOurs,
                address -> snapshot.has(address, Long.BYTES)
                        ? snapshot.word(address)
                        : ByteBuffer.wrap(Arrays.copyOf(tracer.read(thread.id(), address, Long.BYTES), Long.BYTES))
                                .order(ByteOrder.LITTLE_ENDIAN)
                                .getLong());
    }

    /** A thread that was not stopped does not show its frame pointer. That points at an older one, beside an address of code. */
    private List<Unwinder.Level> walkGuessing(Proc thread, AddressSpace space, Tracer.Snapshot snapshot) {
        Unwinder.Walk first = walk(thread, space, snapshot);
        Unwinder.Walk latest = first;
        int guesses = 0;
        for (long at = (first.levels().getLast().stackPointer() + 15) & -16;
                !reachesStart(space, latest) && guesses < MOST_GUESSES && snapshot.has(at, 16);
                at += 16) {
            if (space.toOurs(snapshot.word(at + Long.BYTES)) != 0) {
                guesses++;
                snapshot.registers()[Tracer.FRAME_POINTER] = at;
                latest = walk(thread, space, snapshot);
            }
        }
        return (reachesStart(space, latest) ? latest : first).levels();
    }

    /** The C library starts every thread. */
    private boolean reachesStart(AddressSpace space, Unwinder.Walk walk) {
        return walk.isWhole()
                && walk.levels().size() > 2
                && symbols.of(walk.levels().get(walk.levels().size() - 2), space)
                                .owner()
                        == Symbols.Owner.SYSTEM;
    }

    private Optional<Sample> sample(
            Proc thread,
            AddressSpace space,
            Tracer.Snapshot snapshot,
            List<Unwinder.Level> levels,
            Stack.Doing otherwise) {
        Calls.Split split = calls.split(levels, space, otherwise);
        return split.own().isEmpty()
                ? Optional.empty()
                : Optional.of(new Sample(
                        split.doing(),
                        split.own(),
                        calls.name(split, thread, space),
                        space.toTheirs(split.own().getFirst().address()),
                        state(thread, snapshot, levels.subList(split.inside().size(), levels.size()))));
    }

    /** A loop's counter is in a register, or near one end of a frame. */
    private long state(Proc thread, Tracer.Snapshot snapshot, List<Unwinder.Level> levels) {
        Unwinder.Level first = levels.getFirst();
        long hash = first.isCurrent()
                ? Arrays.hashCode(Arrays.copyOf(snapshot.registers(), Tracer.PROGRAM_COUNTER))
                        + 31L * snapshot.vectors()
                : first.saved();
        for (int at = 0; at < Math.min(HASHED_FRAMES, levels.size() - 1); at++) {
            long start = at == 0 && first.isCurrent()
                    ? snapshot.stackStart()
                    : levels.get(at).stackPointer();
            long end = levels.get(at + 1).stackPointer();
            int count = Math.clamp(end - start, 0, HASHED_BYTES);
            hash = 1_000_003 * hash
                    + 31L * Arrays.hashCode(bytes(thread, snapshot, start, count))
                    + Arrays.hashCode(bytes(thread, snapshot, end - count, count));
        }
        return hash;
    }
}
