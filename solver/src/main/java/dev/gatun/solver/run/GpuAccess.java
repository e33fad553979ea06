package dev.gatun.solver.run;

import dev.gatun.cuda.Cuda;
import dev.gatun.cuda.CudaException;
import dev.gatun.cuda.Device;
import dev.gatun.mpi.Launch;
import dev.gatun.solver.sweep.GpuKernels;
import java.util.List;
import java.util.Optional;

/**
 * This rank's GPU, ready to use, or why it has none.
 *
 * @param obstacle empty if there are kernels
 */
public record GpuAccess(Optional<GpuKernels> kernels, String obstacle) {
    /** Opens the GPU that the node-local rank picks. It must precede MPI_Init: older UCX looks for a context then. */
    public static GpuAccess open(DeviceChoice choice, Launch launch) {
        if (choice == DeviceChoice.CPU) {
            return new GpuAccess(Optional.empty(), "--device cpu");
        }
        if (choice == DeviceChoice.AUTO && !Cuda.isDriverPresent()) {
            return new GpuAccess(Optional.empty(), "there is no NVIDIA driver");
        }
        try {
            List<Device> devices = Cuda.load().devices();
            if (devices.isEmpty()) {
                return new GpuAccess(Optional.empty(), "the driver shows no GPU");
            }
            Device device = devices.get(launch.localRank().orElse(launch.rank()) % devices.size());
            return new GpuAccess(Optional.of(new GpuKernels(device.open())), "");
        } catch (CudaException e) {
            return new GpuAccess(Optional.empty(), String.valueOf(e.getMessage()));
        }
    }
}
