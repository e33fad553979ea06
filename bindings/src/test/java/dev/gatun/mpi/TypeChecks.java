package dev.gatun.mpi;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.function.LongBinaryOperator;
import java.util.stream.LongStream;

/** That each predefined type and operation is the one that its name says. */
final class TypeChecks {
    private TypeChecks() {}

    static void run(Mpi mpi) {
        Communicator all = mpi.world();
        operations(all);
        integers(all, mpi.libraryVersion().matches("(?s)MPICH Version:\\s*4\\.0.*"));
        others(all);
    }

    private static void operations(Communicator all) {
        Map.<Op, LongBinaryOperator>of(
                        Op.SUM,
                        Long::sum,
                        Op.PRODUCT,
                        (a, b) -> a * b,
                        Op.MIN,
                        Math::min,
                        Op.MAX,
                        Math::max,
                        Op.BITWISE_AND,
                        (a, b) -> a & b,
                        Op.BITWISE_OR,
                        (a, b) -> a | b,
                        Op.BITWISE_XOR,
                        (a, b) -> a ^ b)
                .entrySet()
                .stream()
                .sorted(Map.Entry.comparingByKey())
                .forEach(op -> assertThat(all.allReduceLong(5 + 7L * all.rank(), op.getKey()))
                        .as("%s", op.getKey())
                        .isEqualTo(LongStream.range(0, all.size())
                                .map(rank -> 5 + 7 * rank)
                                .reduce(op.getValue())
                                .orElseThrow()));
        for (Op op : List.of(Op.LOGICAL_AND, Op.LOGICAL_OR, Op.LOGICAL_XOR)) {
            byte[] flag = {(byte) (all.rank() < 2 ? 1 : 0)};
            all.allReduce(Data.IN_PLACE, Data.of(MemorySegment.ofArray(flag), Datatype.BOOLEAN), op);
            assertThat(flag[0] == 1)
                    .as("%s", op)
                    .isEqualTo(op == Op.LOGICAL_OR || all.size() < (op == Op.LOGICAL_AND ? 3 : 2));
        }
        assertThat(all.allReduceDouble(0.5, Op.SUM)).isEqualTo(0.5 * all.size());
    }

    private static void integers(Communicator all, boolean signsAll) {
        for (Datatype type : List.of(
                Datatype.BYTE,
                Datatype.SHORT,
                Datatype.INT,
                Datatype.LONG,
                Datatype.UNSIGNED_BYTE,
                Datatype.UNSIGNED_SHORT,
                Datatype.UNSIGNED_INT,
                Datatype.UNSIGNED_LONG)) {
            if (signsAll && type.toString().startsWith("UNSIGNED")) {
                assertThatThrownBy(() ->
                                all.allReduce(Data.IN_PLACE, Data.of(MemorySegment.ofArray(new long[1]), type), Op.MIN))
                        .hasMessageContaining("as if it had a sign");
                continue;
            }
            long ones = -1L >>> (64 - 8 * type.size());
            long[] value = {all.rank() == 0 ? ones : 1};
            all.allReduce(
                    Data.IN_PLACE, Data.of(MemorySegment.ofArray(value), type).range(0, 1), Op.MAX);
            assertThat(value[0])
                    .as("%s", type)
                    .isEqualTo(all.size() == 1 || type.toString().startsWith("UNSIGNED") ? ones : 1);
        }
        for (Data array : List.of(
                Data.of(new byte[3]),
                Data.of(new short[3]),
                Data.of(new char[3]),
                Data.of(new int[3]),
                Data.of(new float[3]))) {
            assertThat(all.sendReceive(array, all.rank(), 0, array, all.rank(), 0)
                            .count(array.type()))
                    .isEqualTo(3);
        }
    }

    private static void others(Communicator all) {
        double[] doubles = {0, 1};
        float[] floats = {0, 1};
        all.allReduce(Data.IN_PLACE, Data.of(MemorySegment.ofArray(doubles), Datatype.DOUBLE_COMPLEX), Op.PRODUCT);
        all.allReduce(Data.IN_PLACE, Data.of(MemorySegment.ofArray(floats), Datatype.FLOAT_COMPLEX), Op.PRODUCT);
        assertThat(List.of((int) doubles[0], (int) doubles[1]))
                .isEqualTo(List.of((int) floats[0], (int) floats[1]))
                .isEqualTo(
                        List.of(List.of(0, 1), List.of(-1, 0), List.of(0, -1)).get(all.size() - 1));
        for (Datatype type : List.of(Datatype.INT_INT, Datatype.LONG_INT, Datatype.FLOAT_INT, Datatype.DOUBLE_INT)) {
            for (Op op : List.of(Op.MIN_LOCATION, Op.MAX_LOCATION)) {
                MemorySegment pair = MemorySegment.ofArray(new long[(int) type.extent() / 8]);
                int value = -1 - all.rank();
                switch (type.toString()) {
                    case "INT_INT" -> pair.set(JAVA_INT, 0, value);
                    case "LONG_INT" -> pair.set(JAVA_LONG, 0, value);
                    case "FLOAT_INT" -> pair.set(JAVA_FLOAT, 0, value);
                    default -> pair.set(JAVA_DOUBLE, 0, value);
                }
                pair.set(JAVA_INT, type.size() - 4, 10 + all.rank());
                all.allReduce(Data.IN_PLACE, Data.of(pair, type), op);
                assertThat(pair.get(JAVA_INT, type.size() - 4))
                        .as("%s of %s", op, type)
                        .isEqualTo(op == Op.MAX_LOCATION ? 10 : 9 + all.size());
            }
        }
    }
}
