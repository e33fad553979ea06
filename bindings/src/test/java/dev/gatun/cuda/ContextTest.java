package dev.gatun.cuda;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gatun.mpi.HostBuffer;
import dev.gatun.testing.Gpu;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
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
    void aLaunchMayTakeAllSharedMemoryAndAllOfTheGpuButNoMore() {
        try (Context context = Gpu.open()) {
            Kernel idle = context.load(
                            ".version 8.0\n.target sm_70\n.address_size 64\n.visible .entry idle() { ret; }\n")
                    .kernel("idle");
            Stream stream = context.newStream();
            int bytes = context.device().maxSharedBytes();
            KernelCall greedy = idle.prepare(Dim3.of(1), Dim3.of(32)).withSharedMemory(bytes);
            assertThatThrownBy(() -> greedy.launch(stream)).isInstanceOf(CudaException.class);
            idle.allowSharedMemory(bytes);
            greedy.launch(stream);
            assertThat(idle.residentBlocks(32, bytes)).isOne();
            int blocks = context.device().multiprocessors();
            idle.prepare(Dim3.of(blocks), Dim3.of(32))
                    .cooperative()
                    .withSharedMemory(bytes)
                    .launch(stream);
            assertThatThrownBy(() -> idle.prepare(Dim3.of(blocks + 1), Dim3.of(32))
                            .withSharedMemory(bytes)
                            .cooperative()
                            .launch(stream))
                    .hasMessageContaining("CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE");
            stream.await();
        }
    }

    @Test
    void aGraphRunsItsCallsInOrderAndOnlyOnOpenBuffers() {
        try (Context context = Gpu.open()) {
            Kernel append = context.load("""
                .version 8.0
                .target sm_70
                .address_size 64
                .visible .entry append(.param .u64 number, .param .u32 digit) {
                  .reg .u64 at;
                  .reg .u32 old, new;
                  ld.param.u64 at, [number];
                  ld.param.u32 new, [digit];
                  ld.u32 old, [at];
                  mad.lo.u32 new, old, 10, new;
                  st.u32 [at], new;
                  ret;
                }
                """).kernel("append");
            PinnedBuffer number = context.allocatePinned(4);
            number.segment().fill((byte) 0);
            KernelCall one = append.prepare(Dim3.of(1), Dim3.of(1), number, 1);
            KernelCall two = append.prepare(Dim3.of(1), Dim3.of(1), number, 2);
            assertThatThrownBy(() -> context.newGraph(List.of(one, two.withSharedMemory(1 << 20))))
                    .isInstanceOf(CudaException.class);
            Stream stream = context.newStream();
            Graph graph = context.newGraph(List.of(one, one, two));

            graph.launch(stream);
            graph.launch(stream);
            stream.await();

            assertThat(number.segment().get(JAVA_INT, 0)).isEqualTo(112_112);
            number.close();
            assertThatThrownBy(() -> graph.launch(stream)).isInstanceOf(IllegalStateException.class);
        }
    }

    @Test
    void eventsTimeAStream() {
        try (Context context = Gpu.open()) {
            assertThat(context.device().computeCapability()).isGreaterThanOrEqualTo(70);
            Stream stream = context.newStream();
            Event before = context.newTimedEvent();
            Event after = context.newTimedEvent();
            stream.record(before);
            stream.fill(context.allocate(1 << 24).whole(), (byte) 1);
            stream.record(after);
            assertThat(after.since(before)).isPositive();
            context.await();
            assertThat(stream.isIdle()).isTrue();
        }
    }

    @Test
    void theRuntimeSharesTheContextAndItsMemory() {
        try (Context context = Gpu.open()) {
            CudaRuntime runtime = CudaRuntime.load().orElseThrow();
            DeviceBuffer device = context.allocate(8);
            PinnedBuffer host = context.allocatePinned(8);
            assertThat(runtime.attributesOf(device.address()))
                    .isEqualTo(new PointerAttributes(PointerAttributes.Kind.DEVICE, OptionalInt.of(0)));
            assertThat(runtime.attributesOf(host.address()).kind()).isEqualTo(PointerAttributes.Kind.PINNED);
            assertThat(runtime.attributesOf(HostBuffer.allocate(8).address()).kind())
                    .isEqualTo(PointerAttributes.Kind.UNREGISTERED);
            assertThat(runtime.enablePeerAccess(context, context.device())).isFalse();
            Stream stream = context.newStream();
            try (DeviceBuffer wrapped = DeviceBuffer.wrapWithUncheckedLifetime(device.address(), 8)) {
                stream.fill(wrapped.whole(), (byte) 3);
            }
            stream.copy(device.whole(), host.whole());
            stream.await();
            assertThat(host.segment().toArray(JAVA_BYTE)).containsOnly(3);
        }
    }

    @Test
    void anotherLibraryClosesBeforeMemoryIsFreed() {
        List<Long> seen = new ArrayList<>();
        long address;
        try (Context context = Gpu.open()) {
            DeviceBuffer buffer = context.allocate(8);
            address = buffer.address();
            context.beforeClose(() -> seen.add(buffer.address()));
            context.beforeClose(() -> seen.add(0L)).run();
        }
        assertThat(seen).containsExactly(address);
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
