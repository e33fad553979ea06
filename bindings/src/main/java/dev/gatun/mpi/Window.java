package dev.gatun.mpi;

import dev.gatun.generated.calls.MpiCalls;
import dev.gatun.generated.calls.MpiCalls.Form;
import dev.gatun.internal.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Memory that ranks read and write in each other, with no matching call on the other side: {@code MPI_Win}. See
 * {@link Communicator#allocateWindow(long)}.
 *
 * <p>An access needs an epoch: between two {@link #fence}s, under a {@link #lock}, or from {@link #startAccess}. It has
 * completed only once that epoch has ended or been {@link #flush}ed. Until then its slices must not be touched, and their
 * buffers cannot be closed. An access with no epoch, or outside its target's memory, throws.
 *
 * <p>It is not {@link AutoCloseable}, for the reason that {@link Mpi} is not: {@link #close} waits for other ranks, and must not run while an exception is on its way out.
 */
public final class Window {
    /** Who else may hold a lock at the same time. */
    public enum Lock {
        /** No rank. */
        EXCLUSIVE,
        /** Any that also shares it. */
        SHARED
    }

    private static final Set<Assertion> OF_ACCESS = EnumSet.of(Assertion.NO_CHECK);
    private static final Set<Assertion> OF_EXPOSURE =
            EnumSet.of(Assertion.NO_CHECK, Assertion.NO_STORE, Assertion.NO_PUT);
    private static final Set<Assertion> OF_FENCE = EnumSet.complementOf(EnumSet.of(Assertion.NO_CHECK));

    private final MpiRuntime mpi;
    private final WindowMemory memory;
    private final NativeHandle handle;
    private final long value;
    private final Group group;
    private final Epochs epochs = new Epochs();
    private final WindowAccess access;

    private Window(CommHandle comm, CallArguments call, Function<CallArguments, WindowMemory> maker) {
        mpi = comm.mpi;
        group = Groups.of(comm, false, call);
        memory = maker.apply(call);
        value = memory.handle();
        handle = new NativeHandle("window", value);
        access = new WindowAccess(mpi, handle, memory.sizes(), epochs);
        call.calls.winSetErrhandler(value, mpi.constants.handle("ERRORS_RETURN"));
        mpi.guard.countOpen(1);
    }

    static Window make(CommHandle comm, Function<CallArguments, WindowMemory> maker) {
        comm.requireIntra("windows");
        try (CallArguments call = comm.enter()) {
            return new Window(comm, call, maker);
        }
    }

    /** Its ranks. */
    public Group group() {
        return group;
    }

    /** The size of a rank's part. */
    public long byteSize(int rank) {
        return memory.sizes()[member(rank)];
    }

    /** This rank's part. If the window allocated it, it closes with the window. */
    public Buffer buffer() {
        return memory.own();
    }

    /**
     * This rank's part, for Java to read and write.
     *
     * @throws UnsupportedOperationException if it is on a device
     */
    public MemorySegment segment() {
        if (memory.own().isOnDevice()) {
            throw new UnsupportedOperationException("the window's memory is on a device");
        }
        return Memory.of(memory.own()).pointer();
    }

    /**
     * Any rank's part of a {@linkplain Communicator#allocateSharedWindow(long) shared window}, for Java to read and write until
     * the window closes. Order such accesses by {@link #fence}, or by {@link #sync} on both sides of a message.
     *
     * @throws UnsupportedOperationException if the window is not a shared one
     */
    @SuppressWarnings("restricted")
    public MemorySegment segment(int rank) {
        Arena scope = memory.shared();
        if (scope == null) {
            throw new UnsupportedOperationException("only a shared window shows other ranks' memory");
        }
        try (CallArguments call = enter()) {
            call.calls.winSharedQuery(
                    value, member(rank), call.scratch.holding(0), call.scratch.holding(0), call.result());
            return MemorySegment.ofAddress(call.resultAsLong()).reinterpret(byteSize(rank), scope, null);
        }
    }

    /** Writes to a rank's part. */
    public void put(Slice from, Target to) {
        access.put(Form.BLOCKING, from, to);
    }

    /** Reads from a rank's part. */
    public void get(Target from, Slice to) {
        access.get(Form.BLOCKING, from, to);
    }

    /** Combines items into a rank's part, each atomically, by an {@link Op} or {@link WindowOp#REPLACE}. */
    public void accumulate(Slice from, Target to, Operation op) {
        access.accumulate(Form.BLOCKING, from, to, op);
    }

    /**
     * As {@link #accumulate}, and fetches what was there: {@code MPI_Get_accumulate}, or for one number
     * {@code MPI_Fetch_and_op}. With {@link WindowOp#NO_OP}, {@code from} is not read, and may be {@code before}.
     */
    public void getAndAccumulate(Slice from, Target target, Slice before, Operation op) {
        access.getAndAccumulate(Form.BLOCKING, from, target, before, op);
    }

    /** Atomically writes one integer if the expected one is there, and fetches what was. */
    public void compareAndSwap(Slice expected, Slice value, Target target, Slice before) {
        requireSwapWorks(target);
        access.compareAndSwap(expected, value, target, before);
    }

    /** As {@link #getAndAccumulate} of one long, complete when it returns what was there. It needs a lock. */
    public long getAndAccumulateLong(long value, Target target, Operation op) {
        return access.getAndAccumulateLong(value, target, op);
    }

    /** As {@link #compareAndSwap} of one long, complete when it returns what was there. It needs a lock. */
    public long compareAndSwapLong(long expected, long value, Target target) {
        requireSwapWorks(target);
        return access.compareAndSwapLong(expected, value, target);
    }

    private void requireSwapWorks(Target target) {
        if (!memory.swapsOwnItems() && group.rank().equals(OptionalInt.of(target.rank))) {
            throw new MpiException(
                    "on one node, Open MPI 4 crashes in a rank's compare-and-swap on its own buffer: use allocateWindow");
        }
    }

    /** A {@link #put} under a lock, whose request completes once {@code from} may be changed: {@code MPI_Rput}. */
    public Request startPut(Slice from, Target to) {
        return Objects.requireNonNull(access.put(Form.NON_BLOCKING, from, to));
    }

    /** A {@link #get} under a lock, whose request completes once {@code to} is filled. */
    public Request startGet(Target from, Slice to) {
        return Objects.requireNonNull(access.get(Form.NON_BLOCKING, from, to));
    }

    /** An {@link #accumulate} under a lock, whose request completes once {@code from} may be changed. */
    public Request startAccumulate(Slice from, Target to, Operation op) {
        return Objects.requireNonNull(access.accumulate(Form.NON_BLOCKING, from, to, op));
    }

    /** A {@link #getAndAccumulate} under a lock, whose request completes once {@code before} is filled. */
    public Request startGetAndAccumulate(Slice from, Target target, Slice before, Operation op) {
        return Objects.requireNonNull(access.getAndAccumulate(Form.NON_BLOCKING, from, target, before, op));
    }

    /** Completes every rank's accesses since the last fence, and allows new ones to all ranks. It is a collective. */
    public void fence(Assertion... assertions) {
        try (CallArguments call = enter()) {
            int bits = Assertion.bits(assertions, OF_FENCE, mpi.constants);
            epochs.fence(!List.of(assertions).contains(Assertion.NO_SUCCEED), () -> call.calls.winFence(bits, value));
        }
    }

    /** Allows accesses to one rank, which takes no part, until {@link #unlock}. */
    public void lock(int rank, Lock lock, Assertion... assertions) {
        try (CallArguments call = enter()) {
            int bits = Assertion.bits(assertions, OF_ACCESS, mpi.constants);
            int kind = mpi.constants.number("LOCK_" + lock.name());
            epochs.begin(Epochs.Kind.LOCK, member(rank), _ -> true, () -> call.calls.winLock(kind, rank, bits, value));
        }
    }

    /** Completes the accesses to a rank, and gives its lock up. */
    public void unlock(int rank) {
        end(Epochs.Kind.LOCK, member(rank), calls -> calls.winUnlock(rank, value));
    }

    /** Takes a shared lock on every rank. It is not a collective. */
    public void lockAll(Assertion... assertions) {
        try (CallArguments call = enter()) {
            int bits = Assertion.bits(assertions, OF_ACCESS, mpi.constants);
            epochs.begin(Epochs.Kind.LOCK_ALL, Epochs.ALL, _ -> true, () -> call.calls.winLockAll(bits, value));
        }
    }

    /** Completes all accesses, and ends {@link #lockAll}. */
    public void unlockAll() {
        end(Epochs.Kind.LOCK_ALL, Epochs.ALL, calls -> calls.winUnlockAll(value));
    }

    /** Completes the accesses so far to a rank, on both sides, and keeps the lock. */
    public void flush(int rank) {
        flush(member(rank), calls -> calls.winFlush(rank, value));
    }

    /** As {@link #flush}, for every rank that is locked. */
    public void flushAll() {
        flush(Epochs.ALL, calls -> calls.winFlushAll(value));
    }

    /** As {@link #flush}, on this side alone: the slices are free, but the target may not have been written. */
    public void flushLocal(int rank) {
        flush(member(rank), calls -> calls.winFlushLocal(rank, value));
    }

    /** As {@link #flushLocal}, for every rank that is locked. */
    public void flushLocalAll() {
        flush(Epochs.ALL, calls -> calls.winFlushLocalAll(value));
    }

    /** Under a lock, orders Java's own reads and writes of the window against those of other ranks. */
    public void sync() {
        try (CallArguments call = enter()) {
            epochs.join(Epochs.ALL, true, call);
            call.calls.winSync(value);
        }
    }

    /** Lets these ranks access this one, each between its {@link #startAccess} and {@link #endAccess}: {@code MPI_Win_post}. */
    public void expose(Group origins, Assertion... assertions) {
        try (CallArguments call = enter()) {
            int bits = Assertion.bits(assertions, OF_EXPOSURE, mpi.constants);
            long members = Groups.within(group, origins, call);
            epochs.begin(Epochs.Kind.EXPOSURE, Epochs.ALL, _ -> false, () -> call.calls.winPost(members, bits, value));
        }
    }

    /** Waits until they all have, and ends {@link #expose}: {@code MPI_Win_wait}. */
    public void awaitExposure() {
        end(Epochs.Kind.EXPOSURE, Epochs.ALL, calls -> calls.winWait(value));
    }

    /** As {@link #awaitExposure}, if that would not wait. It tells whether the exposure has ended. */
    public boolean testExposure() {
        try (CallArguments call = enter()) {
            return epochs.end(Epochs.Kind.EXPOSURE, Epochs.ALL, () -> {
                call.calls.winTest(value, call.result());
                return call.resultAsInt() != 0;
            });
        }
    }

    /** Allows accesses to these ranks, which must each {@link #expose} their part to this one: {@code MPI_Win_start}. MPICH can hang if another rank has already exposed its part to this one for a later epoch: keep the groups the same from one to the next, or put a barrier between. */
    public void startAccess(Group targets, Assertion... assertions) {
        try (CallArguments call = enter()) {
            int bits = Assertion.bits(assertions, OF_ACCESS, mpi.constants);
            long members = Groups.within(group, targets, call);
            epochs.begin(
                    Epochs.Kind.ACCESS,
                    Epochs.ALL,
                    rank -> group.translate(rank, targets).isPresent(),
                    () -> call.calls.winStart(members, bits, value));
        }
    }

    /** Completes the accesses on this side, and ends {@link #startAccess}: {@code MPI_Win_complete}. */
    public void endAccess() {
        end(Epochs.Kind.ACCESS, Epochs.ALL, calls -> calls.winComplete(value));
    }

    /** The hints that MPI goes by. */
    public Map<String, String> hints() {
        try (CallArguments call = enter()) {
            return Infos.read(call, made -> call.calls.winGetInfo(value, made));
        }
    }

    /** Gives MPI hints, which it may ignore. It is a collective. */
    public void setHints(Map<String, String> hints) {
        try (CallArguments call = enter()) {
            call.calls.winSetInfo(value, Infos.made(hints, call));
        }
    }

    private void end(Epochs.Kind kind, int rank, Consumer<MpiCalls> function) {
        try (CallArguments call = enter()) {
            var _ = epochs.end(kind, rank, () -> {
                function.accept(call.calls);
                return true;
            });
        }
    }

    private void flush(int rank, Consumer<MpiCalls> function) {
        try (CallArguments call = enter()) {
            epochs.join(rank, true, call);
            epochs.flush(rank, () -> function.accept(call.calls));
        }
    }

    private CallArguments enter() {
        return mpi.enter(Form.BLOCKING, handle, false);
    }

    private int member(int rank) {
        return CommHandle.among(group.size(), rank);
    }

    /**
     * Frees the window, and the memory that it allocated. It is a collective. Closing twice does nothing.
     *
     * @throws IllegalStateException if an epoch has not ended, or a call or a request still uses the window or its memory;
     *     it then stays open
     */
    public void close() {
        handle.close(
                mpi,
                () -> {
                    epochs.requireNone();
                    memory.letGo().run();
                },
                (calls, place) -> {
                    mpi.guard.countOpen(-1);
                    calls.winFree(place);
                    memory.afterwards().release();
                });
    }
}
