package dev.gatun.mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.gatun.internal.Memory;
import dev.gatun.internal.Transfer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One of MPI's requests. One that is not persistent closes itself when it completes. */
final class MpiRequest extends Transfer implements PersistentRequest {
    private interface Call {
        int make(
                MpiCalls calls,
                MemorySegment data,
                int count,
                long type,
                int peer,
                int tag,
                long comm,
                MemorySegment request);
    }

    private final Channel channel;
    private final Engine mpi;
    private final Messaging.Plan plan;
    private final boolean receives;
    private final boolean persistent;
    private final MemorySegment handle;
    private final MemorySegment flag;
    private final MemorySegment status;
    private final @Nullable AtomicBoolean inUse;
    private boolean hasStatus;
    private boolean cancelled;

    MpiRequest(Channel channel, Messaging.Plan plan, boolean persistent) {
        super(Memory.of(plan.data().buffer()));
        this.channel = channel;
        this.plan = plan;
        this.persistent = persistent;
        mpi = channel.mpi;
        receives = plan.receives();
        MemorySegment memory = Arena.ofAuto().allocate(2 * Long.BYTES + Constants.STATUS_BYTES, Long.BYTES);
        handle = memory.asSlice(0, Long.BYTES);
        flag = memory.asSlice(Long.BYTES, Integer.BYTES);
        status = receives ? memory.asSlice(2 * Long.BYTES) : mpi.constants.statusIgnore;
        inUse = mpi.gate.level == ThreadLevel.MULTIPLE ? new AtomicBoolean() : null;
        try {
            if (persistent) {
                try (var _ = channel.enter()) {
                    make();
                }
            } else {
                start();
            }
        } catch (RuntimeException e) {
            letGo();
            throw e;
        }
    }

    @Override
    protected void enter() {
        mpi.gate.enter();
        if (inUse != null && !inUse.compareAndSet(false, true)) {
            mpi.gate.leave();
            throw new WrongThreadException("another thread is using this request");
        }
    }

    @Override
    protected void leave() {
        if (inUse != null) {
            inUse.set(false);
        }
        mpi.gate.leave();
    }

    @Override
    protected void begin() {
        hasStatus = false;
        cancelled = false;
        if (persistent) {
            mpi.check("MPI_Start", mpi.calls.start(handle));
        } else {
            make();
        }
        mpi.gate.countPending(1);
    }

    private void make() {
        Call call = receives
                ? (persistent ? MpiCalls::recvInit : MpiCalls::irecv)
                : (persistent ? MpiCalls::sendInit : MpiCalls::isend);
        mpi.check(
                receives ? "starting a receive" : "starting a send",
                call.make(
                        mpi.calls,
                        plan.pointer(),
                        plan.count(),
                        plan.type(),
                        plan.peer(),
                        plan.tag(),
                        channel.handle,
                        handle));
    }

    @Override
    protected boolean complete(boolean block) {
        if (block) {
            mpi.check("MPI_Wait", mpi.calls.await(handle, status));
        } else {
            mpi.check("MPI_Test", mpi.calls.test(handle, flag, status));
            if (flag.get(JAVA_INT, 0) == 0) {
                return false;
            }
        }
        if (cancelled) {
            mpi.check("MPI_Test_cancelled", mpi.calls.testCancelled(status, flag));
        }
        hasStatus = receives && !(cancelled && flag.get(JAVA_INT, 0) != 0);
        return true;
    }

    @Override
    protected void askToCancel() {
        if (receives && !cancelled && !isFromNobody()) {
            mpi.check("MPI_Cancel", mpi.calls.cancel(handle));
            cancelled = true;
        }
    }

    @Override
    public Optional<Status> status() {
        try (Frame frame = mpi.enter()) {
            requireNotPending();
            return hasStatus ? Optional.of(isFromNobody() ? Frame.FROM_NOBODY : frame.read(status)) : Optional.empty();
        }
    }

    /** MPICH 4.0 leaves the status of such a receive unset, and refuses to cancel it. */
    private boolean isFromNobody() {
        return plan.peer() == mpi.constants.noRank;
    }

    @Override
    protected void ended() {
        mpi.gate.countPending(-1);
        if (!persistent) {
            letGo();
        }
    }

    @Override
    protected void free() {
        mpi.check("MPI_Request_free", mpi.calls.requestFree(handle));
    }

    @Override
    protected boolean isOrphaned() {
        return mpi.gate.isShut();
    }
}
