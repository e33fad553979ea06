package dev.gatun.internal;

import org.jspecify.annotations.Nullable;

/**
 * The life of a request, whichever library carries it. It holds its one or two buffers until it is closed, and using it
 * allocates nothing.
 */
public abstract class Transfer {
    private final Memory buffer;
    private final @Nullable Memory second;
    private boolean pending;
    private boolean closed;

    protected Transfer(Memory buffer) {
        this(buffer, buffer);
    }

    protected Transfer(Memory buffer, Memory other) {
        this.buffer = buffer;
        second = other.equals(buffer) ? null : other;
        buffer.hold();
        try {
            if (second != null) {
                second.hold();
            }
        } catch (IllegalStateException e) {
            buffer.release();
            throw e;
        }
    }

    /** Refuses a thread that may not use the request now. */
    protected abstract void enter();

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
            buffer.requireOpen();
            if (second != null) {
                second.requireOpen();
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
        enter();
        try {
            requireNotPending();
            free();
            letGo();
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
        if (!closed) {
            closed = true;
            pending = false;
            buffer.release();
            if (second != null) {
                second.release();
            }
        }
    }
}
