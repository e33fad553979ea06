package dev.gatun.solver.diagnosis.faults.network;

import static dev.gatun.solver.diagnosis.evidence.Severity.NOTE;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.Shell;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.RankFacts.Port;
import dev.gatun.solver.diagnosis.evidence.Transports;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Remedies;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.fix.Cause;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.layer.DeviceList;
import dev.gatun.solver.diagnosis.layer.Fabric;
import dev.gatun.solver.diagnosis.layer.LibfabricLayer;
import dev.gatun.solver.diagnosis.layer.MpiLayer;
import dev.gatun.solver.diagnosis.layer.TransportList;
import dev.gatun.solver.diagnosis.layer.TransportList.Kind;
import dev.gatun.solver.diagnosis.layer.UcxLayer;
import dev.gatun.ucx.Locality;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Nodes talk over TCP beside a faster network. */
@AutoService(Fault.class)
@About(topic = About.Topic.NETWORK, tested = "software RoCE; for NCCL, written facts only", text = """
        Nodes talk over TCP beside an active port of a fabric. The evidence gives every cause that the facts prove:
        `UCX_TLS`, `UCX_NET_DEVICES`, `UCX_IB_GID_INDEX`, MPI's choice of layer or provider, a missing
        `/dev/infiniband`, libibverbs or provider for it (`No IB devices found`), or one node whose port is down. If
        InfiniBand is down on all nodes, it is a note. For NCCL, the causes are `NCCL_NET`, `NCCL_IB_DISABLE`,
        `NCCL_IB_HCA`, and on EFA or Slingshot a missing plug-in.
        """)
@Examples("""
        fabric mlx5_0:1 roce; tcp-between; mpi.ucx.tls='self,sm,tcp,cuda' -> warning | active RoCE port | export UCX_TLS=self,sm,tcp,cuda,rc
        fabric efa0:1 efa; tcp-between; env.UCX_TLS='tcp,sm,cuda'; mpi.ucx.tls='tcp,sm,cuda' -> warning | active EFA port | FI_PROVIDER=efa; unset UCX_TLS
        fabric cxi0 slingshot; tcp-between -> warning | active Slingshot port | OMPI_MCA_pml=^ucx OMPI_MCA_mtl=^psm FI_PROVIDER=cxi
        fabric hfi1_0:1 omni-path; tcp-between; node.rdma_accessible=false \
            -> warning | /dev/hfi1_0 is missing | FI_PROVIDER=psm2; docker run --device=/dev/hfi1_0
        fabric efa0:1 efa; tcp-between; no-ucx; mpich; env.FI_PROVIDER='tcp' -> warning | with FI_PROVIDER=tcp | export FI_PROVIDER=efa
        fabric irdma0:1 iwarp; tcp-between; mpich -> warning | MPI took UCX, not libfabric's verbs | MPIR_CVAR_CH4_NETMOD=ofi
        tcp-between; any-device; mpi.verbs={'installed': true, 'cards': [], 'cards_without_dma_buf': []} \
            -> warning | no provider for the card | ibverbs-providers
        tcp-between; any-device; env.UCX_IB_GID_INDEX='5'; node.ports.0.has_gid=false; node.ports.1.has_gid=false \
            -> warning | an address that it lacks | unset UCX_IB_GID_INDEX
        tcp-between; devices eth0; mpi.ucx.tls='^ib'; node.rdma_accessible=false \
            -> warning | leaves it out; UCX_NET_DEVICES=eth0 leaves it out; /dev/infiniband | export UCX_TLS=all UCX_NET_DEVICES=mlx5_0:1,mlx5_1:1; docker run
        tcp-between; any-device; ports-down 2; ports-down 3 -> warning | n1 talks over TCP | --exclude=n1
        tcp-between; any-device; ports-down * -> note | mlx5_0:1 is down | ibstat mlx5_0
        measured; tcp-between; mpi.libraries=['libibverbs'] -> warning | MPI took pml ob1 | pml=^cm
        any-device; tcp-between; mpi.ucx.tls='tcp,sm,cuda' -> warning | mlx5_0:1 | export UCX_TLS=tcp,sm,cuda,rc
        tcp-between; mpi.ucx.net_devices='eth0' -> warning | UCX_NET_DEVICES=eth0 | export UCX_NET_DEVICES=mlx5_0:1
        any-device; tcp-between; node.rdma_accessible=false -> warning | /dev/infiniband | --device=/dev/infiniband
        any-device; tcp-between; mpi.libraries=['libuct_cuda'] -> warning | libuct_ib | ibverbs-providers
        env.UCX_NET_DEVICES=; ob1 -> warning | libibverbs is not loaded | ibverbs-providers
        script export UCX_TLS=sm,tcp,cuda~srun ./app -> note | only TCP between nodes | UCX_TLS=sm,tcp,cuda,rc
        nccl Socket; env.NCCL_IB_DISABLE='1' -> warning | NCCL talks over sockets beside the active InfiniBand port mlx5_0:1: NCCL_IB_DISABLE=1 | unset NCCL_IB_DISABLE
        nccl Socket; env.NCCL_IB_HCA='=mlx5,mlx5_0:2'; env.NCCL_NET='Socket' -> warning | asks for that; NCCL_IB_HCA==mlx5,mlx5_0:2 leaves it out | unset NCCL_NET NCCL_IB_HCA
        nccl Socket; node.rdma_accessible=false -> warning | /dev/infiniband | --device=/dev/infiniband
        nccl Socket; env.NCCL_IB_HCA='^mlx5_1' -> warning | libibverbs | ibverbs-providers
        fabric efa0:1 efa; nccl Socket -> warning | aws-ofi-nccl | module load
        ethernet; nccl Socket -> quiet
        nccl IB -> quiet
        ethernet -> quiet
        remote=['rc_mlx5/mlx5_$L:1', 'tcp/eth0'] -> quiet
        fabric mlx5_0:1 roce; tcp-between; node.ports.0.up=false -> quiet
        fabric efa0:1 efa; no-ucx; mpi.layer='pml cm'; transports=[] -> quiet
        """)
