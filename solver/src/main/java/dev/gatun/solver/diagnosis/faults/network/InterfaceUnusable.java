package dev.gatun.solver.diagnosis.faults.network;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;
import static dev.gatun.solver.diagnosis.evidence.Severity.NOTE;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.Shell;
import dev.gatun.solver.diagnosis.evidence.Conditions;
import dev.gatun.solver.diagnosis.evidence.Conditions.Defect;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.RankFacts.Port;
import dev.gatun.solver.diagnosis.evidence.Reach;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Remedies;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.fix.Change;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.layer.DeviceList;
import dev.gatun.solver.diagnosis.layer.Fabric;
import dev.gatun.solver.diagnosis.layer.GlooLayer;
import dev.gatun.solver.diagnosis.layer.Layer;
import dev.gatun.solver.diagnosis.layer.Layers;
import dev.gatun.solver.diagnosis.layer.NcclLayer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** MPI, NCCL or Gloo takes a network interface that is up, but does not lead to the other nodes. */
@AutoService(Fault.class)
@About(topic = About.Topic.NETWORK, tested = "real hardware", text = """
        MPI takes an interface that is up but does not lead to the other nodes, such as `docker0`, or a firewall is in
        the way. Name the right one in `UCX_NET_DEVICES`, `OMPI_MCA_btl_tcp_if_include`, `NCCL_SOCKET_IFNAME` or
        `GLOO_SOCKET_IFNAME`. The last two may also name one that a node lacks.
        """)
@Examples("""
        ethernet; bridge; early -> warning | bridge docker0 | UCX_NET_DEVICES=eth0
        failed; reach no-connection -> error | no other interface leads there | iptables
        ethernet; bridge -> quiet
        ethernet; bridge; env.OMPI_MCA_btl_tcp_if_include='eth0'; early -> quiet
        """)
public final class InterfaceUnusable extends Fault {

    private static final List<String> OF_MPI = Layers.ALL.stream()
            .filter(layer -> !(layer instanceof NcclLayer || layer instanceof GlooLayer))
            .flatMap(layer -> layer.interfaceVariables().stream())
            .toList();
    private static final Fix NAME_ONE = Fix.byDoctor(
            "finds the interface that joins the nodes, for OMPI_MCA_btl_tcp_if_include, UCX_NET_DEVICES or FI_TCP_IFACE");

    public InterfaceUnusable() {
        super("interface-unusable", Need.NODES);
    }

    @Override
    public void check(Evidence job, Findings found) {
        List<Reach> broken = broken(job);
        Optional<Defect> loopback = job.defect(Defect.Kind.LOOPBACK_DOWN);
        if (!broken.isEmpty()) {
            unreached(job, found, broken);
        } else if (job.fails() && loopback.isPresent()) {
            found.add(
                    ERROR,
                    loopback.get().text() + ", and ranks reach their launcher by it",
                    Fix.manual("ip link set lo up", "there; or leave the container in the node's own network"));
        } else if (job.mayFail()
                && job.mayUseMpi()
                && job.spansNodes()
                && job.reaches().isEmpty()) {
            job.ranks().forEach(rank -> bridge(found, rank));
        }
    }

    private static void bridge(Findings found, RankFacts rank) {
        List<String> up =
                rank.node().ports().stream().filter(Port::up).map(Port::name).toList();
        Optional<String> bridge =
                up.stream().filter(Remedies.BRIDGE.asMatchPredicate()).findFirst();
        // Any of them may be the one that joins the nodes.
        String others = up.stream()
                .filter(name -> !name.equals("lo")
                        && !name.startsWith("veth")
                        && !Remedies.BRIDGE.matcher(name).matches())
                .collect(Collectors.joining(","));
        if (bridge.isPresent()
                && !others.isEmpty()
                && Fabric.of(rank).isEmpty()
                && OF_MPI.stream().allMatch(name -> rank.variable(name).isEmpty())) {
            found.add(
                    WARNING,
                    rank,
                    "MPI may take the container bridge " + bridge.get() + ", which leads to no other node",
                    Fix.of(Change.set(DeviceList.VARIABLE, others), Change.set("OMPI_MCA_btl_tcp_if_include", others)));
        }
    }

