package dev.gatun.solver.probe;

import static dev.gatun.solver.host.SystemFiles.children;
import static dev.gatun.solver.host.SystemFiles.text;

import dev.gatun.solver.Text;
import dev.gatun.solver.host.Cgroups;
import dev.gatun.solver.host.Host;
import dev.gatun.solver.host.SystemFiles;
import dev.gatun.solver.report.RankFacts;
import dev.gatun.solver.report.RankFacts.Port;
import java.io.File;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The node, as /proc and /sys show it to this process. */
public final class NodeProbe {
    private static final Path SYS = Path.of("/sys");

    private NodeProbe() {}

    /** {@code networked} is false for a process on its own, which has no use for the network. */
    public static RankFacts.Node observe(boolean networked) {
        List<Integer> cpus = Host.allowedCpus();
        List<Port> ports = new ArrayList<>(Guard.or(List.of(), () -> rdmaPorts(SYS)));
        if (networked) {
            ports.addAll(Guard.or(List.of(), NodeProbe::ipPorts));
        }
        File shm = new File("/dev/shm");
        return new RankFacts.Node(
                Host.name(),
                Text.ranges(cpus),
                Guard.or(List.of(), () -> Cgroups.ofThisProcess().cpu()),
                Guard.or(List.of(), () -> numaNodes(SYS, cpus)),
                Map.of(
                        "user",
                        Host.namespace("self", "user"),
                        "pid",
                        Host.namespace("self", "pid"),
                        "ipc",
                        Host.namespace("self", "ipc")),
                shm.getTotalSpace() > 0 ? Optional.of(shm.getUsableSpace()) : Optional.empty(),
                Host.limit("Max locked memory").stream().boxed().findFirst(),
                ports,
                children(Path.of("/dev/infiniband")).stream().anyMatch(name -> name.startsWith("uverbs")),
                Files.exists(SYS.resolve("module/nvidia_peermem")) || Files.exists(SYS.resolve("module/nv_peer_mem")));
    }

    static List<Integer> numaNodes(Path sys, List<Integer> cpus) {
        Path nodes = sys.resolve("devices/system/node");
        return children(nodes).stream()
                .filter(name -> name.startsWith("node")
                        && !Collections.disjoint(cpus, SystemFiles.numbers(text(nodes.resolve(name + "/cpulist")))))
                .map(name -> Integer.valueOf(name.substring("node".length())))
                .toList();
    }

    static List<Port> rdmaPorts(Path sys) {
        List<Port> ports = new ArrayList<>();
        Path cards = sys.resolve("class/infiniband");
        for (String card : children(cards)) {
            for (String number : children(cards.resolve(card + "/ports"))) {
                Path port = cards.resolve(card + "/ports/" + number);
                ports.add(new Port(
                        card + ":" + number,
                        text(port.resolve("link_layer")).equals("InfiniBand") ? Port.Kind.INFINIBAND : Port.Kind.ROCE,
                        text(port.resolve("state")).endsWith("ACTIVE"),
                        numaNodeOf(cards.resolve(card + "/device"))));
            }
        }
        return ports;
    }

    static Optional<Integer> numaNodeOf(Path pciDevice) {
        return SystemFiles.numbers(text(pciDevice.resolve("numa_node"))).stream()
                .findFirst();
    }

    /** Asked of the kernel, since sysfs may show another network namespace's. Like UCX, it skips those with no address. */
    private static List<Port> ipPorts() {
        List<Port> ports = new ArrayList<>();
        try {
            for (NetworkInterface port : Collections.list(NetworkInterface.getNetworkInterfaces())) {
                ports.add(new Port(port.getName(), Port.Kind.IP, port.isUp(), Optional.empty()));
            }
        } catch (SocketException _) {
            // Java's way of saying that there are none.
        }
        return ports;
    }
}
