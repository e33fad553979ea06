package dev.gatun.solver.diagnosis;

import static dev.gatun.solver.report.Finding.Severity.ERROR;
import static dev.gatun.solver.report.Finding.Severity.NOTE;
import static dev.gatun.solver.report.Finding.Severity.WARNING;

import dev.gatun.solver.Text;
import dev.gatun.solver.report.RankFacts;
import dev.gatun.solver.report.RankFacts.Port;
import dev.gatun.solver.report.Transports.Link;
import dev.gatun.ucx.Locality;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Whether messages take the fastest transport that the hardware offers. */
final class NetworkRules {
    /** A halo and MPI's own buffers take far less, and UCX's registration cache not much more. */
    private static final long ENOUGH_LOCKED_BYTES = 1L << 30;

    /** Variables that choose how UCX communicates. Modules and images set others that say nothing of intent. */
    private static final List<String> TUNING_PREFIXES = List.of(
            "UCX_TLS",
            "UCX_NET_DEVICES",
            "UCX_RNDV",
            "UCX_IB_",
            "UCX_RC_",
            "UCX_DC_",
            "UCX_UD_",
            "UCX_CUDA_",
            "UCX_TCP_",
            "UCX_MAX_",
            "UCX_ZCOPY");

    private static final String PASS_DEVICES =
            "docker run --device=/dev/infiniband --ulimit memlock=-1 ...  # or: apptainer exec with no --contain";
    private static final String INSTALL_VERBS =
            "apt-get install libibverbs1 ibverbs-providers  # in the image; then check with ucx_info -d";

    private static final String LOOPBACK = "lo";

    private NetworkRules() {}

    static void apply(Case job) {
        for (RankFacts rank : job.ranks()) {
            deviceMissing(job, rank);
            memlock(job, rank);
            rank.mpi().filter(mpi -> mpi.ucx().isEmpty()).ifPresent(mpi -> {
                ucxNotUsed(job, rank, mpi);
                noVerbs(job, rank, mpi);
            });
            rank.ucx().ifPresent(ucx -> {
                tcpWithinNode(job, rank, ucx);
                tcpFallback(job, rank, ucx);
            });
        }
    }

    static String setting(RankFacts rank, RankFacts.Ucx ucx) {
        return "UCX_TLS=" + ucx.tls() + (rank.variable("UCX_TLS").isPresent() ? "" : " (from ucx.conf)");
    }

    static List<Port> activeInfiniband(RankFacts rank) {
        return rank.node().ports().stream()
                .filter(port -> port.kind() == Port.Kind.INFINIBAND && port.up())
                .toList();
    }

    private static Optional<Link> tcpOnly(Case job, RankFacts rank, Locality locality) {
        return job.links(rank, locality).stream()
                .filter(link -> link.has("tcp") && !link.hasSharedMemory() && !link.hasRdma())
                .findFirst();
    }

    private static void tcpWithinNode(Case job, RankFacts rank, RankFacts.Ucx ucx) {
        tcpOnly(job, rank, Locality.INTRA_NODE).ifPresent(link -> {
            TransportList tls = new TransportList(ucx.tls());
            String evidence =
                    "ranks of one node talk over " + String.join(", ", link.lanes()) + ", not shared memory: ";
            if (tls.excludes(TransportList.SHARED_MEMORY)) {
                job.find(
                        Fault.TCP_WITHIN_NODE,
                        WARNING,
                        rank,
                        evidence + setting(rank, ucx) + " leaves it out",
                        tls.with(TransportList.SHARED_MEMORY).export());
            } else {
                job.find(
                        Fault.TCP_WITHIN_NODE,
                        WARNING,
                        rank,
                        evidence + "UCX found that they cannot share it, as in separate IPC or PID namespaces",
                        "docker run --ipc=host --pid=host ...  # or: apptainer exec with no --ipc, --pid or --containall");
            }
        });
    }

    private static void tcpFallback(Case job, RankFacts rank, RankFacts.Ucx ucx) {
        List<Port> active = activeInfiniband(rank);
        Optional<Link> link = tcpOnly(job, rank, Locality.INTER_NODE);
        if (active.isEmpty() || link.isEmpty()) {
            return;
        }
        String port = active.getFirst().name();
        String evidence = "nodes talk over " + String.join(", ", link.get().lanes())
                + " beside the active InfiniBand port " + port + ": ";
        TransportList tls = new TransportList(ucx.tls());
        if (tls.excludes(TransportList.RDMA)) {
            job.find(
                    Fault.TCP_FALLBACK,
                    WARNING,
                    rank,
                    evidence + setting(rank, ucx) + " leaves it out",
                    tls.with(TransportList.RDMA).export());
        } else if (!named(ucx.netDevices()).isEmpty()
                && active.stream().noneMatch(card -> named(ucx.netDevices()).contains(card.name()))) {
            job.find(
                    Fault.TCP_FALLBACK,
                    WARNING,
                    rank,
                    evidence + "UCX_NET_DEVICES=" + ucx.netDevices() + " leaves it out",
                    Shell.export("UCX_NET_DEVICES", port));
        } else if (!rank.node().rdmaAccessible()) {
            job.find(Fault.TCP_FALLBACK, WARNING, rank, evidence + "/dev/infiniband has no verbs device", PASS_DEVICES);
        } else {
            job.find(
                    Fault.TCP_FALLBACK,
                    WARNING,
                    rank,
                    evidence
                            + (rank.hasLoaded("libuct_ib")
                                    ? "libibverbs has no driver for the card"
                                    : "UCX has not loaded libuct_ib"),
                    INSTALL_VERBS);
        }
    }

