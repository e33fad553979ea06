package dev.gatun.solver.rank.grid;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gatun.cuda.PinnedBuffer;
import dev.gatun.mpi.Buffer;

/** Some longs on a GPU, to which kernels add, and which the host then reads. They last as long as their space. */
public final class DeviceResults {
    private final DeviceSpace space;
    private final Buffer onDevice;
    private final PinnedBuffer onHost;

    public DeviceResults(DeviceSpace space, int longs) {
        this.space = space;
        onDevice = space.allocate((long) longs * Long.BYTES);
        onHost = space.pinned(onDevice.byteSize());
    }

    /** For a kernel's argument. */
    public Buffer onDevice() {
        return onDevice;
    }

    /** Queues the kernels from zeros, and then the copy of what they leave. */
    public DeviceResults of(Runnable kernels) {
        space.zero(onDevice);
        kernels.run();
        fetch();
        return this;
    }

    /** Queues the copy alone. */
    public void fetch() {
        space.copy(onDevice, onHost);
    }

    public long[] await() {
        space.await();
        return onHost.segment().toArray(JAVA_LONG);
    }
}
