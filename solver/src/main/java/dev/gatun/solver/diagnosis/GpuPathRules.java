package dev.gatun.solver.diagnosis;

import static dev.gatun.solver.report.Finding.Severity.ERROR;
import static dev.gatun.solver.report.Finding.Severity.WARNING;

import dev.gatun.solver.report.Finding;
import dev.gatun.solver.report.RankFacts;
import dev.gatun.solver.report.RankFacts.Gpu;
import dev.gatun.solver.report.RankFacts.Port;
import dev.gatun.solver.report.Transports.Link;
import dev.gatun.ucx.Locality;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Whether data can go from one GPU to another, and by the shortest way. */
final class GpuPathRules {
    private GpuPathRules() {}

    static void apply(Case job) {
        for (List<RankFacts> node : job.nodes()) {
            Set<String> used =
                    node.stream().flatMap(rank -> rank.cuda().chosen().stream()).collect(Collectors.toSet());
            for (RankFacts rank : node) {
                if (rank.cuda().gpu().isPresent() && rank.mpi().isPresent()) {
                    Gpu gpu = rank.cuda().gpu().get();
                    isolated(job, rank, used);
                    if (isCudaAware(job, rank, rank.mpi().get())) {
                        noIpc(job, rank, used);
                        noGpuDirect(job, rank, gpu);
                    }
                    distant(job, rank, gpu, node);
                }
            }
        }
    }

    private static boolean isCudaAware(Case job, RankFacts rank, RankFacts.Mpi mpi) {
        boolean claims = mpi.claimsCuda().orElse(true);
        if (!claims) {
            job.find(
                    Fault.MPI_NOT_CUDA_AWARE,
                    ERROR,
                    rank,
                    mpi.version()
                            + " says that it does not support CUDA (MPIX_Query_cuda_support), so a device pointer would crash it",
                    (mpi.abi().equals("Open MPI")
                                    ? "export OMPI_MCA_opal_cuda_support=1"
                                    : "export MPIR_CVAR_ENABLE_GPU=1")
                            + "  # if it was built with CUDA; otherwise load an MPI that was");
        }
        Optional<RankFacts.Ucx> blind = mpi.ucx().filter(ucx -> !ucx.knowsCuda().orElse(true));
        blind.ifPresent(ucx -> {
            TransportList tls = new TransportList(ucx.tls());
            String evidence = "MPI's UCX takes GPU memory for host memory, so a device pointer would crash it"
                    + (mpi.claimsCuda().orElse(false) ? ", though MPI says it is CUDA-aware: " : ": ");
            if (tls.excludes(TransportList.CUDA_COPY)) {
                job.find(
                        Fault.UCX_NO_CUDA,
                        ERROR,
                        rank,
                        evidence + NetworkRules.setting(rank, ucx) + " leaves out the CUDA transports",
                        tls.with(TransportList.CUDA_COPY)
                                .with(TransportList.CUDA_IPC)
                                .export());
            } else {
                job.find(
                        Fault.UCX_NO_CUDA,
                        ERROR,
                        rank,
                        evidence
                                + (rank.hasLoaded("libuct_cuda")
                                        ? "its CUDA module found no device"
                                        : ucx.path() + " has not loaded libuct_cuda"),
                        "UCX_MODULE_LOG_LEVEL=info ucx_info -d | grep -i cuda  # shows why; then load a UCX built with CUDA");
            }
        });
        return claims && blind.isEmpty();
    }

    private static void noIpc(Case job, RankFacts rank, Set<String> usedOnNode) {
        boolean canReachPeer =
                rank.cuda().visible().stream().anyMatch(gpu -> gpu.reachable() && usedOnNode.contains(gpu.uuid()));
        List<Link> links = job.links(rank, Locality.INTRA_NODE);
        if (canReachPeer && !links.isEmpty() && links.stream().noneMatch(link -> link.has("cuda_ipc"))) {
            TransportList tls =
                    new TransportList(rank.ucx().map(RankFacts.Ucx::tls).orElse("all"));
            job.find(
                    Fault.NO_CUDA_IPC,
                    WARNING,
                    rank,
                    "GPUs of one node can reach each other, but data goes through the host: the lanes are "
                            + String.join(", ", links.getFirst().lanes()),
                    tls.excludes(TransportList.CUDA_IPC)
                            ? tls.with(TransportList.CUDA_IPC).export()
                            : "apptainer exec --sharens ...  # cuda_ipc needs the ranks in one IPC and PID namespace");
        }
    }

