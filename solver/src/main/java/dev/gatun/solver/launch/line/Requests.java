package dev.gatun.solver.launch.line;

import dev.gatun.mpi.Launch;
import dev.gatun.solver.diagnosis.evidence.Request;
import dev.gatun.solver.diagnosis.layer.Layers;
import dev.gatun.solver.diagnosis.platform.Apptainer;
import dev.gatun.solver.diagnosis.platform.Platform;
import dev.gatun.solver.diagnosis.platform.Platforms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says what a launch line asks for, in the terms of the rules. */
public final class Requests {
    private static final Set<String> GPU_OPTIONS =
            Set.of("gpus", "gpus-per-node", "gpus-per-task", "gpus-per-socket", "ntasks-per-gpu");

    private static final Pattern GPU_GRES = Pattern.compile("(?s)(.*,)?gpu(?!.*:0$).*");
    private static final Pattern ROCM_TRANSPORT = Pattern.compile("[^^]*rocm.*");
    private static final Pattern COUNT = Pattern.compile("\\d{1,4}(-\\d+)?");

    private Requests() {}

    /** Of a line that is typed. Only a container's --nv shows that its GPUs are NVIDIA's; otherwise its ranks must. */
    public static Request of(LaunchLine line, Map<String, String> exported, Launch.Launcher family) {
        Request request = of(line, exported, Set.of(), Map.of(), family);
        return request.gpus() == Request.Gpus.NVIDIA ? request : request.with(request.size(), Request.Gpus.NONE);
    }

    /**
     * @param assigned the variables that are set in front of the line
     * @param allocation the options of the batch job that the line runs in
     */
    static Request of(
            LaunchLine line,
            Map<String, String> exported,
            Set<String> assigned,
            Map<String, String> allocation,
            Launch.Launcher family) {
        List<Stage> stages = line.stages();
        List<Stage> perRank = line.perRank();
        Optional<Stage> container = line.container();
        Map<String, String> ofContainer = container.map(Stage::optionsByName).orElse(Map.of());
        Map<String, String> own = line.launcher().map(Stage::optionsByName).orElse(Map.of());
        Map<String, String> options = inJob(own, allocation);

        Map<String, String> variables = new TreeMap<>(exported);
        Map<String, String> sources = sourcesBeforeLine(container.isPresent() ? exported.keySet() : Set.of(), assigned);
        List<Stage> launchers = new ArrayList<>();
        List<String> commands = new ArrayList<>();
        for (Stage stage : stages) {
            passOn(stage, variables, sources);
            commands.add(stage.command());
            if (stage.isLauncher()) {
                launchers.add(stage);
            }
        }
        line.program()
                .workers()
                .ifPresent(workers -> commands.add(workers.launcher().command()));
        List<String> wrappers = new ArrayList<>();
        for (Stage stage : perRank) {
            if (stage.kind() == Stage.Kind.WRAPPER && stage.isKnown()) {
                wrappers.add(stage.command());
            }
        }

        List<String> unread = new ArrayList<>(variables.keySet());
        unread.removeIf(name -> ShellWord.isKnown(variables.getOrDefault(name, "")) || !Layers.isTunedBy(name));
        unread.addAll(line.unreadSettings());
        variables.values().removeIf(value -> !ShellWord.isKnown(value));
        return new Request(
                variables,
                sources,
                unread,
                family,
                commands,
                options,
                container.map(stage -> new Request.Container(ofContainer, perRank.contains(stage))),
                wrappers,
                launchers.size() > 1 ? nesting(launchers.getFirst(), allocation, exported) : Optional.empty(),
                size(own, options),
                gpus(options, ofContainer, variables));
    }

    private static Map<String, String> inJob(Map<String, String> own, Map<String, String> allocation) {
        Map<String, String> options = new LinkedHashMap<>(allocation);
        // A step that gives its own size is not as large as the job.
        if (own.containsKey("n") || own.containsKey("ntasks") || own.containsKey("nodes")) {
            options.remove("ntasks");
        }
        options.putAll(own);
        return options;
    }

