package dev.gatun.solver.diagnosis.faults.network;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.Severity;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.fix.Cause;
import dev.gatun.solver.diagnosis.fix.Change;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.layer.ComponentList;
import dev.gatun.solver.diagnosis.layer.Fabric;
import dev.gatun.solver.diagnosis.layer.MpiLayer;
import dev.gatun.solver.diagnosis.layer.TransportList;
import dev.gatun.solver.diagnosis.layer.TransportList.Kind;
import dev.gatun.solver.diagnosis.layer.UcxLayer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The transports that the user allows do not reach the other ranks. */
@AutoService(Fault.class)
@About(topic = About.Topic.NETWORK, tested = "real hardware", text = """
        `UCX_TLS` or Open MPI's `btl` leaves nothing that reaches the other ranks: `no active messages transport`, `At
        least one pair of MPI processes are unable to reach each other`. The fix is the whole corrected value.
        """)
@Examples("""
        ethernet; env.OMPI_MCA_pml='ucx'; env.UCX_TLS='self,sm,rc'; early -> error | has no RDMA port | UCX_TLS=self,sm,rc,tcp
        ethernet; env.OMPI_MCA_btl='^tcp,uct'; early -> error | reaches another node | OMPI_MCA_btl=^uct
        script export UCX_TLS=self,sm,cuda~srun ./app -> warning | reaches another node | UCX_TLS=self,sm,cuda,rc,tcp
        env.UCX_TLS='self,sm,rc'; early -> quiet
        ethernet; env.OMPI_MCA_pml='ob1'; env.UCX_TLS='self'; early -> quiet
        """)
public final class NoTransport extends Fault {

    private static final Fix ALL_BTLS = Fix.unset(ComponentList.BTL)
            .noting("or add self, vader and tcp to it; check OMPI_MCA_btl_tcp_if_include too");

    public NoTransport() {
        super("no-transport", Need.MPI, Need.PEERS);
    }

    @Override
    public List<Evidence.Source> judgesAlone() {
        return List.of(Evidence.Source.REQUEST);
    }

    @Override
    public void check(Evidence job, Findings found) {
        if (job.mayFail()) {
            job.ranksOrPlan().forEach(rank -> stranded(job, found, rank));
        }
    }

    private static void stranded(Evidence job, Findings found, RankFacts rank) {
        boolean spans = job.spansNodes();
        boolean shares = job.localRanks(rank) > 1;
        boolean rdma = !rank.wasSeen()
                || (!UcxLayer.ports(rank).isEmpty()
                        && UcxLayer.closedPorts(rank).isEmpty());
        ComponentList pml = ComponentList.of(rank, ComponentList.PML);
        ComponentList btl = ComponentList.of(rank, ComponentList.BTL);
        TransportList tls = TransportList.of(rank);
        boolean ucx = !pml.excludes("ucx")
                && tls.excludes(Kind.TCP)
                && (!rdma || tls.excludes(Kind.RDMA))
                && (spans || (shares && tls.excludes(Kind.SHARED_MEMORY)));
        // With an RDMA card, Open MPI takes UCX or libfabric unless it is told not to.
        boolean ob1 = !pml.excludes("ob1")
                && (!rdma || pml.excludes("ucx"))
                && btl.excludes("tcp")
                && (!rdma || btl.excludesRdma())
                && (spans || (shares && btl.excludesSharedMemory()));
        Optional<Fabric> fabric = spans ? Fabric.of(rank) : Optional.empty();
        if ((!ucx && !ob1) || (fabric.isPresent() && !fabric.get().suitsUcx() && !pml.excludes("cm"))) {
            return;
        }
        Severity severity = ucx && !pml.excludes("ob1") ? WARNING : ERROR;
        String evidence = (ucx ? TransportList.quote(rank) : btl.quote()) + " leaves nothing that reaches "
                + (spans ? "another node" : "another rank");
        if (fabric.isPresent()) {
            found.add(
                    severity,
                    rank,
                    "",
                    keepingTo(fabric.get(), rank, evidence + (rdma ? "" : " on " + fabric.get().label)));
        } else {
            TransportList local = shares ? tls.with(Kind.SHARED_MEMORY) : tls;
            TransportList wider = !spans ? local : rdma ? local.with(Kind.RDMA, Kind.TCP) : local.with(Kind.TCP);
            ComponentList localBtl = shares ? btl.withSharedMemory() : btl;
            Change change = ucx ? wider.change() : (spans ? localBtl.with("tcp") : localBtl).change();
            found.add(severity, rank, evidence + (rdma ? "" : ", since this one has no RDMA port"), Fix.of(change));
        }
    }

