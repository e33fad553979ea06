package dev.gatun.solver.launch.agent;

import dev.gatun.mpi.Launch;
import dev.gatun.solver.base.host.Host;
import dev.gatun.solver.diagnosis.evidence.LastWords;
import dev.gatun.solver.diagnosis.evidence.Linking;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.RankFacts.Port;
import dev.gatun.solver.diagnosis.evidence.Stack;
import dev.gatun.solver.diagnosis.evidence.Transports;
import dev.gatun.solver.diagnosis.layer.DeviceList;
import dev.gatun.solver.diagnosis.layer.TransportList;
import dev.gatun.solver.diagnosis.layer.UcxLayer;
import dev.gatun.solver.diagnosis.platform.Platform;
import dev.gatun.solver.diagnosis.platform.Platforms;
import dev.gatun.solver.rank.probe.Environment;
import dev.gatun.solver.rank.probe.MpiProbe;
import dev.gatun.solver.rank.probe.NodeProbe;
import dev.gatun.solver.rank.probe.OpenFiles;
import dev.gatun.solver.rank.probe.ProgramFile;
import dev.gatun.ucx.Locality;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What /proc shows of one rank's libraries, node and lanes. It remembers, since MPI lets go of them before the rank ends. */
final class RankProbe {
    final CollectivesProbe collectives;

    private final Proc process;
    private final Launch launch;
    private final Map<String, String> environment;
    private final Map<Locality, Set<String>> lanes = new EnumMap<>(Locality.class);
    private final Map<String, String> libraries = new HashMap<>();
    private final RankCpus cpus = new RankCpus();
    private List<Proc.Mapping> mappings = List.of();
    private OpenFiles files = new OpenFiles(List.of(), "", "", "");
    private Optional<RankFacts.Node> node = Optional.empty();
    private int mapsHash;
    private boolean usesUcx;
    private boolean usesGpu;

    RankProbe(Proc process, Launch launch) {
        this.process = process;
        this.launch = launch;
        environment = Environment.allowed(process.environment());
        collectives = new CollectivesProbe(process, environment);
    }

    /** {@code net} gives a file of a process's network. */
    void read(BiFunction<Proc, String, String> net, List<Port> ports) {
        String maps = process.text("maps");
        if (maps.hashCode() != mapsHash) {
            mapsHash = maps.hashCode();
            mappings = Proc.mappings(maps);
            mappings.stream()
                    .filter(mapping -> mapping.name().contains(".so"))
                    .forEach(mapping -> libraries.putIfAbsent(mapping.name(), mapping.path()));
        }
        // The routes are empty only if they were read from a process that had just ended.
        String routes = net.apply(process, "route");
        String sockets = routes.isEmpty() ? "" : net.apply(process, "tcp") + "\n" + net.apply(process, "tcp6");
        files = new OpenFiles(process.targets(), maps, sockets, routes);
        List<Proc> threads = process.threads();
        boolean rebound = cpus.update(
                Host.allowedCpusOf(Integer.toString(process.id())),
                threads.stream()
                        .filter(thread -> thread.id() != process.id())
                        .flatMap(thread -> Host.allowedCpusOf(process.id() + "/task/" + thread.id()).stream())
                        .toList(),
                maps.contains("/libmpi"));
        if ((node.isEmpty() || rebound) && process.status().isAlive()) {
            node = Optional.of(NodeProbe.of(
                    Long.toString(process.id()), cpus.all(), environment.getOrDefault(UcxLayer.GID_INDEX, ""), ports));
        }
        // Open MPI tries UCX as it starts, and may then drop it.
        if (maps.contains("/libucp.") && !mappings.isEmpty() && lanes.isEmpty()) {
            usesUcx = (maps.contains("/SYSV")
                    || maps.contains("/ucx_shm_")
                    || threads.stream().anyMatch(thread -> thread.text("comm").equals("async")));
        }
        usesGpu |= files.targets().stream().anyMatch(target -> target.matches("/dev/nvidia\\d+"));
        collectives.findLibrary(mappings, threads, files, usesGpu);
    }

    /** What it maps to write to and share. Those of the process manager and of drivers carry no messages. */
    Stream<Proc.Mapping> sharedMemory() {
        return mappings.stream()
                .filter(mapping -> mapping.permissions().equals("rw-s")
                        && mapping.path().matches("/(dev/shm/|SYSV|memfd:).*|.*_segment\\..*")
                        && !mapping.path().contains("pmix"));
    }

