package dev.gatun.mpi;

import dev.gatun.testing.MpiStack;
import dev.gatun.testing.Project;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class FarewellTest {
    /** The last rank is still inside MPI, answering, while the others begin to leave. */
    static final class Straggler {
        private Straggler() {}

        public static void main(String[] args) {
            try (Mpi mpi = Mpi.init();
                    HostBuffer buffer = HostBuffer.allocate(2)) {
                Communicator world = mpi.world();
                var _ = world.allGather(0);
                if (world.rank() == world.size() - 1) {
                    try (Request receive = world.prepareReceive(buffer.slice(0, 1), world.rank(), 0);
                            Request send = world.prepareSend(buffer.slice(1, 1), world.rank(), 0)) {
                        receive.start();
                        long start = System.nanoTime();
                        while (!receive.test() && System.nanoTime() - start < 1e9) {}
                        send.start();
                        send.await();
                        receive.await();
                    }
                }
            }
        }
    }

    @Test
    void oldMpichOverTcpEndsEvenWithAStraggler() {
        MpiStack.MPICH_4
                .launch(4, Project.java(Straggler.class))
                .env("UCX_TLS", "self,tcp")
                .env("MPIR_CVAR_NOLOCAL", "1")
                .within(Duration.ofMinutes(1))
                .run()
                .expect(0);
    }
}
