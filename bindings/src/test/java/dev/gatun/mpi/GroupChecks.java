package dev.gatun.mpi;

import static dev.gatun.mpi.Communicator.NO_RANK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.gatun.mpi.CartesianCommunicator.Shift;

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
    }
}
