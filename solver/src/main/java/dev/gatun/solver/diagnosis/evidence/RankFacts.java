package dev.gatun.solver.diagnosis.evidence;

import dev.gatun.mpi.DeviceSupport;
import dev.gatun.mpi.Launch;
import dev.gatun.solver.base.host.Cgroups;
import dev.gatun.solver.base.text.KernelText;
import dev.gatun.solver.diagnosis.platform.Platform;
import dev.gatun.solver.diagnosis.platform.Platforms;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What one rank observed.
 *
 * @param mpi empty before MPI has started, and in a process that does without it
 * @param program the user's, if the rank is that or stands in for it. Like {@code conditions}, it is in no report
 */
public record RankFacts(
        int rank,
        Start start,
        Node node,
        Cuda cuda,
        Optional<Mpi> mpi,
        Optional<Linking> program,
        Optional<Conditions> conditions) {
    public RankFacts(int rank, Start start, Node node, Cuda cuda) {
        this(rank, start, node, cuda, Optional.empty(), Optional.empty(), Optional.empty());
    }

    /** A rank of which only the request is known. */
    static RankFacts planned(Request request) {
        return new RankFacts(
                -1,
                new Start(
                        request.launcher(),
                        Optional.empty(),
                        request.size().tasks(),
                        Optional.empty(),
                        Optional.empty(),
                        "",
                        request.variables()),
                Node.UNKNOWN,
                Cuda.unopened(request.gpus() != Request.Gpus.NONE));
    }

    /** If not, its node is unknown: what that lacks shows nothing. */
    public boolean wasSeen() {
        return !node.equals(Node.UNKNOWN);
    }

    /**
     * How the process was started.
     *
     * @param task its number among the launcher's tasks
     * @param tasks how many the launcher says it started
     * @param launcherProgram mpirun or its daemon, if it is among the process's ancestors
     * @param launcherCpus how many CPUs that program may use
     * @param jar its version and checksum
     * @param environment only variables on the allow-list, unless the rank is only planned, and so in no report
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
            Optional<Boolean> singleCopy) {
        static final Node UNKNOWN = new Node(
                "",
                "",
                List.of(),
                List.of(),
                Map.of(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                List.of(),
                false,
                false,
                Optional.empty());
    }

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
     * @param obstacle otherwise, why there is none. It takes asking the driver
     * @param used for a rank that is only seen from outside or planned, whether it has a GPU open or is to be given one
     */
    public record Cuda(
            int installed,
            List<String> permitted,
            Optional<String> driver,
            Optional<String> runtime,
            List<Gpu> visible,
            Optional<String> chosen,
            Optional<String> obstacle,
            Optional<Boolean> used) {
        public static Cuda unopened(boolean used) {
            return new Cuda(
                    0,
                    List.of(),
                    Optional.empty(),
                    Optional.empty(),
                    List.of(),
                    Optional.empty(),
                    Optional.empty(),
                    Optional.of(used));
        }

        public boolean wasAsked() {
            return used.isEmpty() && (chosen.isPresent() || obstacle.isPresent());
        }

        public boolean isUsed() {
            return chosen.isPresent() || used.orElse(false);
        }

        /** Whether the node has NVIDIA's driver at all. */
        public boolean isPresent() {
            return installed > 0 || driver.isPresent();
        }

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
        public boolean isOpenMpi() {
            return abi.equals("Open MPI");
        }

        public boolean usesOb1() {
            return layer.equals(Optional.of("pml ob1"));
        }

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
        return new RankFacts(worldRank, start, now, cuda, Optional.of(running), program, conditions);
    }

    /** Of a process that this task has started. */
    public RankFacts ofWorker(int worldRank, Cuda own) {
        return new RankFacts(worldRank, start, node, own, mpi, program, conditions);
    }

    public RankFacts with(Optional<Linking> itsProgram, Optional<Conditions> itsConditions) {
        return new RankFacts(rank, start, node, cuda, mpi, itsProgram, itsConditions);
    }

    public String host() {
        return node.host();
    }

    /** What its launcher or scheduler says of this. */
    public OptionalLong count(Platform.Meaning meaning) {
        return KernelText.count(
                Platforms.values(meaning, start.environment()).findFirst().orElse(""));
    }

    /** The cores that the job may use on its node: the scheduler's count, or else the launcher's own. 0 if unknown. */
    public long coresOffered() {
        return count(Platform.Meaning.CORES_ON_NODE).orElse(start.launcherCpus().orElse(0));
    }

    public boolean isInJob() {
        return Platforms.isInJob(start.environment());
    }

    public Optional<String> variable(String name) {
        return Optional.ofNullable(start.environment().get(name))
                .or(() -> conditions.flatMap(own -> own.settings().stream()
                        .filter(setting ->
                                setting.name().equals(name) && setting.file().isEmpty())
                        .map(Conditions.Setting::value)
                        .findFirst()));
    }

    public Optional<Rendezvous> rendezvous() {
        return conditions.flatMap(Conditions::rendezvous);
    }

    public Optional<Ucx> ucx() {
        return mpi.flatMap(Mpi::ucx);
    }

    public boolean hasLoaded(String library) {
        return mpi.map(Mpi::libraries).orElse(List.of()).contains(library);
    }
}
