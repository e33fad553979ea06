package dev.gatun.solver.diagnosis.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.gatun.solver.base.host.SystemFiles;
import dev.gatun.solver.base.text.Json;
import dev.gatun.solver.diagnosis.evidence.Accounting;
import dev.gatun.solver.diagnosis.evidence.Activity;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Head;
import dev.gatun.solver.diagnosis.evidence.Reach;
import dev.gatun.solver.diagnosis.evidence.Request;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.report.Finding;
import dev.gatun.solver.diagnosis.report.Report;
import dev.gatun.solver.launch.line.JobScript;
import dev.gatun.solver.launch.line.LaunchLine;
import dev.gatun.solver.launch.line.LineParser;
import dev.gatun.solver.launch.line.Requests;
import dev.gatun.solver.launch.line.Role;
import dev.gatun.solver.launch.line.ScriptReader;
import dev.gatun.solver.launch.line.ScriptText;
import dev.gatun.solver.launch.log.LogReader;
import dev.gatun.solver.rank.probe.Environment;
import dev.gatun.solver.rank.probe.Secrets;
import dev.gatun.testing.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Facts written by us, not recorded: a healthy cluster whose nodes have two GPUs and two InfiniBand cards, one of each
 * for a rank. A test spoils it by setting keys of the report. Single quotes stand for JSON's double ones.
 */
public final class Scenario {
    private static final String RANK = """
            {'rank': $R,
             'start': {'launcher': 'slurm', 'tasks': $W, 'jar': '0.1.0 1', 'environment':
                 {'SLURM_JOB_ID': '1', 'SLURM_GPUS_ON_NODE': '2', 'SLURM_CPUS_ON_NODE': '16', 'PMIX_RANK': '$R', 'UCX_NET_DEVICES': 'mlx5_$L:1'}},
             'node': {'host': 'n$N', 'cpus': '$C', 'numa_nodes': [$L], 'namespaces': {'user': 'u'}, 'shm_free_bytes': 9000000000,
                      'rdma_accessible': true, 'peer_memory': true,
                      'ports': [{'name': 'mlx5_0:1', 'kind': 'infiniband', 'up': true, 'numa_node': 0},
                                {'name': 'mlx5_1:1', 'kind': 'infiniband', 'up': true, 'numa_node': 1},
                                {'name': 'eth0', 'kind': 'ip', 'up': true}]},
             'cuda': {'installed': 2, 'driver': '12.4', 'runtime': '12.6', 'chosen': 'g$N-$L', 'visible': [
                 {'uuid': 'g$N-$L', 'name': 'A100', 'pci': '$L', 'numa_node': $L, 'reachable': false, 'dma_buf': false},
                 {'uuid': 'g$N-$O', 'name': 'A100', 'pci': '$O', 'numa_node': $O, 'reachable': true, 'dma_buf': false}]},
             'mpi': {'version': 'Open MPI v4.1.5', 'abi': 'Open MPI', 'path': '/opt/mpi/lib/libmpi.so.40', 'layer': 'pml ucx', 'claims_cuda': true,
                     'device_support': 'safe', 'libraries': ['libuct_cuda', 'libuct_ib'],
                     'ucx': {'version': '1.15.0', 'path': '/opt/ucx/lib/libucp.so.0', 'tls': 'all', 'net_devices': 'mlx5_$L:1', 'knows_cuda': true}}}
            """;
    private static final String TRANSPORTS = """
            {'rank': $R, 'source': 'mpi-endpoints', 'remark': '', 'links': [
                {'locality': 'intra-node', 'lanes': ['sysv/memory', 'cma/memory', 'cuda_ipc/cuda']},
                {'locality': 'inter-node', 'lanes': ['rc_mlx5/mlx5_$L:1']}]}
            """;
    private static final String MEASUREMENT = """
            {'rank': $R, 'threads': 1, 'sweep_glups': 800, 'copy_glups': 100, 'links':
                [{'peer': 1, 'path': 'host', 'latency_microseconds': 9, 'gigabytes_per_second': 2, 'intact': true}]}
            """;

