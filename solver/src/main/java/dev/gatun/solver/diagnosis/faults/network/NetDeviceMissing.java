package dev.gatun.solver.diagnosis.faults.network;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;
import static dev.gatun.solver.diagnosis.evidence.Severity.NOTE;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.RankFacts.Port;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.fix.Cause;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.layer.DeviceList;
import dev.gatun.solver.diagnosis.layer.UcxLayer;
import dev.gatun.ucx.Locality;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** UCX_NET_DEVICES names a device that cannot serve. */
@AutoService(Fault.class)
@About(topic = About.Topic.NETWORK, tested = "real hardware, and software RoCE", text = """
        `UCX_NET_DEVICES` names a device that a node lacks or that is down, or only `lo` in a job of several nodes:
        `network device 'mlx5_0:1' is not available`, `Destination is unreachable`. It is an error if none is left and
        the job spans nodes. The fix lists those that exist. The value is read as the job's UCX reads it: a card with
        no port and a `^` list from 1.21, a range such as `mlx5_[0-3]` from 1.22, and never `*`.
        """)
@Examples("""
        devices mlx5_$L -> error | UCX 1.15.0 is too old | :1
        devices mlx5_0 -> error | UCX 1.15.0 is too old | =mlx5_0:1,mlx5_1:1
        devices ^eth0 -> error | UCX 1.15.0 is too old | =mlx5_0:1,mlx5_1:1
        mpi.ucx.version='1.21.0'; devices mlx5_* -> error | takes no patterns | =mlx5_0:1,mlx5_1:1
        mpi.ucx.version='1.21.0'; devices mlx5_[0-1]:1 -> error | UCX 1.21.0 is too old | =mlx5_0:1,mlx5_1:1
        devices mlx5_0; early -> note | needs UCX 1.21 | =mlx5_0:1
        node.rdma_accessible=false; early -> error | leaves only mlx5_0:1, but /dev/infiniband | --device=/dev/infiniband
        facts.3.mpi.ucx.net_devices='mlx5_7:1' -> error | mlx5_7:1, which the node lacks | export UCX_NET_DEVICES=mlx5_0:1,mlx5_1:1
        node.ports=[{'name': 'lo', 'kind': 'ip', 'up': true}]; env.UCX_NET_DEVICES='lo'; env.SLURM_STEP_NUM_NODES='2'; before-mpi \
            -> error | only the loopback device | unset UCX_NET_DEVICES
        facts.0.node.ports.1.up=false; facts.0.mpi.ucx.net_devices='mlx5_0:1,mlx5_1:1' -> warning | which is down | =mlx5_0:1
        script export UCX_NET_DEVICES=lo~srun ./app -> error | only the loopback device | unset UCX_NET_DEVICES
        mpi.ucx.version='1.21.0'; devices ^mlx5_9:1 -> quiet
        mpi.ucx.version='1.21.0'; devices mlx5_$L -> quiet
        mpi.ucx.version='1.22.0'; devices mlx5_[0-1]:1 -> quiet
        script export UCX_NET_DEVICES=mlx5_7:1~srun ./app -> quiet
        """)
public final class NetDeviceMissing extends Fault {

    private static final String LOOPBACK = "lo";

    public NetDeviceMissing() {
        super("net-device-missing", Need.MPI, Need.PEERS);
    }

    @Override
    public List<Evidence.Source> judgesAlone() {
        return List.of(Evidence.Source.REQUEST);
    }

    @Override
    public void check(Evidence job, Findings found) {
        for (RankFacts rank : job.ranksOrPlan()) {
            DeviceList devices = DeviceList.of(rank);
            if (rank.wasSeen() && !devices.isAll()) {
                onNode(job, found, rank, devices);
            } else if (job.spansNodes() && devices.value().equals(LOOPBACK)) {
                found.add(
                        ERROR,
                        "UCX_NET_DEVICES=lo names only the loopback device, which reaches no other node",
                        Fix.unset(DeviceList.VARIABLE));
            }
        }
    }

