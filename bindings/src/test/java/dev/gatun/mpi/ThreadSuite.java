package dev.gatun.mpi;

import static dev.gatun.mpi.Refusals.badState;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What each of two ranks runs in {@link ThreadsTest}, at the level MULTIPLE. It takes a seed and a folder. */
final class ThreadSuite {
    private static final int VIRTUAL_THREADS = 16;
    private static final int ROUNDS = 100;

    private ThreadSuite() {}

    public static void main(String[] args) throws InterruptedException {
        Mpi mpi = Mpi.init(ThreadLevel.MULTIPLE);
        Communicator pair = mpi.world();
        assertThat(mpi.threadLevel()).isEqualTo(ThreadLevel.MULTIPLE);
        virtualThreadsInOppositeOrders(pair);
        closingBeneathACall(pair);
        locksOfTheirOwn(pair);

        Random random = new Random(Long.parseLong(args[0]) + pair.rank());
        Stress stress = new Stress(mpi, Path.of(args[1], "stress" + pair.rank()), random);
        for (int round = 0; round < ROUNDS; round++) {
            stress.againstClose(round);
        }
        pair.barrier();
        stress.againstFinish();
        System.out.println("passed, with " + stress);
    }

    private static CompletableFuture<Void> virtually(Runnable work) {
        return CompletableFuture.runAsync(work, Thread.ofVirtual()::start);
    }

    /** There are fewer carriers than threads, and each thread's partner is at the other end of its rank's queue. */
    private static void virtualThreadsInOppositeOrders(Communicator pair) {
        int peer = 1 - pair.rank();
        List<Communicator> copies =
                Stream.generate(pair::duplicate).limit(VIRTUAL_THREADS).toList();
        IntStream.range(0, VIRTUAL_THREADS)
                .map(i -> pair.rank() == 0 ? i : VIRTUAL_THREADS - 1 - i)
                .mapToObj(tag -> virtually(() -> {
                    try (Arena arena = Arena.ofConfined();
                            HostBuffer buffer = HostBuffer.allocate(8);
                            Communicator own = copies.get(tag)) {
                        MemorySegment in = arena.allocate(JAVA_INT);
                        Thread.currentThread().interrupt();
                        pair.sendReceive(
                                Data.of(new int[] {tag + peer}), peer, tag, Data.of(in, Datatype.INT), peer, tag);
                        assertThat(Thread.interrupted()).isTrue();
                        assertThat(in.get(JAVA_INT, 0)).isEqualTo(tag + pair.rank());
                        Request.awaitAll(List.of(own.nonBlocking().broadcast(buffer.whole(), 0)));
                        long[] many = new long[1000];
                        Arrays.fill(many, tag);
                        own.allReduce(Data.IN_PLACE, Data.of(many), Operation.ofLongs(Long::sum));
                        assertThat(many).containsOnly(2L * tag);
                    }
                }))
                .toList()
                .forEach(CompletableFuture::join);
    }

    private static void locksOfTheirOwn(Communicator pair) {
        Window window = pair.allocateSharedWindow(8);
        IntStream.range(0, 2)
                .mapToObj(rank -> CompletableFuture.runAsync(
                        () -> {
                            for (int i = 0; i < 2000; i++) {
                                window.lock(rank, Window.Lock.SHARED);
                                window.sync();
                                window.getAndAccumulateLong(1, Target.at(rank, 0), Op.SUM);
                                window.unlock(rank);
                            }
                        },
                        Thread.ofPlatform()::start))
                .toList()
                .forEach(CompletableFuture::join);
        pair.barrier();
        assertThat(window.segment().get(JAVA_LONG, 0)).isEqualTo(4000);
        window.close();
    }

    private static void closingBeneathACall(Communicator pair) {
        int peer = 1 - pair.rank();
        for (Thread.Builder kind : List.of(Thread.ofPlatform(), Thread.ofVirtual())) {
            Communicator copy = pair.duplicate();
            var blocked = CompletableFuture.runAsync(
                    () -> copy.sendReceive(Data.NONE, peer, 1, Data.NONE, peer, 2), kind::start);
            copy.receive(Data.NONE, peer, 1);
            pair.barrier();
            badState("still used", copy::close);
            pair.barrier();
            copy.send(Data.NONE, peer, 2);
            blocked.join();
            copy.close();
            badState("closed", copy::barrier);
        }
    }
}