    /** The parts of the evidence that no report has. */
    record Outside(
            Optional<Evidence.Ending> ending,
            Optional<Head> head,
            List<Reach> reaches,
            Optional<Activity> activity,
            Optional<Accounting> accounting) {}

    private static final String GPU_JOB = "#!/bin/bash\n#SBATCH --nodes=2 --ntasks-per-node=4 --gres=gpu:4\n";
    private static final String SITUATIONS =
            SystemFiles.text(Project.ROOT.resolve("solver/src/test/resources/situations.txt"));

    private final int ranks;
    private final Object report;
    private final LogReader log = new LogReader(Secrets::masked);
    private Request request;
    private Script script;

    private Scenario(int ranks) {
        this.ranks = ranks;
        report = parse("{'schema': 1, 'version': '0', 'ranks': " + ranks + ", 'asked': {'device': 'auto'},"
                + " 'halo': {'path': 'device', 'memory': 'cuda', 'message_bytes': 8, 'reason': ''}, 'facts': "
                + each(RANK)
                + ", 'transports': " + each(TRANSPORTS) + ", 'measurements': " + each(MEASUREMENT) + "}");
    }

    private Scenario(Map<String, Object> report) {
        ranks = ((List<?>) report.get("facts")).size();
        this.report = report;
    }

