package dev.gatun.cuda;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gatun.testing.Gpu;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(Gpu.TAG)
class ContextTest {
    @Test
    void copiesBothWays() {
        try (Context context = Gpu.open()) {
            Stream stream = context.newStream(Stream.Priority.HIGH);
            DeviceBuffer device = context.allocate(4);
            PinnedBuffer host = context.allocatePinned(6);
            host.segment().fill((byte) 1);

            stream.fill(device.whole(), (byte) 9);
            stream.copy(host.slice(0, 2), device.slice(1, 2));
            stream.copy(device.whole(), host.slice(2, 4));
            stream.await();

            assertThat(host.segment().toArray(JAVA_BYTE)).containsExactly(1, 1, 9, 1, 1, 9);
            assertThat(stream.isIdle()).isTrue();
        }
    }

    @Test
    void failuresCarryTheDriversWords() {
        try (Context context = Gpu.open()) {
            assertThatThrownBy(() -> context.allocate(1L << 50))
                    .isInstanceOf(CudaException.class)
                    .hasMessageContaining("out of memory");
            assertThatThrownBy(() -> context.load(".version 8.0\n.target sm_70\n.address_size 64\nnonsense;\n"))
                    .isInstanceOf(CudaException.class)
                    .hasMessageContainingAll("CUDA_ERROR_INVALID_PTX", "line 4");
        }
    }

    @Test
    void nothingOutlivesItsContext() {
        Context context = Gpu.open();
        DeviceBuffer buffer = context.allocate(8);
        Stream stream = context.newStream(Stream.Priority.NORMAL);

        context.close();

        assertThatIllegalStateException().isThrownBy(buffer::address);
        assertThatIllegalStateException().isThrownBy(stream::await);
        assertThatIllegalStateException().isThrownBy(() -> context.allocate(8));
    }
}
