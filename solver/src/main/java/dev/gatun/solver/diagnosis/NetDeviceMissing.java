package dev.gatun.solver.diagnosis;

import static dev.gatun.solver.report.Finding.Severity.ERROR;
import static dev.gatun.solver.report.Finding.Severity.NOTE;
import static dev.gatun.solver.report.Finding.Severity.WARNING;

import dev.gatun.solver.facts.JobSetup;
import dev.gatun.solver.facts.RankFacts;
import dev.gatun.solver.facts.RankFacts.Port;
import dev.gatun.solver.text.Shell;
import dev.gatun.ucx.Locality;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** UCX_NET_DEVICES names a device that cannot serve. */
final class NetDeviceMissing implements Fault {
    private static final String LOOPBACK = "lo";

    @Override
    public String id() {
        return "net-device-missing";
    }

    @Override
    public void check(RuleContext job) {
        job.ranks().forEach(rank -> deviceMissing(job, rank));
    }

    private static void deviceMissing(RuleContext job, RankFacts rank) {
        DeviceList devices = DeviceList.of(rank);
        if (devices.isAll()) {
            return;
        }
        boolean needed = job.spansNodes() && (job.isBeforeMpi() || rank.ucx().isPresent());
        List<Port> up = rank.node().ports().stream().filter(Port::up).toList();
        List<Port> allowed = up.stream()
                .filter(devices::allows)
                .filter(port -> !(needed && port.name().equals(LOOPBACK)))
                .toList();
        List<String> missing = devices.unmatched(up);
        List<Cause> closed = Network.closedPorts(rank);
        String setting = DeviceList.VARIABLE + "=" + devices.value();
        if (!missing.isEmpty() || (needed && allowed.isEmpty())) {
            List<Cause> causes = new ArrayList<>(List.of(new Cause(
                    setting + " " + unusable(devices, missing, rank) + "; it has "
                            + up.stream().limit(8).map(Port::name).collect(Collectors.joining(", ")),
                    better(job, rank, devices, allowed))));
            causes.addAll(needed ? closed : List.of());
            job.find(needed && allowed.isEmpty() ? ERROR : WARNING, rank, Cause.evidence(causes), Cause.fix(causes));
        } else if (needed && !closed.isEmpty() && Network.ucxPorts(rank).containsAll(allowed) && !talks(job, rank)) {
            job.find(
                    ERROR,
                    rank,
                    setting + " leaves only " + allowed.getFirst().name() + ", but " + Cause.evidence(closed),
                    Cause.fix(closed));
        } else if (needed && job.isBeforeMpi() && up.stream().noneMatch(devices.underOldRelease()::allows)) {
            job.find(
                    NOTE,
                    rank,
                    setting + " needs UCX 1.21 or newer: an older one takes only whole names, and would find no device",
                    DeviceList.export(allowed));
        }
    }

    /** Then {@link TcpFallback} has the causes. */
    private static boolean talks(RuleContext job, RankFacts rank) {
        return !job.links(rank, Locality.INTER_NODE).isEmpty();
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
        String why;
        if (ports.stream().anyMatch(port -> devices.matches(name, port))) {
            why = "which is down";
        } else if (name.startsWith("^")
                || ports.stream().anyMatch(port -> devices.underNewRelease().matches(name, port))) {
            why = "which UCX " + rank.ucx().map(RankFacts.Ucx::version).orElse("") + " is too old to read";
        } else {
            why = name.chars().anyMatch(c -> "*?[".indexOf(c) >= 0)
                    ? "but UCX takes no patterns"
                    : "which the node lacks";
        }
        return "names " + String.join(", ", missing) + ", " + why;
    }

    /** What was meant, as far as the node has it. It never leaves only TCP beside an RDMA port, or all GPUs on one card. */
    private static String better(RuleContext job, RankFacts rank, DeviceList devices, List<Port> allowed) {
        List<Port> rdma = Network.ucxPorts(rank);
        List<RankFacts> node = job.nodeOf(rank);
        boolean forSeveralGpus = node.size() > 1
                && node.stream()
                        .allMatch(other -> other.cuda().chosen().isPresent()
                                && DeviceList.valueOf(other).equals(devices.value()));
        List<Port> meant = rdma.stream()
                .filter(port -> forSeveralGpus || devices.underNewRelease().allows(port))
                .toList();
        List<Port> ports = Stream.concat((meant.isEmpty() ? rdma : meant).stream(), allowed.stream())
                .distinct()
                .toList();
        return !ports.isEmpty()
                ? DeviceList.export(ports)
                : rank.variable(DeviceList.VARIABLE).isPresent()
                        ? "unset " + DeviceList.VARIABLE
                        : Shell.export(DeviceList.VARIABLE, "all");
    }

    @Override
    public Optional<Advice> checkSetup(JobSetup setup) {
        return new Advice(
                        ERROR,
                        "UCX_NET_DEVICES=lo names only the loopback device, which reaches no other node",
                        "unset UCX_NET_DEVICES")
                .when(setup.spansNodes() && setup.variable("UCX_NET_DEVICES").equals(Optional.of(LOOPBACK)));
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(Symptom.warning(
                "UCX_NET_DEVICES names a device that the node lacks",
                "unset UCX_NET_DEVICES  # or name one of those in the text",
                "network device '*is not available",
                "network devices '*are not available"));
    }

    @Override
    public List<Remedy> remedies(Trouble trouble) {
        return trouble.variable("UCX_NET_DEVICES")
                .map(_ -> List.of(Remedy.of(
                        trouble.quote("UCX_NET_DEVICES") + " names no device that joins these nodes",
                        trouble.reset("UCX_NET_DEVICES"))))
                .orElse(List.of());
    }
}