    /** TCP would make the job run, but beside a fabric it is no fix. */
    private static List<Cause> keepingTo(Fabric fabric, RankFacts rank, String evidence) {
        boolean onUcx =
                fabric.suitsUcx() && !ComponentList.of(rank, ComponentList.PML).excludes("ucx");
        Fix fix = onUcx ? Fix.of() : MpiLayer.on(fabric, rank);
        if (fabric.suitsUcx() && TransportList.of(rank).excludes(Kind.RDMA)) {
            fix = fix.and(TransportList.of(rank).allowing(Kind.RDMA));
        }
        return Stream.concat(Stream.of(new Cause(evidence, fix)), UcxLayer.closedPorts(rank).stream())
                .toList();
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(
                Symptom.error(
                        "UCX has no transport that reaches the peer: UCX_TLS or UCX_NET_DEVICES names only what these nodes lack",
                        Fix.unset("UCX_TLS", "UCX_NET_DEVICES")
                                .noting("or add sm and tcp to UCX_TLS; ucx_info -d lists what a node has"),
                        "no active messages transport to",
                        "no usable transports/devices",
                        "no auxiliary transport to"),
                Symptom.note(
                        "UCX_TLS names a transport that the node lacks",
                        Fix.manual("ucx_info -d | grep Transport", "lists those that it has"),
                        "transport '*is not available",
                        "transports '*are not available"),
                Symptom.error(
                        "none of Open MPI's BTLs reaches the peer: the btl list leaves out self, vader or tcp, or TCP has no interface",
                        ALL_BTLS,
                        "At least one pair of MPI processes are unable to reach each other"),
                Symptom.sequel(
                        "Open MPI has no transport that reaches some rank: the btl list may leave out self, vader or tcp",
                        ALL_BTLS,
                        "MPI_INIT has failed because at least one MPI process is unreachable",
                        "MPI_ERR_UNREACH"));
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        List<Remedy> remedies = new ArrayList<>();
        if (UcxLayer.mayBeUsed(job)) {
            TransportList local = TransportList.of(job).with(Kind.SELF, Kind.SHARED_MEMORY);
            boolean rdma = Fabric.of(job).filter(Fabric::suitsUcx).isPresent();
            TransportList fast = rdma ? local.with(Kind.RDMA) : job.spansNodes() ? local.with(Kind.TCP) : local;
            job.setting(TransportList.VARIABLE)
                    .ifPresent(tls -> Stream.of(fast, fast.with(Kind.TCP))
                            .filter(wider -> !wider.value().equals(tls.value()))
                            .forEach(wider -> remedies.add(Remedy.of(
                                    tls.quote() + " leaves UCX no transport that reaches the other ranks",
                                    wider.change()))));
        }
        ComponentList local =
                ComponentList.of(job, ComponentList.BTL).with("self").withSharedMemory();
        ComponentList wider = job.spansNodes() ? local.with("tcp") : local;
        job.setting(ComponentList.BTL)
                .filter(btl -> MpiLayer.mayBeOpenMpi(job) && !btl.value().equals(wider.value()))
                .ifPresent(btl -> remedies.add(Remedy.of(
                        btl.quote() + " leaves Open MPI no transport that reaches the other ranks", wider.change())));
        job.setting("I_MPI_FABRICS")
                .filter(fabrics -> job.spansNodes() && fabrics.value().equals("shm"))
                .ifPresent(fabrics -> remedies.add(
                        Remedy.of(fabrics.quote() + " reaches no other node", Change.set(fabrics.name(), "shm:ofi"))));
        return remedies;
    }
}
