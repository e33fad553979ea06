package dev.gatun.cuda;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.gatun.generated.cuda.CUuuid_st;
import dev.gatun.generated.cuda.CudaH;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.UUID;

/** A GPU. Asking about it takes none of its memory; {@link #open} does. */
public final class Device {
    private final int ordinal;
    private final int handle;

    Device(int ordinal) {
        this.ordinal = ordinal;
        handle = Results.integer("cuDeviceGet", out -> CudaH.cuDeviceGet(out, ordinal));
    }

    /** Its number among the GPUs that this process sees. Another process may number them otherwise. */
    public int ordinal() {
        return ordinal;
    }

    /** Its model. */
    public String name() {
        return Results.text("cuDeviceGetName", out -> CudaH.cuDeviceGetName(out, (int) out.byteSize(), handle));
    }

    /** Its identity in every process. A MIG instance has its own. */
    public UUID uuid() {
        ByteBuffer bytes = ByteBuffer.wrap(
                Results.call("cuDeviceGetUuid", CUuuid_st.sizeof(), out -> CudaH.cuDeviceGetUuid_v2(out, handle))
                        .toArray(JAVA_BYTE));
        return new UUID(bytes.getLong(), bytes.getLong());
    }

    /** Its PCI address as sysfs spells it, such as {@code 0000:3b:00.0}. */
    public String pciAddress() {
        return Results.text("cuDeviceGetPCIBusId", out -> CudaH.cuDeviceGetPCIBusId(out, (int) out.byteSize(), handle))
                .toLowerCase(Locale.ROOT);
    }

    /** Its compute capability as in {@code sm_90}: 90 for 9.0. */
    public int computeCapability() {
        return 10 * attribute(CudaH.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR())
                + attribute(CudaH.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR());
    }

    /** How many streaming multiprocessors it has. */
    public int multiprocessors() {
        return attribute(CudaH.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT());
    }

    /** The most shared memory that a block of threads can be {@link Kernel#allowSharedMemory allowed}. */
    public int maxSharedBytes() {
        return attribute(CudaH.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN());
    }

    /** Whether its memory can be handed to a network card as a dma-buf, with no nvidia_peermem module. */
    public boolean supportsDmaBuf() {
        return attribute(CudaH.CU_DEVICE_ATTRIBUTE_DMA_BUF_SUPPORTED()) != 0;
    }

    /** Whether it can read and write another GPU's memory directly. */
    public boolean canAccess(Device peer) {
        return Results.integer("cuDeviceCanAccessPeer", out -> CudaH.cuDeviceCanAccessPeer(out, handle, peer.handle))
                != 0;
    }

    /** Makes its primary context, the one that other CUDA libraries share, current on this thread. */
    public Context open() {
        return new Context(this, handle);
    }

    private int attribute(int attribute) {
        return Results.integer("cuDeviceGetAttribute", out -> CudaH.cuDeviceGetAttribute(out, attribute, handle));
    }
}
