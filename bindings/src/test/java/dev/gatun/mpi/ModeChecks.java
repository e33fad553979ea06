package dev.gatun.mpi;

import static dev.gatun.mpi.Refusals.badState;
import static dev.gatun.mpi.Refusals.refused;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The send modes, matched probes, and the ways to wait for several requests. */
final class ModeChecks {
    private final Mpi mpi;
    private final Communicator all;
    private final int me;
    private final int next;
    private final int previous;

    ModeChecks(Mpi mpi) {
        this.mpi = mpi;
        all = mpi.world();
        me = all.rank();
        next = (me + 1) % all.size();
        previous = (me + all.size() - 1) % all.size();
    }

    void run() {
        badState("attachSendBuffer", () -> all.send(Data.NONE, me, 0, SendMode.BUFFERED));
        SendBuffer room = mpi.attachSendBuffer(1 << 20, 4);
        badState("attached already", () -> mpi.attachSendBuffer(8, 1));
        Stream.of(SendMode.values()).forEach(this::inEveryForm);
        aBufferedSendNeedsNoReceive();
        room.close();
        aSynchronousSendWaitsForItsReceive();
        inPlace();
        matched();
        families();
    }

    private void inEveryForm(SendMode mode) {
        Slice out = Place.BUFFER.of(me).slice();
        List<Place.Doubles> in =
                Stream.generate(() -> Place.BUFFER.of(-1)).limit(3).toList();
        List<Request> receives = IntStream.range(0, 3)
                .mapToObj(i -> all.startReceive(in.get(i).slice(), previous, i))
                .toList();
        all.barrier();
        all.send(out, next, 0, mode);
        all.startSend(out, next, 1, mode).await();
        try (PersistentRequest prepared = all.prepareSend(out, next, 2, mode)) {
            PersistentRequest.startAll(List.of(prepared));
            prepared.await();
        }
        Request.awaitAll(receives);
        in.forEach(values -> values.expect(previous));
    }

    /** It is too long to be sent eagerly. */
    private void aBufferedSendNeedsNoReceive() {
        double[] values = new double[100_000];
        Arrays.fill(values, me);
        all.send(Data.of(values), next, 0, SendMode.BUFFERED);
        all.receive(Data.of(values), previous, 0);
        assertThat(values).containsOnly(previous);
    }

    private void aSynchronousSendWaitsForItsReceive() {
        Request send = all.startSend(Place.BUFFER.of(1).slice(), next, 0, SendMode.SYNCHRONOUS);
        all.probe(previous, 0);
        assertThat(send.test()).isFalse();
        all.barrier();
        all.receive(Data.of(new double[1]), previous, 0);
        send.await();
    }

    private void inPlace() {
        int[] value = {me};
        assertThat(all.sendReceiveInPlace(Data.of(value), next, 4, previous, 4)).isEqualTo(new Status(previous, 4, 4));
        assertThat(value).containsExactly(previous);
    }

    private void matched() {
        Communicator copy = all.duplicate();
        assertThat(copy.tryMatch(previous, 0)).isEmpty();
        copy.barrier();
        Request first = copy.startSend(Place.BUFFER.of(1, 2).slice(), next, 7);
        Request second = copy.startSend(Place.BUFFER.of(3).slice(), next, 7);
        Message earlier = copy.match(Communicator.ANY_SOURCE, 7);
        Message later = Stream.generate(() -> copy.tryMatch(previous, Communicator.ANY_TAG))
                .flatMap(Optional::stream)
                .findFirst()
                .orElseThrow();
        assertThat(earlier.status()).isEqualTo(new Status(previous, 7, 16));
        badState("still used", copy::close);

        Place.Doubles in = Place.BUFFER.of(0, 0);
        Request receive = later.startReceive(in.slice());
        receive.await();
        assertThat(receive.status()).contains(new Status(previous, 7, 8));
        in.expect(3, 0);
        refused(IndexOutOfBoundsException.class, "16 bytes", () -> earlier.receive(Data.of(new double[1])));
        double[] values = new double[3];
        earlier.receive(Data.of(values));
        assertThat(values).containsExactly(1, 2, 0);
        badState("has been received", () -> earlier.receive(Data.of(values)));
        Request.awaitAll(List.of(first, second));

        Message nothing = copy.match(Communicator.NO_RANK, 0);
        badState("matched message", mpi::finish);
        assertThat(nothing.receive(Data.NONE).source()).isEqualTo(Communicator.NO_RANK);
        copy.close();
    }

    private void families() {
        List<Request> receives = IntStream.range(0, 4)
                .mapToObj(tag -> all.startReceive(Place.BUFFER.of(0).slice(), me, tag))
                .toList();
        assertThat(Request.testAny(receives)).isEmpty();
        assertThat(Request.testSome(receives)).isEmpty();
        assertThat(Request.testAll(receives)).isFalse();
        Data one = Data.of(new double[1]);
        all.send(one, me, 2, SendMode.SYNCHRONOUS);
        assertThat(Request.awaitSome(receives)).containsExactly(receives.get(2));
        all.send(one, me, 3, SendMode.SYNCHRONOUS);
        assertThat(Request.testAny(receives)).contains(receives.get(3));
        all.send(one, me, 1, SendMode.SYNCHRONOUS);
        all.send(one, me, 0, SendMode.SYNCHRONOUS);
        assertThat(Request.testSome(receives)).containsExactly(receives.get(0), receives.get(1));
        assertThat(Request.testAll(receives)).isTrue();
        assertThat(Request.awaitSome(receives)).isEmpty();
    }
}