    private static List<Reach> broken(Evidence job) {
        return job.reaches().stream()
                .filter(reach -> !reach.works() && reach.result() != Reach.Result.LARGE_MESSAGE_LOST)
                .toList();
    }

    private static void unreached(Evidence job, Findings found, List<Reach> broken) {
        List<String> hosts = broken.stream().map(Reach::to).distinct().sorted().toList();
        boolean cutOff = hosts.stream()
                .anyMatch(host ->
                        job.reaches().stream().noneMatch(reach -> reach.to().equals(host) && !broken.contains(reach)));
        List<Remedy> others = cutOff ? List.of() : Remedies.eachInterface(job, "");
        String address = broken.getFirst().address();
        int bits = job.conditions().stream()
                .flatMap(own -> own.interfaces().stream())
                .filter(own -> own.address().equals(address))
                .map(Conditions.Interface::prefixLength)
                .findFirst()
                .orElse(24);
        found.addOnHosts(
                !job.fails() ? NOTE : cutOff ? ERROR : WARNING,
                hosts,
                describe(broken) + (cutOff ? "; no other interface leads there" : ""),
                others.isEmpty()
                        ? Fix.manual(
                                "iptables -I INPUT -p tcp -s " + Shell.word(address + "/" + bits) + " -j ACCEPT",
                                "on every node, by the site's administrators; if no firewall is in the way, check ip route")
                        : Fix.of(others.getFirst().changes()));
    }

    private static String describe(List<Reach> broken) {
        Reach first =
                Collections.min(broken, Comparator.comparing(reach -> reach.result() == Reach.Result.SAME_ADDRESS));
        String target = first.name() + " (" + first.address() + ") of " + first.to();
        return switch (first.result()) {
            case SAME_ADDRESS ->
                first.name() + " has the same address, " + first.address() + ", on " + first.from() + " and on "
                        + first.to() + ", so it leads to no other node";
            case NO_CONNECTION -> first.from() + " cannot connect to " + target + ": a firewall or a missing route";
            default -> first.from() + " connects to " + target + ", but no message gets through";
        };
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(
                Symptom.error(
                        "MPI took a network interface that does not lead to the peer, such as a container's bridge, or a firewall is in the way",
                        NAME_ONE,
                        "Open MPI failed to TCP connect to a peer MPI process",
                        "Open MPI accepted a TCP connection from what appears to be a",
                        "received unexpected process identifier",
                        "connect() to *failed: No route to host",
                        "connect() to *failed: Connection timed out",
                        "connect(fd=*failed: ",
                        "Unable to find reachable pairing between local and remote interfaces",
                        "Open MPI detected an inbound MPI TCP connection request from a peer"),
                Symptom.error(
                        "the interface that the settings name does not exist, or both an include and an exclude list are given",
                        NAME_ONE,
                        "An invalid value was given for btl_tcp_if_",
                        "invalid interface name",
                        "Two mutually-exclusive MCA variables were specified"),
                Symptom.sequel(
                        "a peer could not be reached, or went away: it died first, or MPI took an interface that does not lead to it",
                        NAME_ONE,
                        "Destination is unreachable",
                        "Connection reset by remote peer",
                        "Endpoint timeout",
                        "readv failed: Connection"));
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        List<Conditions.Setting> settings = Layers.each(job, Layer::interfaceVariables).stream()
                .flatMap(name -> job.setting(name).stream())
                .toList();
        String given = settings.stream().map(Conditions.Setting::quote).collect(Collectors.joining(" "));
        String cause = given.isEmpty()
                ? job.library() + " took an interface that does not serve"
                : given + " leaves " + job.library() + " no interface that serves";
        if (!broken(job).isEmpty()) {
            cause = job.library() + " took an interface that cannot serve: " + describe(broken(job));
        }
        List<Remedy> remedies = new ArrayList<>();
        // Left to themselves, NCCL and Gloo choose well on most nodes, and that fix holds for the next job too.
        List<Change> unset = settings.stream()
                .filter(setting ->
                        !OF_MPI.contains(setting.name()) && setting.file().isEmpty())
                .map(setting -> Change.unset(setting.name()))
                .toList();
        if (!unset.isEmpty()) {
            remedies.add(Remedy.of(cause, unset));
        }
        remedies.addAll(job.ranks().isEmpty() ? List.of() : Remedies.eachInterface(job, cause));
        return remedies;
    }
}