    /** CUDA_VISIBLE_DEVICES alone hides a GPU only from view; Slurm's cgroup takes it away. */
    private static void isolated(Case job, RankFacts rank, Set<String> usedOnNode) {
        Set<String> visible = rank.cuda().visible().stream().map(Gpu::uuid).collect(Collectors.toSet());
        String binding = Stream.of("SLURM_GPU_BIND", "SLURM_TRES_BIND", "SLURM_TRES_PER_TASK")
                .flatMap(name -> rank.variable(name).stream())
                .collect(Collectors.joining(" "));
        boolean bound = rank.variable("SLURM_GPUS_PER_TASK").isPresent()
                || rank.variable("SLURM_GPU_BIND").isPresent()
                || binding.contains("gpu");
        boolean shares = binding.contains("none")
                || rank.variable("SLURM_GRES_FLAGS").orElse("").contains("allow-task-sharing");
        if (bound && !shares && !visible.containsAll(usedOnNode)) {
            job.find(
                    Fault.GPU_ISOLATED,
                    WARNING,
                    rank,
                    "Slurm binds each task to its own GPU and hides its neighbours', so CUDA IPC cannot open their memory",
                    "srun --gpu-bind=none ...  # or, from Slurm 23.11: --gres-flags=allow-task-sharing");
        }
    }

    private static void noGpuDirect(Case job, RankFacts rank, Gpu gpu) {
        if (!cardsInUse(job, rank).isEmpty() && !rank.node().peerMemory() && !gpu.dmaBuf()) {
            job.find(
                    Fault.NO_GPUDIRECT_RDMA,
                    WARNING,
                    rank,
                    "the network card cannot read GPU memory, so data between nodes goes through the host: no nvidia_peermem module, and no dma-buf support",
                    "sudo modprobe nvidia_peermem  # for the site's administrators");
        }
    }

    private static void distant(Case job, RankFacts rank, Gpu gpu, List<RankFacts> node) {
        List<Port> active = NetworkRules.activeInfiniband(rank);
        List<Port> cards = cardsInUse(job, rank);
        List<Port> near = active.stream()
                .filter(port -> gpu.numaNode().isPresent() && port.numaNode().equals(gpu.numaNode()))
                .toList();
        String fix = "unset UCX_NET_DEVICES  # UCX then takes the nearest card; or name one for each local rank";
        if (cards.size() == 1
                && active.size() > 1
                && node.size() > 1
                && node.stream().allMatch(other -> cardsInUse(job, other).equals(cards))) {
            job.find(
                    Fault.GPU_NIC_DISTANT,
                    WARNING,
                    rank,
                    "all of a node's ranks send through " + cards.getFirst().name() + ", one of its " + active.size()
                            + " active ports",
                    fix);
        } else if (!cards.isEmpty() && !near.isEmpty() && cards.stream().noneMatch(near::contains)) {
            job.find(
                    Fault.GPU_NIC_DISTANT,
                    WARNING,
                    rank,
                    "the rank sends through " + cards.getFirst().name() + ", on another NUMA node than its GPU; "
                            + near.getFirst().name() + " is beside it",
                    fix);
        }
        List<Integer> cores = rank.node().numaNodes();
        gpu.numaNode()
                .filter(numa -> !cores.isEmpty() && !cores.contains(numa))
                .ifPresent(
                        _ -> job.find(
                                Fault.GPU_NIC_DISTANT,
                                cards.isEmpty() ? Finding.Severity.NOTE : WARNING,
                                rank,
                                "the rank's cores are on another NUMA node than its GPU",
                                "srun --cpu-bind=map_ldom:LIST ...  # in the order of the GPUs' NUMA nodes: see nvidia-smi topo -m"));
    }

    private static List<Port> cardsInUse(Case job, RankFacts rank) {
        List<String> lanes = job.links(rank, Locality.INTER_NODE).stream()
                .flatMap(link -> link.lanes().stream())
                .toList();
        return rank.node().ports().stream()
                .filter(port -> port.kind() != Port.Kind.IP
                        && lanes.stream().anyMatch(lane -> lane.endsWith("/" + port.name())))
                .toList();
    }
}
