package example;

import dev.gatun.cuda.Context;
import dev.gatun.cuda.Cuda;
import dev.gatun.cuda.Device;
import dev.gatun.cuda.Dim3;
import dev.gatun.cuda.Stream;
import dev.gatun.mpi.Communicator;
import dev.gatun.mpi.Datatype;
import dev.gatun.mpi.HostBuffer;
import dev.gatun.mpi.Launch;
import dev.gatun.mpi.Mpi;
import dev.gatun.mpi.Slice;
import dev.gatun.ucx.Ucx;
import java.lang.foreign.ValueLayout;
import java.util.List;

/** A kernel fills GPU memory, which goes straight to the next rank's. Then each rank says how it travelled. */
public final class GpuRing {
    /** cells[threadIdx.x] = first + threadIdx.x. For a real kernel, read what nvcc -ptx writes. */
    private static final String PTX = """
            .version 7.0
            .target sm_70
            .address_size 64
            .visible .entry count(.param .u64 cells, .param .u32 first) {
              .reg .b32 %thread, %value;
              .reg .b64 %cell;
              ld.param.u64 %cell, [cells];
              ld.param.u32 %value, [first];
              mov.u32 %thread, %tid.x;
              add.u32 %value, %value, %thread;
              mad.wide.u32 %cell, %thread, 4, %cell;
              st.u32 [%cell], %value;
              ret;
            }
            """;

    private static final int CELLS = 256;

    private GpuRing() {}

    public static void main(String[] args) {
        // Before MPI: an older UCX looks for the GPU as it starts.
        List<Device> gpus = Cuda.load().devices();
        try (Context gpu =
                gpus.get(Launch.current().localRank().orElse(0) % gpus.size()).open()) {
            Mpi mpi = Mpi.init();
            Communicator ring = mpi.world();
            Slice out = gpu.allocate(CELLS * Integer.BYTES).as(Datatype.INT);
            Slice in = gpu.allocate(CELLS * Integer.BYTES).as(Datatype.INT);
            HostBuffer host = gpu.allocatePinned(in.byteSize());
            Stream stream = gpu.newStream();

            gpu.load(PTX).kernel("count").launch(stream, Dim3.of(1), Dim3.of(CELLS), out, 1000 * ring.rank());
            stream.await(); // MPI knows nothing of streams.
            ring.sendReceive(out, (ring.rank() + 1) % ring.size(), 0, in, Communicator.ANY_SOURCE, 0);
            stream.copy(in, host.whole());
            stream.await();

            System.out.println("rank " + ring.rank() + " got up to "
                    + host.segment().getAtIndex(ValueLayout.JAVA_INT, CELLS - 1) + " by " + Ucx.transportsOf(mpi));
            mpi.finish();
        }
    }
}
