package dev.gatun.solver.workload.multigrid;

import dev.gatun.mpi.Data;
import dev.gatun.mpi.Parts;
import dev.gatun.solver.rank.grid.Field.Direction;
import dev.gatun.solver.rank.halo.Halos;
import dev.gatun.solver.rank.halo.IndexedHalo;
import dev.gatun.solver.rank.job.Team;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The points of an algebraic level that a rank holds, by their places: the ground, its own from 1, and then its ghosts, which are other ranks'. On a coarse level
 * any rank may be a neighbour. All ranks must call whatever takes a backend.
 */
final class Points {
    /** It stands for all the fixed sides. A correction is zero there. */
    static final int GROUND = 0;

    /** With the links of so many layers of ghosts, a rank makes its part of the next level alone, and swaps only once on each leg of a cycle. */
    static final int LAYERS = 4;

    /** A point's rank, and its place there. */
    private record Address(int rank, int place) {
        static Address of(long bits) {
            return new Address((int) (bits >>> Integer.SIZE), (int) bits);
        }

        long bits() {
            return (long) rank << Integer.SIZE | place;
        }
    }

    private final Team team;
    private final Halos halos;
    private final int own;
    private final List<Address> ghosts = new ArrayList<>();
    private final Map<Long, Integer> places = new HashMap<>();

    /** By rank: the places that are sent to it, and those that get what it sends. */
    private int[][] sent = {};

    private int[][] received = {};

    Points(Team team, Halos halos, int own) {
        this.halos = halos;
        this.team = team;
        this.own = own;
    }

    int own() {
        return own;
    }

    int size() {
        return 1 + own + ghosts.size();
    }

    /** The place here of a point that has this place on its own rank. A new one becomes a ghost. */
    int hold(int rank, int place) {
        if (place == GROUND || rank == team.rank()) {
            return place;
        }
        var address = new Address(rank, place);
        return places.computeIfAbsent(address.bits(), _ -> {
            ghosts.add(address);
            return size() - 1;
        });
    }

    private Address address(int place) {
        return place <= own ? new Address(team.rank(), place) : ghosts.get(place - own - 1);
    }

    /** Adds the ghosts' rows to this rank's own, layer by layer. The last layer's are empty. There are no new ghosts after this. */
    <V, M> M withGhosts(SparseBackend<V, M> backend, M links) {
        if (team.size() == 1) {
            return links;
        }
        SparseRows layers = SparseRows.empty();
        int next = own + 1;
        for (int layer = 0; layer < LAYERS; layer++) {
            int first = next;
            next = size();
            layers = layers.append(fetch(backend, links, first, next), 0);
        }
        layers = layers.append(new RowBuilder().build(next, size(), (_, _) -> {}), 0);
        received = byRank(own + 1, size());
        sent = request(received);
        return backend.append(links, layers);
    }

    private int[][] byRank(int first, int end) {
        List<IntStream.Builder> lists = IntStream.range(0, team.size())
                .mapToObj(_ -> IntStream.builder())
                .toList();
        for (int place = first; place < end; place++) {
            lists.get(address(place).rank()).add(place);
        }
        return lists.stream().map(list -> list.build().toArray()).toArray(int[][]::new);
    }

    /** Names these ghosts to their ranks. Returns the own places that each rank has named. */
    private int[][] request(int[][] wanted) {
        long[][] named = new long[wanted.length][];
        Arrays.setAll(
                named,
                rank -> Arrays.stream(wanted[rank])
                        .mapToLong(place -> address(place).place())
                        .toArray());
        return Arrays.stream(team.allToAll(named))
                .map(list -> Arrays.stream(list).mapToInt(Math::toIntExact).toArray())
                .toArray(int[][]::new);
    }

    /** A row travels as its length, and then an address and a value for each entry. */
    private <V, M> SparseRows fetch(SparseBackend<V, M> backend, M links, int first, int end) {
        int[][] asked = request(byRank(first, end));
        SparseRows rows = backend.select(links, IndexedHalo.join(Stream.of(asked)));
        long[][] replies = new long[asked.length][];
        for (int rank = 0, row = 0; rank < asked.length; row += asked[rank++].length) {
            replies[rank] = encode(rows, row, row + asked[rank].length);
        }
        long[][] answers = team.allToAll(replies);
        int[] read = new int[answers.length];
        return new RowBuilder().build(first, end, (place, entries) -> {
            int rank = address(place).rank();
            for (long left = answers[rank][read[rank]++]; left > 0; left--) {
                Address other = Address.of(answers[rank][read[rank]++]);
                entries.set(hold(other.rank(), other.place()), Double.longBitsToDouble(answers[rank][read[rank]++]));
            }
        });
    }

    private long[] encode(SparseRows rows, int first, int end) {
        LongStream.Builder words = LongStream.builder();
        for (int row = first; row < end; row++) {
            words.add(rows.end(row) - rows.start(row));
            for (int at = rows.start(row); at < rows.end(row); at++) {
                words.add(address(rows.columns()[at]).bits()).add(Double.doubleToRawLongBits(rows.values()[at]));
            }
        }
        return words.build().toArray();
    }

    /** Prepares to give the ghosts their ranks' values. They go through the host. */
    <V, M> Runnable exchange(SparseBackend<V, M> backend, V vector) {
        if (team.size() == 1) {
            return Patches.NO_EXCHANGE;
        }
        Parts to = parts(sent);
        Parts from = parts(received);
        double[] out = new double[(int) to.span()];
        double[] in = new double[(int) from.span()];
        Runnable pack = backend.packer(vector, IndexedHalo.join(Stream.of(sent)), out, Direction.PACK);
        Runnable swap = () -> team.allToAll(Data.of(out), to, Data.of(in), from);
        Runnable unpack = backend.packer(vector, IndexedHalo.join(Stream.of(received)), in, Direction.UNPACK);
        return () -> {
            pack.run();
            halos.timeWait(swap);
            unpack.run();
        };
    }

    private static Parts parts(int[][] lists) {
        return Parts.of(Arrays.stream(lists).mapToInt(list -> list.length).toArray());
    }

    /** The next level's points, of which so many are this rank's own. The ghosts' {@code numbers} go from those that their ranks gave to their places here. */
    <V, M> Points coarser(SparseBackend<V, M> backend, V numbers, int coarseOwn) {
        var coarse = new Points(team, halos, coarseOwn);
        if (!ghosts.isEmpty()) {
            int[] all = IntStream.range(own + 1, size()).toArray();
            double[] theirs = new double[all.length];
            backend.packer(numbers, all, theirs, Direction.PACK).run();
            Arrays.setAll(
                    theirs,
                    i -> theirs[i] == Splitting.FINE
                            ? Splitting.FINE
                            : coarse.hold(ghosts.get(i).rank(), (int) theirs[i]));
            backend.packer(numbers, all, theirs, Direction.UNPACK).run();
        }
        return coarse;
    }
}