public final class TcpFallback extends Fault {

    public TcpFallback() {
        super("tcp-fallback", "host", Need.NODES, Need.RDMA);
    }

    @Override
    public List<Evidence.Source> judgesAlone() {
        return List.of(Evidence.Source.REQUEST);
    }

    @Override
    public void check(Evidence job, Findings found) {
        if (!job.spansNodes()) {
            return;
        }
        NcclOnSockets.check(job, found);
        if (!job.mayUseMpi()) {
            return;
        }
        Optional<Fabric> others =
                job.ranks().stream().flatMap(rank -> Fabric.of(rank).stream()).findFirst();
        List<TcpCauses> overTcp = job.ranks().stream()
                .flatMap(rank ->
                        rank
                                .mpi()
                                .flatMap(mpi -> Fabric.of(rank).map(fabric -> new TcpCauses(rank, mpi, fabric)))
                                .stream())
                .filter(causes -> tcp(job, causes.rank()).isPresent() || hasNothingElse(job, causes))
                .toList();
        List<RankFacts> offFabric = job.ranksOrPlan().stream()
                .filter(rank -> Fabric.of(rank).isEmpty())
                .toList();
        // A rank that is sound has TCP too if its peer is not.
        boolean explained = !offFabric.isEmpty()
                || overTcp.stream().anyMatch(causes -> !causes.certain().isEmpty());
        for (TcpCauses one : overTcp) {
            List<Cause> causes = explained ? one.certain() : List.of(one.likely());
            if (!causes.isEmpty()) {
                String lanes = tcp(job, one.rank()).orElse("TCP");
                String port = one.fabric().label + " port "
                        + one.fabric().activePorts(one.rank()).getFirst().name();
                found.add(
                        WARNING, one.rank(), "nodes talk over " + lanes + " beside the active " + port + ": ", causes);
            }
        }
        offFabric.forEach(rank -> offFabric(job, found, rank, others));
    }

