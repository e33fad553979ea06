package dev.gatun.ucx;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.gatun.cuda.DeviceBuffer;
import dev.gatun.mpi.Datatype;
import dev.gatun.mpi.HostBuffer;
import dev.gatun.mpi.PersistentRequest;
import dev.gatun.mpi.Request;
import dev.gatun.testing.Command;
import dev.gatun.testing.MpiStack;
import dev.gatun.testing.Project;
import java.util.List;
import org.junit.jupiter.api.Test;

class WorkerTest {
    @Test
    void aWorkerNeedsNoMpi() {
        String library =
                MpiStack.OPEN_MPI_5.library().resolveSibling("libucp.so.0").toString();
        assertThat(Command.of(Project.quickJava(WorkerTest.class))
                        .env("GATUN_LIBUCP", library)
                        .env("UCX_TLS", "self,sm")
                        .run()
                        .expect(0)
                        .out())
                .contains("1.22.0 SELF");
    }

    public static void main(String[] args) {
        Ucx ucx = Ucx.load();
        Worker worker = ucx.newWorker();
        Endpoint self = worker.connect(worker.address());
        try (HostBuffer buffer = HostBuffer.allocate(24);
                PersistentRequest send = self.prepareSend(buffer.slice(0, 8), 1L << 40);
                PersistentRequest receive = worker.prepareReceive(buffer.slice(8, 8), 1L << 40)) {
            buffer.segment().set(JAVA_LONG, 0, 42);
            receive.start();
            receive.cancel();
            receive.await();
            assertThat(receive.status()).isEmpty();
            receive.start();
            assertThat(receive.test()).isFalse();
            send.start();
            Request.awaitAll(List.of(receive, send));
            assertThat(buffer.segment().get(JAVA_LONG, 8)).isEqualTo(42);
            send.start();
            worker.progress();
            receive.start();
            Request.awaitAll(List.of(receive, send));
            assertThat(receive.status().orElseThrow().byteCount()).isEqualTo(8);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> self.prepareSend(buffer.as(Datatype.LONG.vector(2, 1, 2)), 0));
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> self.prepareSend(
                            DeviceBuffer.wrapWithUncheckedLifetime(4096, 8).whole(), 0));
            System.out.println(ucx.version() + " " + self.info().locality());
            receive.start();
            worker.close();
            assertThatIllegalStateException().isThrownBy(receive::await);
        }
    }
}
