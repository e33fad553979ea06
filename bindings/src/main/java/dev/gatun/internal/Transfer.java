package dev.gatun.internal;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The life of a request, whichever library carries it. It holds its buffers until it is closed, and using it
 * allocates nothing.
 */
public abstract class Transfer {
    /** Lest the collector free memory that a library still uses, if the program drops a request. */
    private static final Set<Transfer> OPEN = ConcurrentHashMap.newKeySet();

    private final Held[] held;
    private volatile boolean closed;
    private boolean pending;

    /** Takes over the duty to release these. */
    protected Transfer(List<Held> held, boolean started) {
        this.held = held.toArray(new Held[0]);
        pending = started;
        OPEN.add(this);
    }

    /** Refuses a thread that may not use the request now. */
    protected abstract void enter();

    protected void enterToClose() {
        enter();
    }

    protected void leave() {}

    protected abstract void begin();

    /**
     * Moves a started transfer along, to its end if {@code block}, and tells whether it has completed. If it throws, it
     * has.
     */
    protected abstract boolean complete(boolean block);

    protected abstract void askToCancel();

    /** Called once a start has run its course, well or badly. */
    protected void ended() {}

    protected abstract void free();

    /** Whether its library is shut down, so that nothing can be pending any more, and nothing freed. */
    protected abstract boolean isOrphaned();

    public final void start() {
        enter();
        try {
            if (pending || closed) {
                throw new IllegalStateException(closed ? "the request is closed" : "the request is already pending");
            }
            for (Held thing : held) {
                thing.requireOpen();
            }
            begin();
            pending = true;
        } finally {
            leave();
        }
    }

    public final boolean isPending() {
        return pending;
    }

    public final boolean test() {
        return advance(false);
    }

    public final void await() {
        var _ = advance(true);
    }

    private boolean advance(boolean block) {
        enter();
        try {
            if (!pending) {
                return true;
            }
            boolean done = true;
            try {
                done = complete(block);
                return done;
            } finally {
                if (done) {
                    pending = false;
                    ended();
                }
            }
        } finally {
            leave();
        }
    }

    public final void cancel() {
        enter();
        try {
            if (pending) {
                askToCancel();
            }
        } finally {
            leave();
        }
    }

    public final void close() {
        if (closed || isOrphaned()) {
            letGo();
            return;
        }
        enterToClose();
        try {
            requireNotPending();
            if (!closed) {
                free();
                letGo();
            }
        } finally {
            leave();
        }
    }

    protected final void requireNotPending() {
        if (pending) {
            throw new IllegalStateException("the request is still pending: await it first");
        }
    }

    protected final void letGo() {
        if (OPEN.remove(this)) {
            closed = true;
            pending = false;
            for (Held thing : held) {
                thing.release();
            }
        }
    }
}