    private static Optional<String> tcp(Evidence job, RankFacts rank) {
        return job.links(rank, Locality.INTER_NODE).stream()
                .filter(Transports.Link::isTcpOnly)
                .findFirst()
                .map(link -> String.join(", ", link.lanes()));
    }

    /** Reports of release 0.1 have no lanes for ob1, but without verbs it has only TCP. */
    private static boolean hasNothingElse(Evidence job, TcpCauses causes) {
        return job.ranMpi()
                && causes.mpi().usesOb1()
                && job.links(causes.rank(), Locality.INTER_NODE).isEmpty()
                && job.links(causes.rank(), Locality.INTRA_NODE).isEmpty()
                && (causes.lacksVerbsUnasked() || !causes.rank().node().rdmaAccessible());
    }

    private static void offFabric(Evidence job, Findings found, RankFacts rank, Optional<Fabric> others) {
        TransportList tls = TransportList.of(rank);
        // Any port but InfiniBand's that is down everywhere is most likely an Ethernet socket with no cable.
        Optional<Port> down =
                others.orElse(Fabric.INFINIBAND).ports(rank).stream().findFirst();
        if (!rank.wasSeen() && UcxLayer.mayBeUsed(job, rank) && tls.excludes(Kind.RDMA) && !tls.excludes(Kind.TCP)) {
            found.add(
                    NOTE,
                    TransportList.quote(rank)
                            + " leaves only TCP between nodes, which is slow if they have an RDMA fabric",
                    tls.allowing(Kind.RDMA));
        } else if (others.isPresent() && tcp(job, rank).isPresent()) {
            found.add(
                    WARNING,
                    rank,
                    rank.host() + " talks over TCP to nodes that are on " + others.get().label + ": "
                            + down.map(port -> "its port " + port.name() + " is down")
                                    .orElse("it has no such port"),
                    Fix.withoutNode(rank.host()));
        } else if (others.isEmpty()
                && down.isPresent()
                && (!job.ranMpi() || tcp(job, rank).isPresent())) {
            found.add(
                    NOTE,
                    rank,
                    "nodes have only TCP between them, since the InfiniBand port "
                            + down.get().name() + " is down",
                    Fix.manual(
                            "ibstat " + Shell.word(down.get().card()),
                            "for the site's administrators: it has no cable or no subnet manager"));
        }
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        if (job.fails() || Fabric.of(job).isEmpty() || !job.mayUseMpi()) {
            return List.of();
        }
        Fabric fabric = Fabric.of(job).get();
        List<Remedy> remedies = new ArrayList<>();
        if (fabric.suitsUcx()) {
            job.setting(TransportList.VARIABLE)
                    .ifPresent(tls -> remedies.add(Remedy.of(
                            tls.quote() + " leaves out RDMA",
                            TransportList.of(job).with(Kind.RC_VERBS).change())));
            Stream.of(DeviceList.VARIABLE, UcxLayer.GID_INDEX)
                    .flatMap(name -> job.setting(name).stream())
                    .forEach(setting -> remedies.add(Remedy.of(
                            setting.quote() + " keeps UCX off the " + fabric.label + " port",
                            UcxLayer.reset(setting))));
        }
        remedies.addAll(
                Remedies.withoutContainerOptions(job, "hides " + fabric.device, "contain", "containall", "compat"));
        if (MpiLayer.mayBeOpenMpi(job)) {
            remedies.add(Remedy.of(
                    "Open MPI passes " + (fabric.suitsUcx() ? "UCX" : "libfabric") + " over",
                    MpiLayer.on(fabric, true)));
        }
        // Several causes may hold at once, and then none of them alone changes anything.
        remedies.add(Remedy.of(
                remedies.stream().map(Remedy::cause).collect(Collectors.joining("; ")),
                remedies.stream().flatMap(remedy -> remedy.changes().stream()).toList()));
        if (MpiLayer.mayBeMpich(job)) {
            fabric.providers()
                    .forEach(provider -> remedies.add(Remedy.of(
                            "libfabric passes the " + fabric.label + " port over",
                            LibfabricLayer.choosing(job, provider))));
        }
        return remedies;
    }
}
