package dev.gatun.mpi;

import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The memory of NIO buffers, which unlike a segment know the order of their bytes. */
final class NioBuffers {
    private NioBuffers() {}

    static MemorySegment segment(Buffer buffer, ByteOrder order) {
        if (!order.equals(ByteOrder.nativeOrder())) {
            throw new IllegalArgumentException(
                    "the buffer is " + order + " and MPI takes numbers as " + ByteOrder.nativeOrder()
                            + ": give the ByteBuffer order(ByteOrder.nativeOrder()) before filling it or making a view of it");
        }
        return MemorySegment.ofBuffer(buffer);
    }

    /** Single bytes have no order. */
    static MemorySegment segment(ByteBuffer buffer, Datatype type) {
        Datatype element = type.element();
        return segment(buffer, element != null && element.size() == 1 ? ByteOrder.nativeOrder() : buffer.order());
    }
}
