package dev.gatun.mpi;

import static dev.gatun.mpi.Refusals.badArgument;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gatun.generated.calls.MpiCalls.Form;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.assertj.core.api.Assertions;

/** Operations written in Java. */
final class OperationChecks {
    /** Its padding is inside and at its end. */
    private static final StructLayout AFFINE = MemoryLayout.structLayout(
            JAVA_INT, MemoryLayout.paddingLayout(4), JAVA_LONG, JAVA_BYTE, MemoryLayout.paddingLayout(7));

    private static final int ITEMS = 3000;

    private OperationChecks() {}

    static void run(Mpi mpi) {
        Communicator all = mpi.world();
        for (Form form : AnyForm.formsOf(mpi)) {
            inRankOrder(all, AnyForm.of(all, form));
            aFailureIsTheCallersException(all, AnyForm.of(all, form));
        }
        double[] right = {4, 12};
        all.reduceLocally(Data.of(new double[] {3, 5}), Data.of(right), Operation.ofDoubles(Math::hypot));
        assertThat(right).containsExactly(5, 13);

        Data one = Data.of(new long[1]);
        assertThatThrownBy(() ->
                        all.reduceLocally(Data.of(new long[1]), one, Operation.commutative((_, _) -> all.barrier())))
                .hasRootCauseMessage("an operation's function cannot call MPI");
        badArgument("is for DOUBLE", () -> all.allReduce(Data.IN_PLACE, one, Operation.ofDoubles(Math::max)));
        badArgument("windows alone", () -> all.allReduce(Data.IN_PLACE, one, WindowOp.REPLACE));
        Data late = Data.of(MemorySegment.ofArray(new int[2]), Datatype.INT.indexed(1, new int[] {1}));
        badArgument("begins with a gap", () -> all.allReduce(Data.IN_PLACE, late, Operation.ordered((_, _) -> {})));
    }

    /** Composing the maps x -> a x + b is associative, and does not commute. */
    private static void inRankOrder(Communicator all, AnyForm calls) {
        Operation compose = Operation.ordered((left, right) -> {
            right.set(JAVA_LONG, 8, right.get(JAVA_INT, 0) * left.get(JAVA_LONG, 8) + right.get(JAVA_LONG, 8));
            right.set(JAVA_INT, 0, right.get(JAVA_INT, 0) * left.get(JAVA_INT, 0));
            right.asSlice(16, 8).fill((byte) (left.get(JAVA_BYTE, 16) + right.get(JAVA_BYTE, 16)));
        });
        try (HostBuffer maps = HostBuffer.allocate(ITEMS * AFFINE.byteSize())) {
            maps.segment().elements(AFFINE).forEach(map -> {
                map.set(JAVA_INT, 0, 10);
                map.set(JAVA_LONG, 8, all.rank() + 1);
                map.set(JAVA_BYTE, 16, (byte) 1);
            });
            calls.allReduce(Data.IN_PLACE, maps.as(Datatype.of(AFFINE)), compose);
            long digits = LongStream.rangeClosed(1, all.size()).reduce(0, (sum, digit) -> 10 * sum + digit);
            assertThat(maps.segment()
                            .elements(AFFINE)
                            .map(map -> List.of(map.get(JAVA_LONG, 8), (long) map.get(JAVA_BYTE, 16)))
                            .distinct())
                    .containsExactly(List.of(digits, (long) all.size()));
        }
    }

    private static void aFailureIsTheCallersException(Communicator all, AnyForm calls) {
        AtomicBoolean ran = new AtomicBoolean();
        Error planted = new StackOverflowError("planted");
        try (HostBuffer value = HostBuffer.allocate(8)) {
            Slice item = value.as(Datatype.LONG);
            Throwable thrown =
                    Assertions.catchThrowable(() -> calls.allReduce(Data.IN_PLACE, item, Operation.ofLongs((_, _) -> {
                        ran.set(true);
                        throw planted;
                    })));
            if (ran.get()) {
                assertThat(thrown).isInstanceOf(MpiException.class).hasCause(planted);
            } else {
                assertThat(thrown).isNull();
            }
            assertThat(all.allReduceLong(ran.get() ? 1 : 0, Op.MAX)).isEqualTo(all.size() > 1 ? 1 : 0);

            value.segment().set(JAVA_LONG, 0, 2);
            calls.allReduce(Data.IN_PLACE, item, Operation.ofLongs(Math::multiplyExact));
            assertThat(value.segment().get(JAVA_LONG, 0)).isEqualTo(1L << all.size());
        }
    }
}
