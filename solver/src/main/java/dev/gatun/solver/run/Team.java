package dev.gatun.solver.run;

import dev.gatun.mpi.Communicator;
import dev.gatun.mpi.Data;
import dev.gatun.mpi.Mpi;
import dev.gatun.mpi.Parts;
import dev.gatun.solver.ExitCode;
import dev.gatun.solver.Failure;
import dev.gatun.solver.Text;
import dev.gatun.solver.Waits;
import dev.gatun.solver.halo.Side;
import dev.gatun.solver.report.Json;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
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
    private static final Waits.Call GATHER = Waits.Call.collective("MPI_Gatherv");
    private static final Waits.Call BROADCAST = Waits.Call.collective("MPI_Bcast");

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

    Watchdog watchdog() {
        return watchdog;
    }

    Waits waits() {
        return watchdog.waits();
    }

    /** The ranks above and below. */
    public List<Integer> neighbours() {
        return Side.neighbours(rank(), size());
    }

    public void barrier() {
        var _ = collective(BARRIER, true, communicator -> {
            communicator.barrier();
            return true;
        });
    }

    public long[] allGather(long value) {
        return collective(ALLGATHER, new long[] {value}, communicator -> {
            long[] all = new long[size()];
            communicator.allGather(Data.of(new long[] {value}), Data.of(all));
            return all;
        });
    }

    double[] allValues(double value) {
        return Arrays.stream(allGather(Double.doubleToRawLongBits(value)))
                .mapToDouble(Double::longBitsToDouble)
                .toArray();
    }

    /** The answer of the first rank that has one. */
    <T extends Enum<T>> Optional<T> firstOf(Optional<T> mine, Class<T> type) {
        List<T> values = List.of(type.getEnumConstants());
        return Arrays.stream(allGather((long) mine.map(values::indexOf).orElse(-1)))
                .filter(index -> index >= 0)
                .mapToObj(index -> values.get((int) index))
                .findFirst();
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
        return Arrays.stream(allGather(value)).max().orElseThrow();
    }

    public long min(long value) {
        return Arrays.stream(allGather(value)).min().orElseThrow();
    }

    public long sum(long value) {
        return Arrays.stream(allGather(value)).sum();
    }

    /** Every rank's record, in rank order, on the root. The others get an empty list. */
    public <T extends Record> List<T> gather(T value, Class<T> type) {
        return world == null
                ? List.of(value)
                : gather(encode(value)).stream()
                        .map(bytes -> decode(bytes, type))
                        .toList();
    }

    List<byte[]> gather(byte[] mine) {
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
            throw share(allGather(failure.exitCode().number()), failure.getMessage());
        }
        long[] outcomes = allGather(ExitCode.DONE.number());
        if (Arrays.stream(outcomes).anyMatch(outcome -> outcome != ExitCode.DONE.number())) {
            throw share(outcomes, "");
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
    private AgreedFailure share(long[] outcomes, String mine) {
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