    List<OpenFiles.Connection> connections() {
        return files.connections();
    }

    boolean usesGpu() {
        return usesGpu;
    }

    boolean wasGivenGpus() {
        return Platforms.values(Platform.Meaning.GPUS_ON_NODE, environment).anyMatch(count -> !count.equals("0"))
                || !environment.getOrDefault("CUDA_VISIBLE_DEVICES", "").isEmpty();
    }

    KernelGuess.Sockets sockets() {
        if (lanes.values().stream().flatMap(Set::stream).noneMatch(lane -> lane.startsWith("tcp"))) {
            return KernelGuess.Sockets.NONE;
        }
        return !usesUcx && library("libopen-pal").isPresent()
                ? KernelGuess.Sockets.COUNTED
                : KernelGuess.Sockets.UNCOUNTED;
    }

    boolean hasLanes() {
        return !lanes.isEmpty();
    }

    /**
     * @param sharers how many of the node's ranks map each file
     * @param ends of the node's ranks' connections
     * @param received the bytes of each connection, by its inode
     */
    void findLanes(
            Map<String, Long> sharers, Set<String> ends, boolean spansNodes, Supplier<Map<Long, Long>> received) {
        List<OpenFiles.Connection> connections = connections();
        List<OpenFiles.Connection> local = connections.stream()
                .filter(one -> ends.contains(one.remote() + one.local()))
                .toList();
        List<OpenFiles.Connection> remote = connections.stream()
                .filter(one -> spansNodes && !one.staysOnNode() && !local.contains(one) && !isService(one))
                .toList();
        boolean hasMpi = library(ProgramFile::isMpiLibrary).isPresent();
        if (collectives.isInUse() || (!hasMpi && hasTorch())) {
            // An MPI that does without UCX may be on TCP while NCCL has the cards.
            boolean mayBeMpis = hasMpi && !usesUcx && !files.rdmaLanes().isEmpty();
            collectives.findPaths(
                    files,
                    Stream.concat(local.stream(), remote.stream())
                            .filter(one -> !mayBeMpis
                                    && received.get().getOrDefault(Long.valueOf(one.inode()), 0L)
                                            > CollectivesProbe.CARRIED_BYTES)
                            .toList(),
                    sharedMemory()
                            .anyMatch(mapping ->
                                    CollectivesProbe.isNccls(mapping) && sharers.getOrDefault(mapping.file(), 0L) > 1),
                    spansNodes);
            // Nothing tells MPI's sockets and cards from theirs.
            lanes.values().forEach(own -> own.removeIf(lane -> !lane.endsWith("/memory")));
            lanes.values().removeIf(Set::isEmpty);
            if (hasMpi) {
                findSharedMemory(sharers);
            }
            return;
        }
        local.forEach(one -> add(Locality.INTRA_NODE, files.lane(one)));
        // An MPI on TCP may still share memory for its own bookkeeping, but UCX does so only for a lane.
        if (local.isEmpty() || usesUcx) {
            findSharedMemory(sharers);
        }
        remote.forEach(one -> add(Locality.INTER_NODE, files.lane(one)));
        if (spansNodes) {
            files.rdmaLanes().forEach(lane -> add(Locality.INTER_NODE, lane));
        }
    }

    private void findSharedMemory(Map<String, Long> sharers) {
        sharedMemory()
                .filter(mapping -> sharers.getOrDefault(mapping.file(), 0L) > 1
                        && (usesUcx ? isUcxs(mapping) : !mapping.path().matches("/dev/shm/(nccl|torch|cuda).*")))
                .forEach(mapping -> add(
                        Locality.INTRA_NODE,
                        !usesUcx
                                ? files.sharedMemoryLane()
                                : mapping.path().startsWith("/SYSV") ? "sysv/memory" : "posix/memory"));
    }

    boolean hasTorch() {
        return libraries.containsKey("libtorch_cpu.so");
    }

    private static boolean isUcxs(Proc.Mapping mapping) {
        return mapping.path().startsWith("/SYSV") || mapping.path().contains("/ucx_shm_");
    }

    /** Such as a name server or a web site. MPI's ports are above theirs. */
    private static boolean isService(OpenFiles.Connection connection) {
        return Integer.parseInt(
                        connection.remote().substring(connection.remote().indexOf(':') + 1), 16)
                < 1024;
    }

