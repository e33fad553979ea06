package example;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.gatun.mpi.Communicator;
import dev.gatun.mpi.Data;
import dev.gatun.mpi.Datatype;
import dev.gatun.mpi.GraphCommunicator;
import dev.gatun.mpi.HostBuffer;
import dev.gatun.mpi.Mpi;
import dev.gatun.mpi.Op;
import dev.gatun.mpi.Operation;
import dev.gatun.mpi.Parts;
import dev.gatun.mpi.Request;
import dev.gatun.mpi.SendMode;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Multiplies a vector by a sparse matrix, several times. A rank knows whose entries it needs, but not who needs its own:
 * it learns that by the NBX exchange of Hoefler, Siebert and Lumsdaine. The result is checked against a serial run.
 */
public final class SparseProduct {
    private static final int ROWS = 50;
    private static final int PRODUCTS = 6;

    private SparseProduct() {}

    public static void main(String[] args) {
        Mpi mpi = Mpi.init();
        Communicator world = mpi.world();
        int order = ROWS * world.size();
        int first = ROWS * world.rank();
        int[] needed = IntStream.range(first, first + ROWS)
                .flatMap(row -> columns(row, order))
                .distinct()
                .sorted()
                .toArray();
        int[] owners =
                Arrays.stream(needed).map(column -> column / ROWS).distinct().toArray();
        Parts in = Parts.of(Arrays.stream(owners)
                .map(owner -> (int) Arrays.stream(needed)
                        .filter(column -> column / ROWS == owner)
                        .count())
                .toArray());

        SortedMap<Integer, int[]> asked = ask(world, needed, owners, in);
        int[] askers = asked.keySet().stream().mapToInt(rank -> rank).toArray();
        Parts out = Parts.of(
                asked.values().stream().mapToInt(columns -> columns.length).toArray());

        double[] x = IntStream.range(first, first + ROWS).asDoubleStream().toArray();
        try (GraphCommunicator graph = world.graph(owners, askers)) {
            double[] got = new double[needed.length];
            for (int i = 0; i < PRODUCTS; i++) {
                double[] old = x;
                double[] given = asked.values().stream()
                        .flatMapToInt(Arrays::stream)
                        .mapToDouble(column -> old[column - first])
                        .toArray();
                graph.neighbourAllToAll(Data.of(given), out, Data.of(got), in);
                x = multiply(first, ROWS, order, column -> got[Arrays.binarySearch(needed, column)]);
            }
        }
        // Unlike a sum of squares, hypot does not overflow before the norm does.
        double[] norm = {Arrays.stream(x).reduce(0, Math::hypot)};
        world.allReduce(Data.IN_PLACE, Data.of(norm), Operation.ofDoubles(Math::hypot));

        double[] expected = serial(order);
        double squares = Arrays.stream(expected).map(entry -> entry * entry).sum();
        boolean right = Arrays.equals(x, 0, ROWS, expected, first, first + ROWS)
                && Math.abs(norm[0] / Math.sqrt(squares) - 1) < 1e-12;
        if (world.allReduceLong(right ? 0 : 1, Op.SUM) != 0) {
            throw new IllegalStateException("the vector or its norm differs from the serial run's");
        }
        if (world.rank() == 0) {
            System.out.println(
                    "norm " + Math.round(norm[0]) + " after " + PRODUCTS + " products, as in the serial run");
        }
        mpi.finish();
    }

    /** Sends each owner its part of the columns, and returns those that were sent here, by sender. */
    private static SortedMap<Integer, int[]> ask(Communicator world, int[] needed, int[] owners, Parts parts) {
        SortedMap<Integer, int[]> asked = new TreeMap<>();
        try (HostBuffer buffer = HostBuffer.allocate((long) needed.length * Integer.BYTES)) {
            MemorySegment.copy(needed, 0, buffer.segment(), JAVA_INT, 0, needed.length);
            List<Request> sends = new ArrayList<>();
            for (int i = 0; i < owners.length; i++) {
                var part = buffer.as(Datatype.INT).range(parts.offset(i), parts.count(i));
                sends.add(world.startSend(part, owners[i], 0, SendMode.SYNCHRONOUS));
            }
            // A synchronous send completes only once it is matched. So when all have joined the barrier, none is left.
            Request barrier = null;
            while (barrier == null || !barrier.test()) {
                world.tryMatch(Communicator.ANY_SOURCE, 0).ifPresent(message -> {
                    int[] columns = new int[(int) message.status().count(Datatype.INT)];
                    asked.put(message.receive(Data.of(columns)).source(), columns);
                });
                if (barrier == null && Request.testAll(sends)) {
                    barrier = world.nonBlocking().barrier();
                }
            }
        }
        return asked;
    }

    /** Where a row has its ones. They lie to one side, so that the ranks' needs are not mutual. */
    private static IntStream columns(int row, int order) {
        return IntStream.of(row, (row + 7) % order, (row + row * row % 67) % order);
    }

    private static double[] multiply(int first, int rows, int order, IntToDoubleFunction x) {
        return IntStream.range(first, first + rows)
                .mapToDouble(row -> columns(row, order).mapToDouble(x).sum())
                .toArray();
    }

    private static double[] serial(int order) {
        double[] x = IntStream.range(0, order).asDoubleStream().toArray();
        for (int i = 0; i < PRODUCTS; i++) {
            double[] old = x;
            x = multiply(0, order, order, column -> old[column]);
        }
        return x;
    }
}
