package dev.gatun.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.gatun.mpi.HostBuffer;
import dev.gatun.os.Libc;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.ref.Reference;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SignatureTest {
    private static final Map<String, Signature> KERNELS = Signature.allIn("""
            // .entry commented(.param .u8 x)
            .visible .entry idle() { ret; }
            .entry bare { ret; }
            .visible .entry mixed(
                .param .u64 .ptr .global .align 8 mixed_param_0, /* a, b */
                .param .f64 mixed_param_1,
                .param .b32 mixed_param_2,
                .param .align 8 .b8 mixed_param_3[16]
            ) .maxntid 32, 1, 1 { ret; }
            """);
    private static final MemorySegment STRUCT = MemorySegment.ofArray(new long[] {7, 8});

    private static void refused(String words, Object... arguments) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> KERNELS.get("mixed").pack(arguments))
                .withMessageContaining(words);
    }

    @Test
    void packsWhatThePtxDeclares() {
        assertThat(KERNELS).containsOnlyKeys("idle", "bare", "mixed");
        assertThat(KERNELS.get("bare").pack(new Object[0]).byteSize()).isZero();
        MemorySegment table = KERNELS.get("mixed").pack(new Object[] {
            DeviceBuffer.wrapWithUncheckedLifetime(4096, 64).slice(8, 8), 0.5, 1f, STRUCT
        });
        try {
            assertThat(IntStream.of(0, 1, 3)
                            .mapToLong(i -> Libc.view(table.getAtIndex(ValueLayout.JAVA_LONG, i), 8)
                                    .get(ValueLayout.JAVA_LONG, 0)))
                    .containsExactly(4104L, Double.doubleToLongBits(0.5), 7L);
        } finally {
            Reference.reachabilityFence(table);
        }
    }

    @Test
    void refusesAnythingElse() {
        refused("takes 4 argument(s)", 0L);
        refused("argument 0 of mixed is .u64, not a Integer", 0, 0.5, 1, STRUCT);
        refused("argument 1 of mixed is .f64, not a Long", 0L, 1L, 1, STRUCT);
        refused("a struct of 16 bytes, not a segment of 8 bytes", 0L, 0.5, 1, STRUCT.asSlice(8));
        refused("no kernel takes a double[]", new double[1], 0.5, 1, STRUCT);
        try (HostBuffer pageable = HostBuffer.allocate(8)) {
            refused("not pinned", pageable, 0.5, 1, STRUCT);
        }
    }
}
