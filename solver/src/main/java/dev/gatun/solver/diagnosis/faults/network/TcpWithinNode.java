package dev.gatun.solver.diagnosis.faults.network;

import static dev.gatun.solver.diagnosis.evidence.Severity.NOTE;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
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
import dev.gatun.solver.diagnosis.fix.Want;
import dev.gatun.solver.diagnosis.layer.ComponentList;
import dev.gatun.solver.diagnosis.layer.LibfabricLayer;
import dev.gatun.solver.diagnosis.layer.TransportList;
import dev.gatun.solver.diagnosis.layer.TransportList.Kind;
import dev.gatun.solver.diagnosis.layer.UcxLayer;
import dev.gatun.ucx.Locality;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Ranks of one node talk over TCP. */
@AutoService(Fault.class)
@About(topic = About.Topic.NETWORK, tested = "real hardware", text = """
        Ranks of one node have a TCP lane and no shared memory. There is no error text. Add `sm` to `UCX_TLS`, `vader`
        to `btl` or `shm` to `I_MPI_FABRICS`, or let the containers share their IPC and PID namespaces.
        """)
@Examples("""
        cpu-job; ethernet; measured; env.OMPI_MCA_btl='^vader'; local=['tcp/lo'] -> warning | ^vader leaves it out | OMPI_MCA_btl=''
        cpu-job; node.namespaces.ipc='i$R'; local=['tcp/eth0'] -> warning | namespaces | --ipc=host
        line mpirun -n 2 -N 2 -x NCCL_DEBUG=INFO --mca pml ob1 --mca btl self,tcp ./app -> note | would talk over TCP | off the launch line
        line mpirun -n 2 -N 2 --mca pml ob1 --mca btl self,tcp ./app -> warning | would talk over TCP | off the launch line
        cpu-job; local=['sysv/memory', 'tcp/eth0'] -> quiet
        transports.*.links=[{'locality': 'unknown', 'lanes': ['tcp/eth0']}] -> quiet
        script export UCX_TLS=self,tcp,cuda,rc~srun ./app -> quiet
        """)
public final class TcpWithinNode extends Fault {

    private static final Cause NAMESPACES = new Cause(
            "UCX found that they cannot share it, as in separate IPC or PID namespaces",
            Fix.of(Want.SHARED_NAMESPACES.ask()).noting("with no --ipc, --pid or --containall"));
    private static final Cause UNKNOWN =
            new Cause("no setting shows why", Fix.byDoctor("finds the setting or the container's option that does it"));

    public TcpWithinNode() {
        super("tcp-within-node", "host", Need.MPI, Need.NEIGHBOURS);
    }

    @Override
    public List<Evidence.Source> judgesAlone() {
        return List.of(Evidence.Source.REQUEST);
    }

    @Override
    public void check(Evidence job, Findings found) {
        for (RankFacts rank : job.ranksOrPlan()) {
            List<Transports.Link> links = job.links(rank, Locality.INTRA_NODE);
            Optional<String> lanes = links.stream()
                    .filter(Transports.Link::isTcpOnly)
                    .findFirst()
                    .map(link -> String.join(", ", link.lanes()));
            if (lanes.isPresent()) {
                Cause cause = rank.ucx().isPresent()
                        ? TransportList.leavingOut(rank, Kind.SHARED_MEMORY).orElse(NAMESPACES)
                        : byOtherLayer(rank).orElse(UNKNOWN);
                add(found, rank, "talk over " + lanes.get(), cause);
            } else if (links.isEmpty() && job.mayFail() && !job.isStarting() && job.localRanks(rank) > 1) {
                foretold(job, rank).ifPresent(cause -> add(found, rank, "would talk over TCP", cause));
            }
        }
    }

    private static void add(Findings found, RankFacts rank, String what, Cause cause) {
        // Beside NCCL, MPI often only starts the job, and manuals keep it to TCP on purpose.
        boolean aside = !rank.wasSeen()
                && rank.start().environment().keySet().stream().anyMatch(name -> name.startsWith("NCCL_"));
        found.add(aside ? NOTE : WARNING, rank, "ranks of one node " + what + ", not shared memory: ", List.of(cause));
    }

    /** Only where the settings leave nothing but TCP. */
    private static Optional<Cause> foretold(Evidence job, RankFacts rank) {
        TransportList tls = TransportList.of(rank);
        Optional<Cause> byUcx = TransportList.leavingOut(rank, Kind.SHARED_MEMORY);
        if (byUcx.isPresent() && UcxLayer.mayBeUsed(job, rank) && tls.excludes(Kind.RDMA) && !tls.excludes(Kind.TCP)) {
            return byUcx;
        }
        ComponentList btl = ComponentList.of(rank, ComponentList.BTL);
        boolean tcpOnly = (btl.excludesRdma() && !btl.excludes("tcp"))
                ? !ComponentList.of(rank, ComponentList.PML).excludes("ob1")
                : rank.variable(LibfabricLayer.PROVIDER).equals(Optional.of("tcp"));
        return tcpOnly ? byOtherLayer(rank) : Optional.empty();
    }

    private static Optional<Cause> byOtherLayer(RankFacts rank) {
        ComponentList btl = ComponentList.of(rank, ComponentList.BTL);
        return btl.excludesSharedMemory()
                ? Optional.of(new Cause(
                        btl.quote() + " leaves it out",
                        Fix.of(btl.withSharedMemory().change())))
                : rank.variable("I_MPI_FABRICS")
                        .filter(fabrics -> !fabrics.contains("shm"))
                        .map(fabrics -> new Cause(
                                "I_MPI_FABRICS=" + fabrics + " leaves it out", Fix.set("I_MPI_FABRICS", "shm:ofi")));
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        if (job.fails()) {
            return List.of();
        }
        List<Remedy> remedies = new ArrayList<>();
        ComponentList btl = ComponentList.of(job, ComponentList.BTL);
        job.setting(ComponentList.BTL)
                .filter(setting -> setting.file().isPresent() && btl.excludesSharedMemory())
                .ifPresent(setting -> remedies.add(Remedy.of(
                        setting.quote() + " leaves out shared memory",
                        btl.withSharedMemory().change())));
        remedies.addAll(Remedies.withoutContainerOptions(
                job,
                "keeps the ranks from sharing memory",
                "ipc",
                "pid",
                "contain",
                "containall",
                "compat",
                "net",
                "uts"));
        remedies.addAll(Remedies.sharingWrappers(job, "a namespace for each rank keeps them from sharing memory"));
        return remedies;
    }
}
