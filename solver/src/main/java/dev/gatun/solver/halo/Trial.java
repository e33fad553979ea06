package dev.gatun.solver.halo;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gatun.mpi.Buffer;
import dev.gatun.mpi.HostBuffer;
import dev.gatun.mpi.Slice;
import dev.gatun.solver.problem.Fingerprint;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;

/** The solver's own exchange on scratch buffers, to time a route and check what arrives. The peers must do the same. */
public final class Trial implements AutoCloseable {
    private final Route route;
    private final long bytes;
    private final HostBuffer host;
    /** What goes out to every peer, then what comes in from each. */
    private final Buffer scratch;

    private final List<Integer> peers;
    private final Halo halo;

    /** {@code bytes} is the size of each message, a multiple of 8. */
    public Trial(Route route, List<Integer> peers, long bytes) {
        this.route = route;
        this.peers = peers;
        this.bytes = bytes;
        host = HostBuffer.allocate((1 + peers.size()) * bytes);
        fill(host.segment().asSlice(0, bytes), route.world().rank());
        scratch = route.gpu()
                .<Buffer>map(gpu -> gpu.context().allocate(host.byteSize()))
                .orElse(host);
        mirror(host.whole(), scratch.whole());
        halo = route.open(List.of(IntStream.range(0, peers.size())
                .mapToObj(i -> new Side(peers.get(i), scratch.slice(0, bytes), scratch.slice((i + 1) * bytes, bytes)))
                .toList()));
    }

    public void exchange() {
        halo.start(0);
        halo.finish();
    }

    /** Ends a series of exchanges. */
    public void settle() {
        route.gpu().ifPresent(gpu -> gpu.edges().await());
        halo.settle();
    }

    /** The median seconds of so many exchanges. */
    public double time(int exchanges) {
        long[] nanos = new long[exchanges];
        for (int i = 0; i < exchanges; i++) {
            long start = System.nanoTime();
            exchange();
            nanos[i] = System.nanoTime() - start;
        }
        settle();
        java.util.Arrays.sort(nanos);
        return nanos[exchanges / 2] / 1e9;
    }

    /** Whether every peer's message has arrived as it was sent. */
    public boolean isIntact() {
        mirror(scratch.whole(), host.whole());
        for (int i = 0; i < peers.size(); i++) {
            for (long at = 0; at < bytes; at += Long.BYTES) {
                if (host.segment().get(JAVA_LONG, (i + 1) * bytes + at) != word(peers.get(i), at)) {
                    return false;
                }
            }
        }
        return true;
    }

    private static void fill(MemorySegment message, int sender) {
        for (long at = 0; at < message.byteSize(); at += Long.BYTES) {
            message.set(JAVA_LONG, at, word(sender, at));
        }
    }

    private static long word(int sender, long at) {
        return Fingerprint.term(sender, at + 1);
    }

    private void mirror(Slice from, Slice to) {
        route.gpu().ifPresent(gpu -> {
            gpu.edges().copy(from, to);
            gpu.edges().await();
        });
    }

    @Override
    public void close() {
        halo.close();
        scratch.close();
        host.close();
    }
}
