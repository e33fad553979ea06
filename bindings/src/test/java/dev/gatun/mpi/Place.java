package dev.gatun.mpi;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.cuda.Context;
import dev.gatun.cuda.Stream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.Supplier;

/** A kind of memory, so that one suite checks them all. What it allocates lasts until the process ends. */
interface Place {
    /** Some doubles, and the way to see what they are now. */
    record Doubles(Data data, Supplier<double[]> values) {
        void expect(double... expected) {
            assertThat(values.get()).containsExactly(expected);
        }

        Slice slice() {
            return (Slice) data;
        }
    }

    Doubles of(double... values);

    default Data data(double... values) {
        return of(values).data();
    }

    Place ARRAY = values -> {
        double[] copy = values.clone();
        return new Doubles(Data.of(copy), () -> copy);
    };

    Place SEGMENT = values -> {
        MemorySegment segment = Arena.ofConfined().allocateFrom(JAVA_DOUBLE, values);
        return new Doubles(Data.of(segment, Datatype.DOUBLE), () -> segment.toArray(JAVA_DOUBLE));
    };

    Place BUFFER = values -> {
        HostBuffer buffer = filled(values);
        return new Doubles(buffer.as(Datatype.DOUBLE), () -> buffer.segment().toArray(JAVA_DOUBLE));
    };

    static Place onDevice(Context context) {
        Stream stream = context.newStream();
        return values -> {
            HostBuffer host = filled(values);
            Buffer device = context.allocate(host.byteSize());
            stream.copy(host.whole(), device.whole());
            stream.await();
            return new Doubles(device.as(Datatype.DOUBLE), () -> {
                stream.copy(device.whole(), host.whole());
                stream.await();
                return host.segment().toArray(JAVA_DOUBLE);
            });
        };
    }

    private static HostBuffer filled(double[] values) {
        return HostBuffer.copyOf(MemorySegment.ofArray(values));
    }
}
