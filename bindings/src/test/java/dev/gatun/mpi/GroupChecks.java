package dev.gatun.mpi;

import static dev.gatun.mpi.Communicator.NO_RANK;
import static dev.gatun.mpi.Refusals.badArgument;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.gatun.mpi.CartesianCommunicator.Shift;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Communicators made from others. */
final class GroupChecks {
    private GroupChecks() {}

    static void run(Mpi mpi) {
        Communicator world = mpi.world();
        int me = world.rank();
        int size = world.size();
        assertThat(mpi.self().size()).isOne();

        Communicator copy = world.duplicate();
        Request send = copy.startSend(Place.BUFFER.of(1).slice(), me, 0);
        copy.probe(me, 0);
        assertThat(world.tryProbe(me, 0)).isEmpty();
        copy.receive(Data.of(new double[1]), me, 0);
        send.await();
        copy.close();
        copy.close();
        assertThatIllegalStateException().isThrownBy(copy::barrier).withMessageContaining("closed");

        try (Communicator alike = world.split(me % 2, -me);
                Communicator node = world.splitByNode()) {
            assertThat(alike.size()).isEqualTo((size + 1 - me % 2) / 2);
            assertThat(alike.rank()).isEqualTo(alike.size() - 1 - me / 2);
            assertThat(node.allReduceLong(1, Op.SUM)).isEqualTo(size);
        }
        try (CartesianCommunicator line = world.cartesian(new int[] {0, 1}, new boolean[] {false, true});
                CartesianCommunicator made = world.cartesian(new int[] {1, size}, new boolean[] {false, true});
                CartesianCommunicator ring = made.duplicate()) {
            assertThat(line.dimensions()).containsExactly(size, 1);
            assertThat(line.coordinates()).containsExactly(me, 0);
            assertThat(line.shift(0, 1))
                    .isEqualTo(new Shift(me > 0 ? me - 1 : NO_RANK, me + 1 < size ? me + 1 : NO_RANK));
            assertThat(line.shift(1, Integer.MIN_VALUE)).isEqualTo(new Shift(me, me));
            assertThat(ring.rankAt(0, -1)).isEqualTo(size - 1);
            Shift back = ring.shift(1, -1);
            int[] heard = new int[1];
            ring.sendReceive(Data.of(new int[] {me}), back.destination(), 0, Data.of(heard), back.source(), 0);
            assertThat(heard[0]).isEqualTo((me + 1) % size);
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> world.cartesian(new int[] {4, 0}, new boolean[2]))
                .withMessageContaining("do not make a grid");
        groups(world);
        namesAndHints(mpi);
    }

    private static void groups(Communicator world) {
        int me = world.rank();
        Group all = world.group();
        Group backwards = all.include(IntStream.range(0, all.size())
                .map(rank -> all.size() - 1 - rank)
                .toArray());
        Group rest = backwards.difference(all.include(0));
        assertThat(rest.hasSameMembers(all.exclude(0))).isTrue();
        assertThat(rest.union(all)).isEqualTo(backwards);
        assertThat(all.intersection(rest)).isEqualTo(all.exclude(0));
        assertThat(all.translate(me, rest))
                .isEqualTo(rest.rank())
                .isEqualTo(me == 0 ? OptionalInt.empty() : OptionalInt.of(all.size() - 1 - me));
        badArgument("named twice", () -> all.include(0, 0));

        Optional<Communicator> selected = world.select(rest);
        Optional<Communicator> split = world.splitOrNone(me == 0 ? OptionalInt.empty() : OptionalInt.of(1), -me);
        Optional<Communicator> among = me == 0 ? Optional.empty() : Optional.of(world.selectAmong(rest, 3));
        for (Optional<Communicator> made : List.of(selected, split, among)) {
            assertThat(made.isPresent()).isEqualTo(me > 0);
            made.ifPresent(some -> {
                assertThat(some.group()).isEqualTo(rest);
                assertThat(some.allReduceLong(me, Op.MIN)).isOne();
                badArgument("that the communicator lacks", () -> some.select(all));
                some.close();
            });
        }
    }

    private static void namesAndHints(Mpi mpi) {
        assertThat(mpi.standardVersion()).matches("[345]\\.\\d");
        assertThat(mpi.processorName()).isNotBlank();
        try (Communicator copy = mpi.world().duplicateWithHints(Map.of("mpi_assert_no_any_source", "true"))) {
            copy.setName("r\u00e9seau");
            assertThat(copy.name()).isEqualTo("r\u00e9seau");
            badArgument("takes at most", () -> copy.setName("x".repeat(200)));
            // Open MPI shows only the hints that its message layer knows.
            String unknown = mpi.abi() == Abi.OPEN_MPI && mpi.usesUcx() ? "true" : "";
            assertThat(copy.hints().getOrDefault("mpi_assert_no_any_source", unknown))
                    .isEqualTo("true");
            copy.setHints(Map.of("mpi_assert_allow_overtaking", "true"));
            assertThat(copy.hints().getOrDefault("mpi_assert_allow_overtaking", unknown))
                    .isEqualTo("true");
            badArgument("NUL", () -> copy.setHints(Map.of("a", "\0")));
        }
    }
}
