package example;

import dev.gatun.mpi.Communicator;
import dev.gatun.mpi.Data;
import dev.gatun.mpi.Mpi;
import java.util.stream.IntStream;

/** Counts primes. Rank 0 gives a range of numbers to whichever other rank has finished its last. */
public final class TaskFarm {
    private static final int LIMIT = 100_000;
    private static final int RANGE = 2_000;
    private static final int WORK = 0;
    private static final int STOP = 1;

    private TaskFarm() {}

    public static void main(String[] args) {
        Mpi mpi = Mpi.init();
        Communicator world = mpi.world();
        if (world.size() < 2) {
            throw new IllegalStateException("a task farm needs at least 2 ranks");
        }
        if (world.rank() == 0) {
            System.out.println(manage(world) + " primes below " + LIMIT);
        } else {
            work(world);
        }
        mpi.finish();
    }

    private static long manage(Communicator world) {
        long primes = 0;
        long[] found = new long[1];
        int next = 0;
        int working = world.size() - 1;
        while (working > 0) {
            int worker =
                    world.receive(Data.of(found), Communicator.ANY_SOURCE, WORK).source();
            primes += found[0];
            if (next < LIMIT) {
                world.send(Data.of(new int[] {next, Math.min(next + RANGE, LIMIT)}), worker, WORK);
                next += RANGE;
            } else {
                world.send(Data.of(new int[0]), worker, STOP);
                working--;
            }
        }
        return primes;
    }

    private static void work(Communicator world) {
        // Each result also asks for more, so the first is 0.
        long[] found = {0};
        int[] range = new int[2];
        while (world.sendReceive(Data.of(found), 0, WORK, Data.of(range), 0, Communicator.ANY_TAG)
                        .tag()
                == WORK) {
            found[0] = IntStream.range(range[0], range[1])
                    .filter(TaskFarm::isPrime)
                    .count();
        }
    }

    private static boolean isPrime(int n) {
        for (int divisor = 2; divisor * divisor <= n; divisor++) {
            if (n % divisor == 0) {
                return false;
            }
        }
        return n > 1;
    }
}