    private void add(Locality place, String lane) {
        Set<String> own = lanes.computeIfAbsent(place, _ -> new TreeSet<>());
        if (lane.startsWith("tcp") && !usesUcx) {
            own.removeIf(other -> other.endsWith("/memory"));
        }
        own.add(lane);
    }

    Transports transports() {
        return new Transports(
                        launch.rank(),
                        Transports.Source.WATCHED,
                        lanes.isEmpty() ? "none showed there" : "",
                        lanes.entrySet().stream()
                                .map(entry -> new Transports.Link(
                                        entry.getKey(), List.copyOf(entry.getValue()), Optional.empty()))
                                .toList(),
                        List.of(),
                        List.of())
                .with(collectives.soFar());
    }

    private Optional<String> library(Predicate<String> name) {
        return libraries.keySet().stream().filter(name).sorted().findFirst().map(libraries::get);
    }

    private Optional<String> library(String start) {
        return library(name -> name.startsWith(start));
    }

    /** Empty if it ended before anything was read. {@code launcherCpus} is how many its launcher may use, if that is known. */
    Optional<RankFacts> facts(String program, RankFacts.Cuda cuda, Optional<Integer> launcherCpus) {
        Optional<String> mpi = library(ProgramFile::isMpiLibrary);
        boolean openMpi = library("libopen-pal").isPresent();
        var start = new RankFacts.Start(
                launch.launcher(),
                Optional.of(launch.rank()),
                launch.tasks().stream().boxed().findFirst(),
                Optional.empty(),
                launcherCpus,
                "",
                environment);
        // It has started, so nothing is missing.
        var linking = new Linking(
                program,
                Optional.empty(),
                List.of(),
                List.of(),
                mpi,
                mpi.map(_ -> openMpi ? Launch.Launcher.OPEN_MPI : Launch.Launcher.HYDRA),
                Optional.empty(),
                true,
                library(name -> name.matches("lib[gi]?omp.*")).isPresent(),
                hasTorch() ? List.of(Linking.Use.TORCH) : List.of());
        return node.map(own -> new RankFacts(
                launch.rank(),
                start,
                own,
                cuda,
                mpi.map(path -> mpi(path, openMpi)),
                Optional.of(linking),
                Optional.empty()));
    }

    private RankFacts.Mpi mpi(String path, boolean openMpi) {
        boolean ucx = usesUcx && hasLanes();
        // With no card open, nothing else is left to Open MPI.
        boolean ob1 = lanes.values().stream().flatMap(Set::stream).noneMatch(lane -> lane.startsWith("rdma"));
        String layer = openMpi
                ? (ucx ? "pml ucx" : ob1 ? "pml ob1" : "")
                : !ucx && library("libfabric").isPresent() ? "libfabric" : "";
        return new RankFacts.Mpi(
                "the program's",
                openMpi ? "Open MPI" : "MPICH",
                path,
                layer.isEmpty() || !hasLanes() ? Optional.empty() : Optional.of(layer),
                Optional.empty(),
                Optional.empty(),
                MpiProbe.LIBRARIES.stream()
                        .filter(name -> library(name + ".").isPresent())
                        .toList(),
                ucx
                        ? Optional.of(new RankFacts.Ucx(
                                "of unknown version",
                                library("libucp.").orElse(""),
                                environment.getOrDefault(TransportList.VARIABLE, "all"),
                                environment.getOrDefault(DeviceList.VARIABLE, "all"),
                                Optional.empty()))
                        : Optional.empty(),
                Optional.empty());
    }

    long stackTop() {
        return mappings.stream()
                .filter(mapping -> mapping.path().equals("[stack]"))
                .mapToLong(Proc.Mapping::end)
                .findFirst()
                .orElse(0);
    }

    /** The file that has this address of code, and how far into its image that is. */
    Optional<LastWords.Printed> codeAt(long address) {
        return mappings.stream()
                .filter(mapping -> mapping.start() <= address && address < mapping.end())
                .findFirst()
                .map(code -> new LastWords.Printed(
                        code.path(),
                        address
                                - mappings.stream()
                                        .filter(mapping -> mapping.file().equals(code.file()))
                                        .mapToLong(Proc.Mapping::start)
                                        .min()
                                        .orElseThrow(),
                        Stack.Frame.of("", "", 0)));
    }
}