    /** Where UCX finds no card Open MPI takes ob1, which shows no lanes; but without verbs it has only TCP. */
    private static void noVerbs(Case job, RankFacts rank, RankFacts.Mpi mpi) {
        List<Port> active = activeInfiniband(rank);
        boolean accessible = rank.node().rdmaAccessible();
        if (job.spansNodes()
                && !active.isEmpty()
                && mpi.layer().equals(Optional.of("pml ob1"))
                && !(accessible && rank.hasLoaded("libibverbs"))) {
            job.find(
                    Fault.TCP_FALLBACK,
                    WARNING,
                    rank,
                    "MPI took pml ob1, and can only use TCP beside the active InfiniBand port "
                            + active.getFirst().name() + ": "
                            + (accessible ? "libibverbs is not loaded" : "/dev/infiniband has no verbs device"),
                    accessible ? INSTALL_VERBS : PASS_DEVICES);
        }
    }

    /** The devices that a UCX_NET_DEVICES names outright: none for "all", a negated list or a pattern. */
    private static List<String> named(String setting) {
        return setting.matches("all|\\^.*|.*[*?\\[].*")
                ? List.of()
                : Stream.of(setting.split(",", -1))
                        .filter(name -> !name.isEmpty())
                        .toList();
    }

    private static void deviceMissing(Case job, RankFacts rank) {
        String setting = rank.ucx()
                .map(RankFacts.Ucx::netDevices)
                .or(() -> rank.variable("UCX_NET_DEVICES"))
                .orElse("all");
        List<String> named = named(setting);
        List<Port> up = rank.node().ports().stream().filter(Port::up).toList();
        List<String> upNames = up.stream().map(Port::name).toList();
        List<String> missing =
                named.stream().filter(name -> !upNames.contains(name)).toList();
        boolean needed = job.spansNodes() && (job.isBeforeMpi() || rank.ucx().isPresent());
        List<String> usable = named.stream()
                .filter(upNames::contains)
                .filter(name -> !(needed && name.equals(LOOPBACK)))
                .toList();
        boolean stranded = needed && !named.isEmpty() && usable.isEmpty();
        if (missing.isEmpty() && !stranded) {
            return;
        }

        List<String> better = Stream.of(
                        usable,
                        up.stream()
                                .filter(port -> port.kind() != Port.Kind.IP)
                                .map(Port::name)
                                .toList())
                .filter(names -> !names.isEmpty())
                .findFirst()
                .orElse(List.of());
        job.find(
                Fault.NET_DEVICE_MISSING,
                stranded ? ERROR : WARNING,
                rank,
                "UCX_NET_DEVICES=" + setting + " names " + unusable(missing, rank) + "; it has "
                        + String.join(", ", upNames.stream().limit(8).toList()),
                better.isEmpty() ? "unset UCX_NET_DEVICES" : Shell.export("UCX_NET_DEVICES", String.join(",", better)));
    }

    private static String unusable(List<String> missing, RankFacts rank) {
        if (missing.isEmpty()) {
            return "only the loopback device, which reaches no other node";
        }
        boolean down = rank.node().ports().stream().anyMatch(port -> port.name().equals(missing.getFirst()));
        return String.join(", ", missing) + (down ? ", which is down" : ", which the node lacks");
    }

    private static void ucxNotUsed(Case job, RankFacts rank, RankFacts.Mpi mpi) {
        List<String> given = rank.start().environment().keySet().stream()
                .filter(name -> TUNING_PREFIXES.stream().anyMatch(name::startsWith))
                .sorted()
                .toList();
        if (!given.isEmpty()) {
            job.find(
                    Fault.UCX_NOT_USED,
                    WARNING,
                    rank,
                    "MPI took " + mpi.layer().orElse("another transport") + ", not UCX, and so ignores "
                            + String.join(", ", given),
                    mpi.abi().equals("Open MPI")
                            ? "export OMPI_MCA_pml=ucx OMPI_MCA_pml_ucx_tls=any OMPI_MCA_pml_ucx_devices=any"
                            : "export MPIR_CVAR_CH4_NETMOD=ucx  # if it was built with UCX; for Intel MPI, FI_PROVIDER=mlx");
        }
    }

    private static void memlock(Case job, RankFacts rank) {
        boolean rdma = rank.node().rdmaAccessible()
                && rank.node().ports().stream().anyMatch(port -> port.kind() != Port.Kind.IP && port.up());
        rank.node()
                .memlockBytes()
                .filter(limit -> rdma && limit < ENOUGH_LOCKED_BYTES)
                .ifPresent(limit -> job.find(
                        Fault.MEMLOCK_LOW,
                        job.spansNodes() ? ERROR : NOTE,
                        rank,
                        "only " + Text.bytes(limit.doubleValue())
                                + " of memory may be locked, and RDMA must lock all that it sends",
                        "ulimit -l unlimited  # or: srun --propagate=NONE ..., docker run --ulimit memlock=-1 ..."));
    }
}
