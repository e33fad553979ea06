package dev.gatun.cuda;

import dev.gatun.generated.cuda.CudaH;
import dev.gatun.os.SharedLibrary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The NVIDIA driver's library, libcuda. No CUDA toolkit is needed. */
public final class Cuda {
    private Cuda() {}

    /**
     * Whether the kernel shows an NVIDIA driver, or WSL a GPU. It is far quicker to ask than {@link #load} is to fail.
     */
    public static boolean isDriverPresent() {
        return Stream.of("/dev/nvidiactl", "/proc/driver/nvidia", "/dev/dxg", "/dev/nvgpu")
                .anyMatch(path -> Files.exists(Path.of(path)));
    }

    /**
     * Loads the driver's library.
     *
     * @throws CudaException if there is none
     */
    public static Cuda load() {
        try {
            SharedLibrary.open("libcuda.so.1").publish("cuInit");
        } catch (IOException e) {
            throw new CudaException("cannot load the NVIDIA driver: " + e.getMessage());
        }
        return new Cuda();
    }

    /** The newest CUDA release that the driver supports. */
    public CudaVersion driverVersion() {
        return CudaVersion.decode(Results.integer("cuDriverGetVersion", CudaH::cuDriverGetVersion));
    }

    /**
     * The GPUs that this process may use, in CUDA's order.
     *
     * @throws CudaException if the driver cannot start, as when there is no GPU
     */
    public List<Device> devices() {
        EarlyLinking.start();
        CudaException.check("cuInit", CudaH.cuInit(0));
        return IntStream.range(0, Results.integer("cuDeviceGetCount", CudaH::cuDeviceGetCount))
                .mapToObj(Device::new)
                .toList();
    }
}
