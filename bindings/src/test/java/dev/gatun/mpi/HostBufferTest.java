package dev.gatun.mpi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HostBufferTest {
    @ParameterizedTest
    @ValueSource(longs = {1, 3L << 30})
    void isZeroedBoundedAndUnusableOnceClosed(long size) {
        HostBuffer buffer = HostBuffer.allocate(size);
        Slice last = buffer.slice(size - 1, 1);
        assertThat(buffer.segment().get(JAVA_BYTE, size - 1)).isZero();
        assertThat(buffer.address() % 4096).isZero();
        assertThatIndexOutOfBoundsException().isThrownBy(() -> buffer.slice(size, 1));

        buffer.close();
        buffer.close();

        assertThatIllegalStateException().isThrownBy(last::address);
        assertThatIllegalStateException().isThrownBy(() -> buffer.segment().get(JAVA_BYTE, 0));
    }
}
