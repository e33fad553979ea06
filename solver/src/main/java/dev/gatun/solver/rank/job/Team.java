package dev.gatun.solver.rank.job;

import dev.gatun.mpi.Communicator;
import dev.gatun.mpi.Data;
import dev.gatun.mpi.HostBuffer;
import dev.gatun.mpi.Mpi;
import dev.gatun.mpi.Op;
import dev.gatun.mpi.Parts;
import dev.gatun.mpi.Request;
import dev.gatun.mpi.Slice;
import dev.gatun.solver.base.text.Console;
import dev.gatun.solver.base.text.ExitCode;
import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.base.text.Json;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.rank.probe.Waits;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ranks of the job, or one process on its own. Every rank must make the same calls in the same order. */
public final class Team {
    /** A failure that every rank knows of, so that they can all stop in good order. */
    public static final class AgreedFailure extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private final Failure failure;

        AgreedFailure(Failure failure) {
            super(failure);
            this.failure = failure;
        }

        public Failure failure() {
            return failure;
        }
    }

    private static final Waits.Call BARRIER = Waits.Call.collective("MPI_Barrier");
    private static final Waits.Call ALLGATHER = Waits.Call.collective("MPI_Allgather");
    private static final Waits.Call ALLREDUCE = Waits.Call.collective("MPI_Allreduce");
    private static final Waits.Call ALL_TO_ALL = Waits.Call.collective("MPI_Alltoallv");
    private static final Waits.Call GATHER = Waits.Call.collective("MPI_Gatherv");
    private static final Waits.Call BROADCAST = Waits.Call.collective("MPI_Bcast");

    private static final Waits.Call SWAP = Waits.Call.collective("MPI_Waitall");

    /** The highest that every MPI allows, and so none of a halo's. */
    private static final int SWAP_TAG = 32767;

    private final @Nullable Mpi mpi;
    private final @Nullable Communicator world;
    private final Watchdog watchdog;
    private final Console console;

    Team(@Nullable Mpi mpi, Watchdog watchdog, boolean speaks) {
        this.mpi = mpi;
        this.watchdog = watchdog;
        world = mpi == null ? null : mpi.world();
        console = new Console(speaks);
    }

    public int rank() {
        return world == null ? 0 : world.rank();
    }

    public int size() {
        return world == null ? 1 : world.size();
    }

    public boolean isRoot() {
        return rank() == 0;
    }

    public Console console() {
        return console;
    }

    public Optional<Mpi> mpi() {
        return Optional.ofNullable(mpi);
    }

    public Watchdog watchdog() {
        return watchdog;
    }

    public Waits waits() {
        return watchdog.waits();
    }

    /** The ranks numbered one less and one more, where there are any. */
    public List<Integer> adjacentRanks() {
        return Stream.of(rank() - 1, rank() + 1)
                .filter(peer -> peer >= 0 && peer < size())
                .toList();
    }

    public void barrier() {
        collective(BARRIER, Communicator::barrier);
    }

    /** Swaps a message of no meaning with each peer. They must name this rank too. */
    void swapWith(List<Integer> peers, int bytes) {
        collective(SWAP, communicator -> {
            try (HostBuffer room = HostBuffer.allocate((peers.size() + 1L) * bytes)) {
                List<Request> swaps = new ArrayList<>();
                for (int peer : peers) {
                    Slice incoming = room.slice((swaps.size() + 1L) * bytes, bytes);
                    swaps.add(communicator.startSendReceive(
                            room.slice(0, bytes), peer, SWAP_TAG, incoming, peer, SWAP_TAG));
                }
                swaps.forEach(Request::await);
            }
        });
    }

    public long[] allGather(long value) {
        long[] all = new long[size()];
        all[rank()] = value;
        collective(ALLGATHER, communicator -> communicator.allGather(Data.of(new long[] {value}), Data.of(all)));
        return all;
    }

    /** Sends each rank its list, and returns the one that each sent. */
    public long[][] allToAll(long[][] lists) {
        int[] lengths = Arrays.stream(lists).mapToInt(list -> list.length).toArray();
        int[] coming = new int[size()];
        collective(ALL_TO_ALL, communicator -> communicator.allToAll(Data.of(lengths), Data.of(coming)));
        Parts from = Parts.of(coming);
        long[] out = Arrays.stream(lists).flatMapToLong(Arrays::stream).toArray();
        long[] in = new long[Math.toIntExact(from.span())];
        allToAll(Data.of(out), Parts.of(lengths), Data.of(in), from);
        return IntStream.range(0, size())
                .mapToObj(rank -> Arrays.copyOfRange(in, from.offset(rank), from.offset(rank) + coming[rank]))
                .toArray(long[][]::new);
    }

    /** Both need several ranks. */
    public void allToAll(Data out, Parts to, Data in, Parts from) {
        collective(ALL_TO_ALL, communicator -> communicator.allToAll(out, to, in, from));
    }

    /** The first constant that any rank has. */
    public <T extends Enum<T>> Optional<T> firstOf(Optional<T> mine, Class<T> type) {
        List<T> values = List.of(type.getEnumConstants());
        int first = (int) min(mine.map(values::indexOf).orElse(values.size()));
        return values.stream().skip(first).findFirst();
    }

    private byte[] broadcast(byte[] bytes, int root) {
        return collective(BROADCAST, bytes, communicator -> {
            int[] length = {bytes.length};
            communicator.broadcast(Data.of(length), root);
            byte[] body = Arrays.copyOf(bytes, length[0]);
            communicator.broadcast(Data.of(body), root);
            return body;
        });
    }

    private void collective(Waits.Call call, Consumer<Communicator> together) {
        if (world != null) {
            waits().enter(call);
            together.accept(world);
            waits().leave();
        }
    }

    private <T> T collective(Waits.Call call, T alone, Function<Communicator, T> together) {
        if (world == null) {
            return alone;
        }
        waits().enter(call);
        T result = together.apply(world);
        waits().leave();
        return result;
    }

    public boolean any(boolean mine) {
        return max(mine ? 1 : 0) == 1;
    }

    public boolean all(boolean mine) {
        return !any(!mine);
    }

    public long max(long value) {
        return reduce(value, Op.MAX);
    }

    public long min(long value) {
        return reduce(value, Op.MIN);
    }

    public long sum(long value) {
        return reduce(value, Op.SUM);
    }

    private long reduce(long value, Op op) {
        return collective(ALLREDUCE, value, communicator -> communicator.allReduceLong(value, op));
    }

    public double reduceDouble(double value, Op op) {
        return collective(ALLREDUCE, value, communicator -> communicator.allReduceDouble(value, op));
    }

    /** Item by item, in place. */
    public void reduce(long[] values, Op op) {
        reduce(Data.of(values), op);
    }

    /** The same. */
    public void reduce(int[] values, Op op) {
        reduce(Data.of(values), op);
    }

    private void reduce(Data values, Op op) {
        collective(ALLREDUCE, communicator -> communicator.allReduce(Data.IN_PLACE, values, op));
    }

    /** Every rank's record, in rank order, on the root. The others get an empty list. */
    public <T extends Record> List<T> gather(T value, Class<T> type) {
        return world == null
                ? List.of(value)
                : gather(encode(value)).stream()
                        .map(bytes -> decode(bytes, type))
                        .toList();
    }

    public List<byte[]> gather(byte[] mine) {
        Parts parts = Parts.of(
                Arrays.stream(allGather(mine.length)).mapToInt(Math::toIntExact).toArray());
        return collective(GATHER, List.of(mine), communicator -> {
            byte[] all = new byte[isRoot() ? Math.toIntExact(parts.span()) : 0];
            communicator.gather(Data.of(mine), Data.of(all), parts, 0);
            return IntStream.range(0, isRoot() ? size() : 0)
                    .mapToObj(
                            rank -> Arrays.copyOfRange(all, parts.offset(rank), parts.offset(rank) + parts.count(rank)))
                    .toList();
        });
    }

    /** A record that the root makes, on every rank. If it fails there, it fails everywhere. */
    public <T extends Record> T fromRoot(Class<T> type, Supplier<T> make) {
        Optional<T> made = agree(() -> isRoot() ? Optional.of(make.get()) : Optional.empty());
        if (world == null) {
            return made.orElseThrow();
        }
        return decode(broadcast(made.map(Team::encode).orElse(new byte[0]), 0), type);
    }

    /** Does something that may be refused on some ranks only. If it is, all throw {@link AgreedFailure}. */
    public <T> T agree(Supplier<T> step) {
        T result;
        try {
            result = step.get();
        } catch (Failure failure) {
            var _ = any(true);
            throw share(failure.exitCode(), failure.getMessage());
        }
        if (any(false)) {
            throw share(ExitCode.DONE, "");
        }
        return result;
    }

    public void agreeTo(Runnable step) {
        var _ = agree(() -> {
            step.run();
            return true;
        });
    }

    /** Does something on the root. If it is refused there, all ranks throw. */
    public void onRoot(Runnable step) {
        agreeTo(isRoot() ? step : () -> {});
    }

    /** Gives all ranks the first failed rank's message. */
    private AgreedFailure share(ExitCode outcome, String mine) {
        long[] outcomes = allGather(outcome.number());
        List<Integer> failed = IntStream.range(0, size())
                .filter(rank -> outcomes[rank] != ExitCode.DONE.number())
                .boxed()
                .toList();
        int first = failed.getFirst();
        String message = new String(broadcast(mine.getBytes(StandardCharsets.UTF_8), first), StandardCharsets.UTF_8);
        String where = first == 0 ? "" : (failed.size() == 1 ? "rank " : "ranks ") + Text.ranges(failed) + ": ";
        return new AgreedFailure(new Failure(ExitCode.of(outcomes[first]), where + message));
    }

    private static byte[] encode(Record value) {
        return Json.write(value).getBytes(StandardCharsets.UTF_8);
    }

    private static <T extends Record> T decode(byte[] bytes, Class<T> type) {
        return Json.read(new String(bytes, StandardCharsets.UTF_8), type);
    }
}
