package dev.gatun.solver.rank.halo;

import dev.gatun.mpi.Buffer;
import dev.gatun.solver.rank.grid.DeviceSpace;
import dev.gatun.solver.rank.grid.Field;
import dev.gatun.solver.rank.grid.HostSpace;
import dev.gatun.solver.rank.grid.MemorySpace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Swaps entries of flat arrays that are picked by index lists. What arrives lies packed, peer by peer, in {@link #incoming}. */
public final class IndexedHalo implements AutoCloseable {
    /** A peer sends as many entries as it gets. */
    public record Peer(int rank, int entries) {}

    private final MemorySpace space;
    private final int components;
    private final Buffer outgoing;
    private final Buffer incoming;
    private final Halo messages;
    private final boolean isAlone;

    /** All ranks must call it, as for {@link Halos#open}. An entry has {@code components} doubles. */
    public IndexedHalo(Halos halos, MemorySpace space, List<Peer> peers, int components) {
        this.space = space;
        this.components = components;
        isAlone = peers.isEmpty();
        long doubles = components * peers.stream().mapToLong(Peer::entries).sum();
        outgoing = space.doubles(doubles);
        incoming = space.doubles(doubles);
        space.await();
        List<Side> sides = new ArrayList<>();
        long at = 0;
        for (Peer peer : peers) {
            long bytes = (long) Double.BYTES * components * peer.entries();
            sides.add(new Side(peer.rank(), outgoing.slice(at, bytes), incoming.slice(at, bytes)));
            at += bytes;
        }
        messages = halos.open(Route.Gpu.of(space), sides);
    }

    /** The lists of all peers, one after another. */
    public static int[] join(Stream<int[]> lists) {
        return lists.flatMapToInt(Arrays::stream).toArray();
    }

    public Buffer incoming() {
        return incoming;
    }

    /** Prepares to pack these entries of an array and start them on their way. {@link #finish} must follow each run. */
    public Runnable sender(Buffer array, int[] sent) {
        if (isAlone) {
            return () -> {};
        }
        Runnable pack = space.packer(array, components, sent, outgoing, Field.Direction.PACK);
        return () -> {
            // So that the wait for the messages, which is timed, is for nothing else.
            space.await();
            pack.run();
            if (space instanceof DeviceSpace device) {
                device.haloWaits();
            }
            messages.start(0);
        };
    }

    /** Work that is queued from now on sees what has arrived. */
    public void finish() {
        if (!isAlone) {
            messages.finish();
            if (space instanceof DeviceSpace device) {
                device.waitForHalo();
            }
        }
    }

    /** Prepares to {@link #finish} after some work that needs nothing of what arrives. */
    public Runnable finisher(Runnable meanwhile) {
        return () -> {
            if (!isAlone && space instanceof HostSpace host) {
                // MPI moves a long message on only while it is called.
                host.interleave(meanwhile, () -> {
                    var _ = messages.poll();
                });
            } else {
                meanwhile.run();
            }
            finish();
        };
    }

    /** Prepares a whole exchange within one array, and work that goes on {@code meanwhile}. */
    public Runnable exchanger(Buffer array, int[] sent, int[] received, Runnable meanwhile) {
        if (isAlone) {
            return meanwhile;
        }
        Runnable finish = finisher(meanwhile);
        Runnable send = sender(array, sent);
        Runnable unpack = space.packer(array, components, received, incoming, Field.Direction.UNPACK);
        return () -> {
            send.run();
            finish.run();
            unpack.run();
        };
    }

    /** See {@link Halo#settle}. It serves for all halos whose peers are among this one's. */
    public void settle() {
        messages.settle();
    }

    @Override
    public void close() {
        messages.close();
    }
}
