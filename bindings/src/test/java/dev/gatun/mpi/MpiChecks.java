package dev.gatun.mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gatun.generated.libc.LibcH;
import dev.gatun.os.SignalGuard;
import dev.gatun.ucx.Ucx;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** What each of three ranks checks in {@link MpiTest}. */
final class MpiChecks {
    private MpiChecks() {}

    public static void main(String[] args) {
        List<Long> handlers = signalHandlers();
        Mpi mpi = Mpi.init();
        Communicator world = mpi.world();
        assertThat(signalHandlers()).isEqualTo(handlers);
        assertThat(Ucx.loaded().orElseThrow().version()).matches("1\\.\\d+\\.\\d+");
        assertThat(world.size()).isEqualTo(3);
        assertThat(world.rank()).isEqualTo(Launch.current().rank());

        collectives(world);
        ring(world);
        misuse(world);

        mpi.close();
        assertThatIllegalStateException().isThrownBy(world::barrier);
        assertThatIllegalStateException().isThrownBy(Mpi::init);
        if (world.rank() == 0) {
            System.out.println(mpi.libraryPath() + " " + mpi.libraryVersion() + " passed on " + mpi.abi());
        }
    }

    private static List<Long> signalHandlers() {
        MemorySegment action = Arena.ofAuto().allocate(SignalGuard.ACTION_BYTES, Long.BYTES);
        return IntStream.of(LibcH.SIGSEGV(), LibcH.SIGBUS(), LibcH.SIGFPE(), LibcH.SIGILL(), LibcH.SIGHUP())
                .mapToObj(signal -> {
                    assertThat(LibcH.sigaction(signal, MemorySegment.NULL, action))
                            .isZero();
                    return action.get(ValueLayout.JAVA_LONG, 0);
                })
                .toList();
    }

    private static void collectives(Communicator world) {
        int rank = world.rank();
        assertThat(world.allGather(-10L * rank)).containsExactly(0, -10, -20);
        assertThat(world.broadcast(rank == 2 ? new byte[] {7, 8} : new byte[0], 2))
                .containsExactly(7, 8);
        assertThat(world.gather(new byte[rank], 1).stream().map(part -> part.length))
                .isEqualTo(rank == 1 ? List.of(0, 1, 2) : List.of());
    }

    private static void ring(Communicator world) {
        int left = (world.rank() + 2) % 3;
        try (HostBuffer buffer = HostBuffer.allocate(8);
                Request receive = world.prepareReceive(buffer.slice(4, 4), left, 5);
                Request send = world.prepareSend(buffer.slice(0, 4), (world.rank() + 1) % 3, 5)) {
            for (int round = 0; round < 3; round++) {
                buffer.segment().set(JAVA_INT, 0, 100 * round + world.rank());
                receive.start();
                assertThat(receive.test()).isFalse();
                assertThatIllegalStateException().isThrownBy(receive::close);
                assertThatIllegalStateException().isThrownBy(buffer::close);
                world.barrier();
                send.start();
                send.await();
                receive.await();
                assertThat(buffer.segment().get(JAVA_INT, 4)).isEqualTo(100 * round + left);
                world.barrier();
            }
        }
    }

    private static void misuse(Communicator world) {
        try (HostBuffer buffer = HostBuffer.allocate(8)) {
            assertThatThrownBy(() -> world.prepareSend(buffer.whole(), 99, 0))
                    .isInstanceOf(MpiException.class)
                    .message()
                    .containsIgnoringCase("invalid rank");
        }
        assertThatThrownBy(CompletableFuture.runAsync(world::barrier)::join)
                .hasCauseInstanceOf(WrongThreadException.class);
    }
}
