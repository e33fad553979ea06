package dev.gatun.solver.rank.halo;

import dev.gatun.cuda.Context;
import dev.gatun.cuda.Stream;
import dev.gatun.mpi.Communicator;
import dev.gatun.solver.rank.grid.DeviceField;
import dev.gatun.solver.rank.grid.DeviceSpace;
import dev.gatun.solver.rank.grid.Field;
import dev.gatun.solver.rank.grid.MemorySpace;
import dev.gatun.solver.rank.job.NcclWorld;
import dev.gatun.solver.rank.probe.Waits;
import java.util.List;
import java.util.Optional;

/**
 * A halo path with all that it needs.
 *
 * @param gpu present if the cells are on a GPU
 * @param ucx present if the path is UCX
 * @param nccl present if it is NCCL
 */
public record Route(
        HaloPath path,
        Communicator world,
        Waits waits,
        Optional<Gpu> gpu,
        Optional<UcxLinks> ucx,
        Optional<NcclWorld> nccl) {
    /** Where the cells are, and the stream that computes the edges. */
    public record Gpu(Context context, Stream edges) {
        static Optional<Gpu> of(MemorySpace space) {
            return space instanceof DeviceSpace device
                    ? Optional.of(new Gpu(device.gpu().context(), device.haloStream()))
                    : Optional.empty();
        }

        public static Optional<Gpu> of(Field field) {
            return field instanceof DeviceField device ? of(device.space()) : Optional.empty();
        }
    }

    /** Prepares an exchange for each copy of a field. */
    Halo open(List<List<Side>> sidesByCopy) {
        Transport mpi = new Transport.OverMpi(world, Transport.OverMpi.HALO_TAG);
        Stream edges = gpu.map(Gpu::edges).orElse(null);
        return switch (path) {
            case HOST, DEVICE -> new DirectHalo(mpi, sidesByCopy, edges, waits);
            case UCX -> new DirectHalo(ucx.orElseThrow(), sidesByCopy, edges, waits);
            case NCCL ->
                new NcclHalo(nccl.orElseThrow(), sidesByCopy, gpu.orElseThrow().edges(), waits);
            case STAGED -> new StagedHalo(mpi, sidesByCopy, gpu.orElseThrow(), waits);
        };
    }

    /** The kind of memory that MPI or UCX is handed, as UCX names it. */
    public String memory() {
        return gpu.isPresent() && path != HaloPath.STAGED ? "cuda" : "host";
    }
}