    static Scenario written(String name) {
        try {
            return new Scenario(JSON.std.mapFrom(
                    Scenario.class.getResource("/written/" + name + ".json").openStream()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Scenario healthy(int ranks) {
        return new Scenario(ranks);
    }

    private String each(String template) {
        return IntStream.range(0, ranks)
                .mapToObj(rank -> fill(template, rank))
                .collect(Collectors.joining(",", "[", "]"));
    }

    /**
     * $R is the rank, $W the world's size, $N the node, $L the local rank, $O the other local rank and $C its cores.
     */
    private String fill(String template, int rank) {
        return template.replace("$R", "" + rank)
                .replace("$W", "" + ranks)
                .replace("$N", "" + rank / 2)
                .replace("$L", "" + rank % 2)
                .replace("$O", "" + (1 - rank % 2))
                .replace("$C", rank % 2 == 0 ? "0-7" : "8-15");
    }

    /** Applies items such as {@code no-gpu; node.cpus='0'; ranks=1}. An empty value removes the key. */
    public Scenario with(String items) {
        for (String item : items.matches("(script|batch) .*") ? new String[] {items} : items.split(";", -1)) {
            String[] words = (item.strip() + " ").split(" ", 2);
            String rest = words[1].strip();
            switch (words[0]) {
                case "" -> {}
                case "script" ->
                    request = JobScript.read(new ScriptText(GPU_JOB + rest.replace('~', '\n')))
                            .getFirst()
                            .request();
                case "batch" ->
                    script = ScriptReader.read(
                            new ScriptText((rest.startsWith("-") ? "#!/bin/bash~#SBATCH " + rest : rest)
                                    .replace('~', '\n')
                                    .replace("^M", "\r")));
                case "line" -> request = requestOf(rest);
                case "log" -> Stream.of(rest.split("~", -1)).forEach(line -> log.read(line, log.lines() + 1));
                case "stack" -> stack(rest.split(" ", 3));
                case "timed" -> timed();
                case "time" -> time(rest.split(" ", -1));
                case "gpus" -> gpus(rest.split(" ", -1));
                case "checked" -> checked(rest.split(" ", -1));
                case "pairs" -> pairs(rest);
                default -> {
                    if (words[0].contains("=")) {
                        assign(item.strip());
                    } else {
                        with(situation(words[0], rest.split(" ", -1)));
                    }
                }
            }
        }
        return this;
    }

    /** A job that starts with a script, a line or a log has no ranks. */
    static Scenario given(String items) {
        Scenario job =
                healthy(items.matches("(script|batch|line|log) .*") ? 0 : 4).with(items);
        job.report()
                .facts()
                .forEach(rank -> assertThat(Environment.allowed(rank.start().environment()))
                        .as("what a real rank would report: see Fault.variables")
                        .isEqualTo(rank.start().environment()));
        return job;
    }

    private static String situation(String name, String[] arguments) {
        String items = SITUATIONS
                .lines()
                .filter(line -> line.split(" ", 2)[0].equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no situation is called " + name))
                .substring(name.length());
        return items.replace("$1", arguments[0]).replace("$2", arguments[arguments.length - 1]);
    }

    public static Request requestOf(String line) {
        LaunchLine parsed = LineParser.parse(List.of(line.split(" ", -1)), Optional.empty(), _ -> Role.NONE);
        return Requests.of(parsed, Map.of(), parsed.launcher().orElseThrow().family());
    }

    private void assign(String item) {
        String[] parts = item.split("=", 2);
        String path = parts[0].replaceFirst("^env\\.", "start.environment.")
                .replaceFirst("^(start|node|cuda|mpi|program|conditions)\\b", "facts.*.$1")
                .replaceFirst("^local$", "transports.*.links.0.lanes")
                .replaceFirst("^remote$", "transports.*.links.1.lanes");
        if (path.contains("conditions.") && get("facts.0.conditions") == null) {
            assign("conditions={'inherits': true}");
        }
        if (path.startsWith("head.") && get("head") == null) {
            assign("head={'host': 'login', 'conditions': {'inherits': true}, 'family': 'none', 'allocated': false}");
        }
        for (int rank = 0; rank < (path.startsWith("facts.*") ? ranks() : path.contains("*") ? ranks : 1); rank++) {
            String value = fill(parts[1], rank);
            put(path.replace("*", "" + rank), value.isEmpty() ? null : parse(value));
        }
    }

    /** These ranks do this, in a call of that name from line 9. */
    private void stack(String[] words) {
        List<Object> stacks = new ArrayList<>(get("activity.stacks") instanceof List<?> earlier ? earlier : List.of());
        stacks.add(parse(
                "{'ranks': [%s], 'doing': '%s', 'frames': [{'function': 'main', 'file': 'a.c', 'line': 9}, {'function': '%s'}]}"
                        .formatted((Object[]) words)));
        put("activity.stacks", stacks);
    }

    /** A watched minute in which every rank computes. */
    private void timed() {
        put("usage", parse(each("""
                {'rank': $R, 'host': 'n$N', 'seconds': 60, 'samples': 1000, 'threads': 1, 'cpu_seconds': 60, 'core_wait': 0, 'peak_resident_bytes': 1000,
                 'io': {'read_bytes': 0, 'written_bytes': 0, 'reads': 0, 'writes': 0, 'synchronous': false}}""")));
        with("watched; profile={}; time 0,1,2,3 0.95 0.05 0");
    }

    /** These ranks have these shares of compute, communication and file I/O. */
    private void time(String[] words) {
        for (String rank : words[0].split(",", -1)) {
            put(
                    "usage." + rank + ".shares",
                    parse("{'compute': %2$s, 'communication': %3$s, 'gpu_wait': 0, 'io': %4$s, 'idle': 0}"
                            .formatted((Object[]) words)));
            put("usage." + rank + ".spots", parse("""
                    [{'kind': 'compute', 'function': 'sweep', 'share': %2$s},
                     {'kind': 'communication', 'function': 'MPI_Allreduce', 'caller': {'function': 'main', 'file': 'a.c', 'line': 9}, 'share': %3$s},
                     {'kind': 'io', 'function': 'write', 'caller': {'function': 'dump', 'file': 'a.c', 'line': 5}, 'share': %4$s}]""".formatted((Object[]) words)));
        }
    }

    /** Each rank's GPU has this use and this clock, which its power limit holds down. */
    private void gpus(String[] words) {
        put("profile.gpus", parse(each("""
                {'host': 'n$N', 'uuid': 'g$N-$L', 'name': 'A100', 'ranks': [$R], 'use': %s, 'clock': %s, 'peak_memory_bytes': 1, 'memory_bytes': 9,
                 'limit_watts': 700, 'default_limit_watts': 700, 'throttled': 1, 'reasons': ['power-cap']}""".formatted((Object[]) words))));
    }

    /** Four nodes of a rank each, with one reading of this kind, standard and value. */
    private void checked(String[] words) {
        with("node.host='n$R'; env.SLURM_GPUS_ON_NODE='1'");
        String standard = Map.of("like", "{'model': 'm', 'threads': 1, 'share': 0.7}", "least", "5", "most", "0")
                .get(words[1]);
        put("nodes", parse(each("""
                {'host': 'n$R', 'status': 'skipped', 'excluded': false, 'inventory': {'kernel': '6'}, 'checks': [{'name': 'figure', 'unit': 'GB/s',
                 'status': 'skipped', 'part': '', 'ranks': [$R], 'kind': '%s', 'standard': {'%s': %s}, 'detail': '', 'tries': 1}]}""".formatted(words[0], words[1], standard))));
        for (int node = 0; node < 4; node++) {
            put("nodes." + node + ".checks.0.value", parse(words[2 + node]));
        }
    }

    /** Four nodes of a rank each, with all pairs measured. Those whose sender and receiver match are {@code slow}, and measured again. */
    private void pairs(String slow) {
        with("node.host='n$R'; env.SLURM_GPUS_ON_NODE='1'");
        for (int from = 0; from < 4; from++) {
            List<String> pairs = new ArrayList<>();
            List<String> alone = new ArrayList<>();
            for (int to = 0; to < 4; to++) {
                String link =
                        "{'peer': %d, 'path': 'host', 'latency_microseconds': 2, 'gigabytes_per_second': %s, 'intact': true}"
                                .formatted(to, (from + "" + to).matches(slow) ? "0.1" : "20");
                if (from != to) {
                    pairs.add(link);
                }
                if (from != to && ((from + "" + to).matches(slow) || (to + "" + from).matches(slow))) {
                    alone.add(link);
                }
            }
            with("measurements.%1$d.pairs=%2$s; measurements.%1$d.alone=%3$s".formatted(from, pairs, alone));
        }
    }

    /** What is at a path such as {@code facts.0.node.cpus}, or null. */
    Object get(String path) {
        Object tree = report;
        for (String key : path.split("\\.", -1)) {
            tree = switch (tree) {
                case List<?> list -> Integer.parseInt(key) < list.size() ? list.get(Integer.parseInt(key)) : null;
                case Map<?, ?> map -> map.get(key);
                case null, default -> null;
            };
        }
        return tree;
    }

    /** Null removes the key, or a list's items from there on. */
    @SuppressWarnings("unchecked")
    void put(String path, Object value) {
        int dot = path.lastIndexOf('.');
        Object tree = dot < 0 ? report : get(path.substring(0, dot));
        String key = path.substring(dot + 1);
        if (tree instanceof List<?> list) {
            list.subList(Integer.parseInt(key), list.size()).clear();
        } else if (value == null) {
            ((Map<?, ?>) tree).remove(key);
        } else {
            ((Map<String, Object>) tree).put(key, value);
        }
    }

    int ranks() {
        return ((List<?>) get("facts")).size();
    }

    private static Object parse(String text) {
        try {
            return JSON.std.anyFrom(text.replace('\'', '"'));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Report report() {
        return as(Report.class);
    }

    private <T extends Record> T as(Class<T> type) {
        try {
            return Json.read(JSON.std.asString(report), type);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Evidence evidence() {
        Outside outside = as(Outside.class);

        Evidence job = report().evidence().withReaches(outside.reaches()).with(log.log());
        job = outside.ending().map(job::with).orElse(job);
        job = outside.activity().map(job::with).orElse(job);
        job = outside.accounting().map(job::with).orElse(job);
        job = outside.head().map(job::with).orElse(job);
        job = script == null ? job : job.with(script);
        return request == null ? job : job.with(request);
    }

    List<Finding> findings() {
        return new Diagnosis(evidence()).verdict(Set.of()).findings();
    }
}
