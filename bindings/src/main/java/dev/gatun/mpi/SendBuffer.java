package dev.gatun.mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;

/** The memory in which {@link SendMode#BUFFERED} messages wait. See {@link Mpi#attachSendBuffer}.
 *
 * <p>It is not {@link AutoCloseable}, for the reason that {@link Mpi} is not: {@link #close} waits for other ranks, and must not run while an exception is on its way out.
 */
public final class SendBuffer {
    final NativeHandle handle;
    private final MpiRuntime mpi;
    private final HostBuffer memory;

    private SendBuffer(MpiRuntime mpi, HostBuffer memory) {
        this.mpi = mpi;
        this.memory = memory;
        handle = new NativeHandle("send buffer", memory.address());
    }

    static SendBuffer attach(MpiRuntime mpi, int bytes, int messages) {
        long size = bytes + (long) messages * mpi.constants.number("BSEND_OVERHEAD");
        if (bytes < 0 || messages < 1 || size > Integer.MAX_VALUE) {
            throw new IllegalArgumentException(
                    "a send buffer is for at least one message, and under 2 GiB with their envelopes");
        }
        try (CallArguments call = mpi.enter()) {
            SendBuffer buffer = new SendBuffer(mpi, HostBuffer.allocate(size));
            try {
                buffer.handle.reserve();
                if (!mpi.sendBuffer.compareAndSet(null, buffer)) {
                    throw new IllegalStateException("a send buffer is attached already");
                }
                call.calls.bufferAttach(buffer.memory.segment(), (int) size);
                buffer.handle.unreserve();
                return buffer;
            } catch (RuntimeException e) {
                buffer.drop();
                throw e;
            }
        }
    }

    /**
     * Waits until its messages have left, and frees it. Closing twice does nothing.
     *
     * @throws IllegalStateException if a call or a request still uses it; it then stays open
     */
    public void close() {
        handle.close(mpi, (calls, place) -> {
            calls.bufferDetach(place, Arena.ofAuto().allocate(JAVA_INT));
            drop();
        });
    }

    private void drop() {
        mpi.sendBuffer.compareAndSet(this, null);
        memory.close();
    }
}
