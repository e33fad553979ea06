package dev.gatun.mpi;

import static dev.gatun.mpi.Refusals.badArgument;
import static dev.gatun.mpi.Refusals.refused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.generated.calls.MpiCalls.Form;
import java.util.List;
import java.util.stream.IntStream;

/** An intercommunicator between the last rank and the others. */
final class InterChecks {
    private InterChecks() {}

    static void run(Mpi mpi) {
        Communicator world = mpi.world();
        int last = world.size() - 1;
        boolean isLast = world.rank() == last;
        try (Communicator side = world.split(isLast ? 1 : 0, 0);
                InterCommunicator made = side.connect(0, side.rank() == 0 ? world : mpi.self(), isLast ? 0 : last, 5);
                InterCommunicator both = made.duplicate();
                Communicator merged = both.merge(!isLast)) {
            assertThat(both.remoteSize()).isEqualTo(isLast ? last : 1);
            assertThat(both.remoteGroup()).isEqualTo(world.group().difference(both.group()));
            assertThat(merged.rank()).isEqualTo((world.rank() + 1) % world.size());
            assertThat(both.allReduceLong(1, Op.SUM)).isEqualTo(both.remoteSize());

            if (isLast) {
                IntStream.range(0, last).forEach(rank -> both.send(Data.of(new int[rank]), rank, 0));
            } else {
                assertThat(both.receive(Data.of(new int[last]), 0, 0).count(Datatype.INT))
                        .isEqualTo(both.rank());
            }
            for (Form form : List.of(Form.BLOCKING, Form.NON_BLOCKING)) {
                collectives(both, AnyForm.of(both, form), isLast);
            }
            Data one = Data.of(new int[1]);
            refused(UnsupportedOperationException.class, "merge it", () -> both.scan(one, one, Op.SUM));
            refused(UnsupportedOperationException.class, "merge it", () -> both.allocateWindow(8));
            badArgument("IN_PLACE cannot", () -> both.allReduce(Data.IN_PLACE, one, Op.SUM));
            badArgument("is in this group", () -> side.connect(side.rank(), world, world.rank(), 5));
        }
    }

    private static void collectives(InterCommunicator both, AnyForm calls, boolean isLast) {
        int me = both.rank();
        int root = isLast ? 0 : me == 0 ? InterCommunicator.ROOT : Communicator.NO_RANK;
        Place.Doubles news = Place.BUFFER.of(me + (isLast ? 0 : 7));
        calls.broadcast(news.data(), root);
        news.expect(me + 7);

        Place.Doubles sum = Place.BUFFER.of(0);
        calls.reduce(news.data(), root == InterCommunicator.ROOT ? sum.data() : Data.NONE, Op.SUM, root);
        sum.expect(root == InterCommunicator.ROOT ? 7 : 0);

        double[] remote = IntStream.range(0, both.remoteSize())
                .mapToDouble(rank -> rank + 7)
                .toArray();
        Place.Doubles gathered = Place.BUFFER.of(new double[remote.length]);
        calls.allGather(news.data(), gathered.data());
        gathered.expect(remote);

        Place.Doubles lone = Place.BUFFER.of(0);
        calls.gather(news.data(), lone.data(), root);
        lone.expect(root == InterCommunicator.ROOT ? 7 : 0);
        calls.scatter(Place.BUFFER.data(3), lone.data(), root);
        assertThat(lone.values().get()[0] == 3).isEqualTo(isLast);

        root = isLast ? InterCommunicator.ROOT : 0;
        Place.Doubles share = Place.BUFFER.of(0);
        calls.scatter(gathered.data(), share.data(), root);
        share.expect(isLast ? 0 : me + 7);
        Place.Doubles back = Place.BUFFER.of(new double[remote.length]);
        calls.gather(share.data(), back.data(), root);
        back.expect(isLast ? remote : new double[1]);
    }
}
