package dev.gatun.mpi;

import static dev.gatun.mpi.Refusals.badState;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Threads use something of every kind while another closes it, or finishes MPI. Each call gives its result, or a refusal. */
final class Stress {
    private static final int THREADS = 3;

    /** How to close a thing, and a use of it that checks its result. */
    private record Subject(Runnable close, Runnable use, Runnable beforeClosing) {
        Subject(Runnable close, Runnable use) {
            this(close, use, () -> {});
        }
    }

    private final Mpi mpi;
    private final Communicator self;
    private final Path path;
    private final Random random;
    private final AtomicLong results = new AtomicLong();
    private final AtomicLong refusals = new AtomicLong();

    Stress(Mpi mpi, Path path, Random random) {
        this.mpi = mpi;
        this.path = path;
        this.random = random;
        self = mpi.self();
    }

    void againstClose(int round) throws InterruptedException {
        Subject subject = switch (round % 5) {
            case 0 -> communicator();
            case 1 -> buffer();
            case 2 -> request();
            case 3 -> window();
            default -> file();
        };
        race(subject.use, () -> {
            subject.beforeClosing.run();
            subject.close.run();
        });
        assertThatIllegalStateException().isThrownBy(subject.use::run);
    }

    void againstFinish() throws InterruptedException {
        Runnable use = communicator().use;
        race(use, mpi::finish);
        badState("MPI has finished", use::run);
    }

    /** No call waits for another thread's, since that one may have been refused. */
    private Subject communicator() {
        Communicator copy = self.duplicate();
        AtomicInteger tags = new AtomicInteger();
        return new Subject(copy::close, () -> {
            int tag = tags.incrementAndGet() % 30_000;
            int[] in = new int[tag % 2000 + 1];
            // A new type for each call, so that types are freed beneath the others too.
            Data out = Data.of(MemorySegment.ofArray(new int[in.length]), Datatype.INT.contiguous(in.length));
            assertThat(copy.sendReceive(out, 0, tag, Data.of(in), 0, tag).count(Datatype.INT))
                    .isEqualTo(in.length);
            try (HostBuffer buffer = HostBuffer.allocate(16)) {
                copy.startSendReceive(buffer.slice(0, 8), 0, tag, buffer.slice(8, 8), 0, tag)
                        .await();
            }
        });
    }

    private Subject buffer() {
        HostBuffer buffer = HostBuffer.allocate(1 << 16);
        buffer.segment().fill((byte) 1);
        Slice slice = buffer.whole();
        return new Subject(buffer::close, () -> {
            byte[] sums = new byte[1 << 16];
            self.reduceLocally(slice, Data.of(sums), Op.SUM);
            assertThat(sums[sums.length - 1]).isOne();
            self.startSend(slice, Communicator.NO_RANK, 0).await();
        });
    }

    private Subject request() {
        HostBuffer buffer = HostBuffer.allocate(16);
        PersistentRequest request = self.prepareSendReceive(buffer.slice(0, 8), 0, 0, buffer.slice(8, 8), 0, 0);
        Runnable await = () -> {
            try {
                request.await();
            } catch (WrongThreadException _) {
                refusals.incrementAndGet();
            }
        };
        return new Subject(
                request::close,
                () -> {
                    try {
                        request.start();
                    } catch (WrongThreadException _) {
                        refusals.incrementAndGet();
                    }
                    await.run();
                },
                await);
    }

    private Subject window() {
        Window window = self.allocateWindow(8);
        window.lockAll();
        AtomicLong drawn = new AtomicLong();
        AtomicBoolean locked = new AtomicBoolean(true);
        return new Subject(
                window::close,
                () -> {
                    long least = drawn.get();
                    assertThat(window.getAndAccumulateLong(1, Target.at(0, 0), Op.SUM))
                            .isGreaterThanOrEqualTo(least);
                    drawn.incrementAndGet();
                },
                () -> {
                    if (locked.get()) {
                        window.unlockAll();
                        locked.set(false);
                    }
                });
    }

    private Subject file() {
        MpiFile file =
                self.openFile(path, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.CREATE);
        file.writeAt(0, Data.of(new long[] {42}));
        return new Subject(file::close, () -> {
            long[] value = new long[1];
            file.readAt(0, Data.of(value));
            assertThat(value).containsExactly(42);
        });
    }

    private void race(Runnable use, Runnable end) throws InterruptedException {
        AtomicBoolean ended = new AtomicBoolean();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < THREADS; i++) {
            Random own = new Random(random.nextLong());
            threads.add((own.nextBoolean() ? Thread.ofVirtual() : Thread.ofPlatform()).start(() -> {
                while (!ended.get()) {
                    attempt(use, results);
                    LockSupport.parkNanos(own.nextInt(200_000));
                }
            }));
        }
        LockSupport.parkNanos(random.nextInt(20_000_000));
        while (!attempt(end, new AtomicLong())) {
            LockSupport.parkNanos(random.nextInt(50_000));
        }
        LockSupport.parkNanos(random.nextInt(1_000_000));
        ended.set(true);
        for (Thread thread : threads) {
            thread.join();
        }
    }

    /** Any other exception aborts the job. */
    private boolean attempt(Runnable work, AtomicLong successes) {
        try {
            work.run();
            successes.incrementAndGet();
            return true;
        } catch (IllegalStateException _) {
            refusals.incrementAndGet();
            return false;
        }
    }

    @Override
    public String toString() {
        return results + " results and " + refusals + " refusals";
    }
}
