package dev.gatun.mpi;

import dev.gatun.internal.Held;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/**
 * The epochs that are open on a window, and the memory that their accesses may still be using. Not every MPI checks that
 * an access has an epoch. The lock is never held during a call of MPI's.
 */
final class Epochs {
    enum Kind {
        FENCE("a fence"),
        ACCESS("startAccess"),
        LOCK("lock"),
        LOCK_ALL("lockAll"),
        EXPOSURE("expose");

        private final String opener;

        Kind(String opener) {
            this.opener = opener;
        }
    }

    /** In place of a rank. */
    static final int ALL = -1;

    private static final int EXPOSED = -2;

    private record Epoch(Kind kind, IntPredicate reaches, UseCount users) {}

    /** A lock's is under its rank. */
    private final Map<Integer, Epoch> open = new HashMap<>();

    private final Map<Integer, List<Held>> incomplete = new HashMap<>();

    /** Makes the call that opens an epoch. */
    void begin(Kind kind, int rank, IntPredicate reaches, Runnable call) {
        int key = keyOf(kind, rank);
        Epoch epoch = new Epoch(kind, reaches, new UseCount("window's epoch"));
        epoch.users().reserve();
        synchronized (this) {
            dropIdleFence();
            for (Epoch other : kind == Kind.LOCK || kind == Kind.EXPOSURE ? rivalsOf(key) : open.values()) {
                if (kind == Kind.FENCE || kind == other.kind() || other.kind() != Kind.EXPOSURE) {
                    throw stillOpen(other);
                }
            }
            open.put(key, epoch);
        }
        boolean opened = false;
        try {
            call.run();
            opened = true;
        } finally {
            settle(key, epoch, opened);
        }
    }

    private List<Epoch> rivalsOf(int key) {
        return Stream.concat(Stream.ofNullable(open.get(key)), Stream.ofNullable(open.get(ALL)))
                .filter(epoch -> key != EXPOSED || epoch.kind() != Kind.ACCESS)
                .toList();
    }

    /** A fence that has been followed by no access ends an epoch and opens none. */
    private void dropIdleFence() {
        Epoch last = open.get(ALL);
        if (last != null
                && last.kind() == Kind.FENCE
                && incomplete.isEmpty()
                && last.users().tryReserve()) {
            open.remove(ALL);
        }
    }

    /** Makes a call that ends an epoch if it returns true. */
    boolean end(Kind kind, int rank, BooleanSupplier call) {
        int key = keyOf(kind, rank);
        Epoch epoch;
        synchronized (this) {
            epoch = open.get(key);
            if (epoch == null || epoch.kind() != kind) {
                throw new IllegalStateException(
                        "no epoch is open by " + kind.opener + (kind == Kind.LOCK ? " on rank " + rank : ""));
            }
            epoch.users().reserve();
        }
        boolean ended = false;
        try {
            ended = call.getAsBoolean();
            if (ended && kind != Kind.EXPOSURE) {
                take(key).forEach(Held::release);
            }
            return ended;
        } finally {
            settle(key, epoch, !ended);
        }
    }

    void fence(boolean opens, Runnable call) {
        if (isFenced()) {
            var _ = end(Kind.FENCE, ALL, () -> {
                call.run();
                take(ALL).forEach(Held::release);
                return !opens;
            });
        } else {
            begin(Kind.FENCE, ALL, _ -> true, call);
            var _ = end(Kind.FENCE, ALL, () -> !opens);
        }
    }

    private synchronized boolean isFenced() {
        Epoch last = open.get(ALL);
        return last != null && last.kind() == Kind.FENCE;
    }

    private static int keyOf(Kind kind, int rank) {
        return kind == Kind.EXPOSURE ? EXPOSED : rank;
    }

    private synchronized void settle(int key, Epoch epoch, boolean staysOpen) {
        if (staysOpen) {
            epoch.users().unreserve();
            return;
        }
        open.remove(key);
        // What a failed flush put back.
        if (open.isEmpty()) {
            take(ALL).forEach(Held::release);
        }
    }

    /** Keeps the epoch that reaches a rank open during a call. For a negative rank, any will do. */
    synchronized void join(int rank, boolean mustBeLock, CallArguments call) {
        Stream<Epoch> candidates =
                rank < 0 ? open.values().stream() : Stream.ofNullable(open.getOrDefault(rank, open.get(ALL)));
        Epoch epoch = candidates
                .filter(each -> each.kind() != Kind.EXPOSURE
                        && (rank < 0 || each.reaches().test(rank)))
                .filter(each -> !mustBeLock || each.kind() == Kind.LOCK || each.kind() == Kind.LOCK_ALL)
                .findAny()
                .orElseThrow(() -> new IllegalStateException("no epoch is open" + (rank < 0 ? "" : " on rank " + rank)
                        + (mustBeLock ? ": this call needs a lock" : ": it takes a fence, a lock or startAccess")));
        // For all ranks, it may be another thread's lock, which that thread must stay free to give up.
        if (rank >= 0 || epoch.kind() != Kind.LOCK) {
            call.use(epoch.users());
        }
    }

    synchronized void issued(int rank, List<Held> held) {
        incomplete.computeIfAbsent(rank, _ -> new ArrayList<>()).addAll(held);
    }

    /** A flush completes only the accesses that were issued before it began, so it takes them first. */
    void flush(int rank, Runnable call) {
        List<Held> completed = take(rank);
        try {
            call.run();
        } catch (MpiException e) {
            issued(rank, completed);
            throw e;
        }
        completed.forEach(Held::release);
    }

    private synchronized List<Held> take(int rank) {
        if (rank != ALL) {
            return Objects.requireNonNullElse(incomplete.remove(rank), List.of());
        }
        List<Held> taken = incomplete.values().stream().flatMap(List::stream).toList();
        incomplete.clear();
        return taken;
    }

    synchronized void requireNone() {
        for (Epoch epoch : open.values()) {
            if (epoch.kind() != Kind.FENCE || !incomplete.isEmpty()) {
                throw stillOpen(epoch);
            }
        }
    }

    private static IllegalStateException stillOpen(Epoch epoch) {
        return new IllegalStateException("the epoch opened by " + epoch.kind().opener + " has not ended");
    }
}
