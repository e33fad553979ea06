package dev.gatun.mpi;

import dev.gatun.internal.Held;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts the calls and requests that use something, so that no thread can free or change it beneath them. */
class UseCount implements Held {
    private static final int RESERVED = -1;
    private static final int CLOSED = -2;

    private final String what;
    private final AtomicInteger users = new AtomicInteger();

    UseCount(String what) {
        this.what = what;
    }

    final boolean tryAcquire() {
        for (int now = users.get(); now >= 0; now = users.get()) {
            if (users.compareAndSet(now, now + 1)) {
                return true;
            }
        }
        return false;
    }

    final void acquire() {
        if (!tryAcquire()) {
            throw refusal(users.get());
        }
    }

    @Override
    public final void release() {
        users.decrementAndGet();
    }

    final boolean tryReserve() {
        return users.compareAndSet(0, RESERVED);
    }

    /** Keeps every other user out, until {@link #unreserve} or {@link #markClosed}. */
    final void reserve() {
        int found = users.compareAndExchange(0, RESERVED);
        if (found != 0) {
            throw refusal(found);
        }
    }

    final void unreserve() {
        users.compareAndSet(RESERVED, 0);
    }

    final void markClosed() {
        users.set(CLOSED);
    }

    final boolean isClosed() {
        return users.get() == CLOSED;
    }

    private IllegalStateException refusal(int state) {
        return new IllegalStateException(
                state == CLOSED
                        ? "the " + what + " is closed"
                        : state > 0
                                ? "the " + what + " is still used by " + state + " call(s) or request(s)"
                                : "another thread is closing or changing the " + what);
    }
}
