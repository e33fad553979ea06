package dev.gatun.mpi;

import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Lets into MPI only the threads that its level allows, and none once it has finished. */
final class ThreadGuard {
    private static final int SHUT = Integer.MIN_VALUE / 2;
    private static final ScopedValue<Boolean> CALLED_BACK = ScopedValue.newInstance();

    final ThreadLevel level;
    private final Thread owner = Thread.currentThread();
    private final boolean ownerOnly;
    /** The threads inside, or about {@link #SHUT}. Where only the owner may enter, it goes uncounted. */
    private final AtomicInteger inside = new AtomicInteger();

    private final AtomicInteger pending = new AtomicInteger();
    private final AtomicInteger open = new AtomicInteger();
    /** Spares the other calls a look at {@link #CALLED_BACK}. */
    private final AtomicInteger callbacks = new AtomicInteger();

    private volatile boolean shut;
    // Where only the owner may enter, these two stand in, and a call costs one comparison. Only the owner writes them.
    private @Nullable Thread freeToEnter;
    private int ownersPending;

    ThreadGuard(ThreadLevel level) {
        this.level = level;
        ownerOnly = level.compareTo(ThreadLevel.FUNNELED) <= 0;
        freeToEnter = ownerOnly ? owner : null;
    }

    void enter() {
        refuseCallback();
        if (!Thread.currentThread().equals(freeToEnter)) {
            enterCounted();
        }
    }

    private void refuseCallback() {
        if (callbacks.get() > 0 && CALLED_BACK.isBound()) {
            throw new IllegalStateException("an operation's function cannot call MPI");
        }
    }

    private void enterCounted() {
        if (ownerOnly) {
            requireOwner();
            throw finished();
        }
        int others;
        while ((others = inside.getAndIncrement()) < 0) {
            leave();
            if (shut) {
                throw finished();
            }
            // The owner is deciding whether it can finish.
            Thread.onSpinWait();
        }
        if (others > 0 && level == ThreadLevel.SERIALIZED) {
            leave();
            throw new WrongThreadException("another thread is in MPI, and its thread level is SERIALIZED");
        }
    }

    void leave() {
        if (!ownerOnly) {
            inside.decrementAndGet();
        }
    }

    /** Runs the program's code from within MPI. */
    void callBack(Runnable work) {
        callbacks.incrementAndGet();
        try {
            ScopedValue.where(CALLED_BACK, true).run(work);
        } finally {
            callbacks.decrementAndGet();
        }
    }

    void requireOwner() {
        if (!owner.equals(Thread.currentThread())) {
            throw new WrongThreadException("only thread '" + owner.getName() + "', which started MPI at the level "
                    + level + ", may make this call");
        }
    }

    void countPending(int change) {
        if (ownerOnly) {
            ownersPending += change;
        } else {
            pending.addAndGet(change);
        }
    }

    /** For what MPI_Finalize would lose, or wait for. */
    void countOpen(int change) {
        open.addAndGet(change);
    }

    /** Keeps all threads out for good, but for the owner while it runs {@code last}. It refuses if MPI is in use. */
    void shut(Runnable last) {
        refuseCallback();
        if (!inside.compareAndSet(0, SHUT)) {
            throw new IllegalStateException("another thread is still in MPI");
        }
        int requests = pending.get() + ownersPending;
        int others = open.get();
        if (requests > 0 || others > 0) {
            inside.addAndGet(-SHUT);
            throw new IllegalStateException(
                    requests > 0
                            ? requests + " request(s) are still pending: await them first"
                            : others
                                    + " window(s), file(s) or matched message(s) are left: close or receive them first");
        }
        shut = true;
        freeToEnter = owner;
        try {
            last.run();
        } finally {
            freeToEnter = null;
        }
    }

    /** As this thread sees it. */
    boolean isShut() {
        return shut && !Thread.currentThread().equals(freeToEnter);
    }

    private static IllegalStateException finished() {
        return new IllegalStateException("MPI has finished");
    }
}
