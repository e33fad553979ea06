package dev.gatun.solver.facts;

import dev.gatun.mpi.DeviceSupport;
import dev.gatun.mpi.Launch;
import dev.gatun.solver.host.Cgroups;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What one rank observed.
 *
 * @param mpi empty before MPI has started, and in a process that does without it
 */
public record RankFacts(int rank, Start start, Node node, Cuda cuda, Optional<Mpi> mpi) {
    /**
     * How the process was started.
     *
     * @param task its number among the launcher's tasks
     * @param tasks how many the launcher says it started
     * @param launcherProgram mpirun or its daemon, if it is among the process's ancestors
     * @param launcherCpus how many CPUs that program may use
     * @param jar its version and checksum
     * @param environment only variables on the allow-list
     */
    public record Start(
            Launch.Launcher launcher,
            Optional<Integer> task,
            Optional<Integer> tasks,
            Optional<String> launcherProgram,
            Optional<Integer> launcherCpus,
            String jar,
            Map<String, String> environment) {}

    /**
     * The node, from inside whatever confines the process.
     *
     * @param cpus those that it may run on, as in "0-3,8"
     * @param numaNodes those that these CPUs belong to
     * @param namespaces the user, pid and ipc namespaces' ids, other-user if another local task is known to be in
     *     another, and own-pid if the pid namespace was made for this task alone
     * @param memlockBytes empty if unlimited
     * @param ipcLock whether it has CAP_IPC_LOCK on the node itself, which lifts that limit
     * @param rdmaAccessible whether /dev has the device files of the node's RDMA cards
     * @param peerMemory whether a GPUDirect kernel module is loaded
     * @param singleCopy whether process_vm_readv is allowed
     */
    public record Node(
            String host,
            String cpus,
            List<Cgroups.Limit> cpuQuotas,
            List<Integer> numaNodes,
            Map<String, String> namespaces,
            Optional<Long> shmFreeBytes,
            Optional<Long> memlockBytes,
            Optional<Boolean> ipcLock,
            List<Port> ports,
            boolean rdmaAccessible,
            boolean peerMemory,
            Optional<Boolean> singleCopy) {}

    /**
     * A network interface or an RDMA port, named as UCX_NET_DEVICES would name it.
     *
     * @param hasGid whether it has the address that UCX_IB_GID_INDEX names, if that names one
     * @param gigabitsPerSecond the speed that it states
     */
    public record Port(
            String name,
            Kind kind,
            boolean up,
            Optional<Integer> numaNode,
            Optional<Boolean> hasGid,
            Optional<Double> gigabitsPerSecond) {
        public enum Kind {
            IP,
            INFINIBAND,
            ROCE,
            IWARP,
            EFA,
            SLINGSHOT,
            OMNI_PATH
        }

        public static Port ip(String name, boolean up) {
            return ip(name, up, Optional.empty());
        }

        public static Port ip(String name, boolean up, Optional<Double> gigabitsPerSecond) {
            return new Port(name, Kind.IP, up, Optional.empty(), Optional.empty(), gigabitsPerSecond);
        }

        public String card() {
            return name.split(":", 2)[0];
        }
    }

    /**
     * The GPUs.
     *
     * @param installed how many the kernel's driver lists
     * @param permitted the PCI addresses of those whose device files it may open, visible or not; none if that is unknown
     * @param chosen the UUID of this rank's, if it is ready to use
     * @param obstacle otherwise, why there is none
     */
    public record Cuda(
            int installed,
            List<String> permitted,
            Optional<String> driver,
            Optional<String> runtime,
            List<Gpu> visible,
            Optional<String> chosen,
            Optional<String> obstacle) {
        public Optional<Gpu> gpu() {
            // No stream: every rule asks it of every rank.
            for (Gpu gpu : visible) {
                if (gpu.uuid().equals(chosen.orElse(null))) {
                    return Optional.of(gpu);
                }
            }
            return Optional.empty();
        }
    }

    /** {@code reachable} is whether the rank's own GPU has peer access to this one. */
    public record Gpu(
            String uuid, String name, String pci, Optional<Integer> numaNode, boolean reachable, boolean dmaBuf) {}

    /**
     * The running MPI.
     *
     * @param claimsCuda its own answer, if it gives one
     * @param deviceSupport asked only where there is a GPU
     * @param libraries which of the libraries that the rules care for are loaded
     * @param ucx present if MPI's messages go through it
     * @param verbs asked only where a port is active
     */
    public record Mpi(
            String version,
            String abi,
            String path,
            Optional<String> layer,
            Optional<Boolean> claimsCuda,
            Optional<DeviceSupport> deviceSupport,
            List<String> libraries,
            Optional<Ucx> ucx,
            Optional<Verbs> verbs) {
        public boolean isCray() {
            return version.contains("CRAY MPICH");
        }
    }

    /**
     * What libibverbs shows.
     *
     * @param cardsWithoutDmaBuf asked only where a GPU's memory would need one
     */
    public record Verbs(boolean installed, List<String> cards, List<String> cardsWithoutDmaBuf) {}

    /** {@code tls} and {@code netDevices} are the settings in force, from ucx.conf or the environment. */
    public record Ucx(String version, String path, String tls, String netDevices, Optional<Boolean> knowsCuda) {}

    public RankFacts with(Mpi running, int worldRank, Node now) {
        return new RankFacts(worldRank, start, now, cuda, Optional.of(running));
    }

    public Optional<String> variable(String name) {
        return Optional.ofNullable(start.environment().get(name));
    }

    public Optional<Ucx> ucx() {
        return mpi.flatMap(Mpi::ucx);
    }

    public boolean hasLoaded(String library) {
        return mpi.map(Mpi::libraries).orElse(List.of()).contains(library);
    }
}