    private static void onNode(Evidence job, Findings found, RankFacts rank, DeviceList devices) {
        boolean needed = job.spansNodes() && (!job.ranMpi() || rank.ucx().isPresent());
        List<Port> up = rank.node().ports().stream().filter(Port::up).toList();
        List<Port> allowed = up.stream()
                .filter(port -> devices.allows(port) && !(needed && port.name().equals(LOOPBACK)))
                .toList();
        List<String> missing = devices.unmatched(up);
        List<Cause> closed = needed ? UcxLayer.closedPorts(rank) : List.of();
        String setting = DeviceList.VARIABLE + "=" + devices.value();
        if (!missing.isEmpty() || (needed && allowed.isEmpty())) {
            Cause unusable = new Cause(
                    unusable(devices, missing, rank) + "; it has "
                            + up.stream().limit(8).map(Port::name).collect(Collectors.joining(", ")),
                    better(job, rank, devices, allowed));
            found.add(
                    needed && allowed.isEmpty() ? ERROR : WARNING,
                    rank,
                    setting + " ",
                    Stream.concat(Stream.of(unusable), closed.stream()).toList());
        } else if (!closed.isEmpty()
                && UcxLayer.ports(rank).containsAll(allowed)
                && job.links(rank, Locality.INTER_NODE).isEmpty()) {
            // Had it talked, TcpFallback would have these causes.
            found.add(
                    ERROR, rank, setting + " leaves only " + allowed.getFirst().name() + ", but ", closed);
        } else if (needed && rank.ucx().isEmpty() && up.stream().noneMatch(devices.underOldRelease()::allows)) {
            found.add(
                    NOTE,
                    rank,
                    setting + " needs UCX 1.21 or newer: an older one takes only whole names, and would find no device",
                    DeviceList.naming(allowed));
        }
    }

    private static String unusable(DeviceList devices, List<String> missing, RankFacts rank) {
        if (missing.isEmpty()) {
            return "leaves "
                    + (devices.allows(Port.ip(LOOPBACK, true))
                            ? "only the loopback device, which reaches no other node"
                            : "no device");
        }
        String name = missing.getFirst();
        List<Port> ports = rank.node().ports();
        String named = "names " + String.join(", ", missing) + ", ";
        if (ports.stream().anyMatch(port -> devices.matches(name, port))) {
            return named + "which is down";
        }
        if (name.startsWith("^")
                || ports.stream().anyMatch(port -> devices.underNewRelease().matches(name, port))) {
            return named + "which UCX " + rank.ucx().map(RankFacts.Ucx::version).orElse("") + " is too old to read";
        }
        return named + (name.matches("(?s).*[*?\\[].*") ? "but UCX takes no patterns" : "which the node lacks");
    }

    /** What was meant, as far as the node has it. It never leaves only TCP beside an RDMA port, or all GPUs on one card. */
    private static Fix better(Evidence job, RankFacts rank, DeviceList devices, List<Port> allowed) {
        List<Port> rdma = UcxLayer.ports(rank);
        List<RankFacts> node = job.nodeOf(rank);
        boolean forSeveralGpus = node.size() > 1
                && node.stream()
                        .allMatch(other -> other.cuda().isUsed()
                                && DeviceList.valueOf(other).equals(devices.value()));
        List<Port> meant = rdma.stream()
                .filter(port -> forSeveralGpus || devices.underNewRelease().allows(port))
                .toList();
        List<Port> ports = Stream.concat((meant.isEmpty() ? rdma : meant).stream(), allowed.stream())
                .distinct()
                .toList();
        return ports.isEmpty() ? DeviceList.allowingAll(rank) : DeviceList.naming(ports);
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(Symptom.warning(
                "UCX_NET_DEVICES names a device that the node lacks",
                Fix.unset(DeviceList.VARIABLE).noting("or name one of those in the text"),
                "network device '*is not available",
                "network devices '*are not available"));
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        return job.setting(DeviceList.VARIABLE).stream()
                .map(setting ->
                        Remedy.of(setting.quote() + " names no device that joins these nodes", UcxLayer.reset(setting)))
                .toList();
    }
}