    private static Request.Size size(Map<String, String> own, Map<String, String> options) {
        Optional<Integer> nodes = count(options.get("nodes"))
                .or(() -> Optional.ofNullable(own.get("hosts"))
                        .filter(ShellWord::isKnown)
                        .map(hosts ->
                                (int) Stream.of(hosts.split(",", -1)).distinct().count()));
        Optional<Integer> each = count(options.get("ppn")).or(() -> count(options.get("ntasks-per-node")));
        String given = options.getOrDefault("n", options.get("ntasks"));
        Optional<Integer> tasks =
                given != null ? count(given) : nodes.flatMap(count -> each.map(local -> count * local));
        // mpirun fills one node before it takes the next.
        boolean mayFitOneNode = own.containsKey("n")
                && !own.containsKey("ppn")
                && !each.flatMap(local -> tasks.map(all -> all > local)).orElse(false);
        return new Request.Size(
                tasks,
                mayFitOneNode ? Optional.empty() : nodes.map(count -> Math.min(count, tasks.orElse(count))),
                each);
    }

    private static Optional<Request.Nesting> nesting(
            Stage outer, Map<String, String> allocation, Map<String, String> exported) {
        Map<String, String> own = outer.optionsByName();
        Map<String, String> job = new HashMap<>(allocation);
        Platforms.values(Platform.Meaning.RANKS_IN_JOB, exported).forEach(count -> job.put("ntasks", count));
        Request.Size size = size(own, inJob(own, job));
        return size.tasks().or(size::nodes).map(copies -> new Request.Nesting(outer.command(), copies));
    }

    private static Request.Gpus gpus(
            Map<String, String> options, Map<String, String> ofContainer, Map<String, String> variables) {
        boolean asked = GPU_GRES.matcher(options.getOrDefault("gres", "")).matches()
                || GPU_OPTIONS.stream()
                        .anyMatch(name -> !options.getOrDefault(name, "0").equals("0"));
        boolean amd = ofContainer.containsKey("rocm")
                || ROCM_TRANSPORT.matcher(variables.getOrDefault("UCX_TLS", "")).matches();
        return ofContainer.containsKey("nv")
                ? Request.Gpus.NVIDIA
                : asked && !amd ? Request.Gpus.OF_UNKNOWN_MAKE : Request.Gpus.NONE;
    }

    /** The least of a range, as in --nodes=2-4. */
    private static Optional<Integer> count(@Nullable String value) {
        return value != null && COUNT.matcher(value).matches()
                ? Optional.of(Integer.valueOf(value.split("-", 2)[0]))
                : Optional.empty();
    }

    private static Map<String, String> sourcesBeforeLine(Set<String> forContainer, Set<String> assigned) {
        Map<String, String> sources = new HashMap<>();
        assigned.forEach(name -> sources.put(name, ""));
        for (String prefix : Apptainer.PREFIXES) {
            for (String name : forContainer) {
                if (name.startsWith(prefix)) {
                    sources.put(name.substring(prefix.length()), name);
                }
            }
        }
        return sources;
    }

    /** Changes the variables that reach this stage into those that leave it, and notes in {@code sources} those that it sets. */
    private static void passOn(Stage stage, Map<String, String> variables, Map<String, String> sources) {
        Map<String, String> options = stage.optionsByName();
        stage.platforms().forEach(platform -> platform.passOn(options, variables));
        if (stage.kind() == Stage.Kind.ENV) {
            stage.options().stream()
                    .filter(option -> option.name().equals("unset"))
                    .forEach(option -> variables.remove(option.value()));
            variables.keySet().removeIf(_ -> options.containsKey("ignore-environment"));
        }
        LineVariables.of(List.of(stage)).forEach((name, value) -> {
            variables.put(name, value);
            sources.put(name, "");
        });
    }
}
