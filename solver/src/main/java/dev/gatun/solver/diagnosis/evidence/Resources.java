package dev.gatun.solver.diagnosis.evidence;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** What a job or one of its steps asks for, by the options' long names. A count is empty unless they settle it. */
public record Resources(Map<String, String> options) {
    public static final Resources NONE = new Resources(Map.of());

    private static final Pattern NUMBER = Pattern.compile("[1-9]\\d{0,5}");
    private static final Pattern MODEL = Pattern.compile("^[\\w.-]+:");
    private static final Pattern GRES = Pattern.compile("(?:^|,)gpu(?::[\\w.-]*[a-zA-Z][\\w.-]*)?:(\\d{1,3})(?:,|$)");

    public boolean has(String... names) {
        return first(names).isPresent();
    }

    public String text(String name) {
        return options.getOrDefault(name, "");
    }

    /** By the first of these names that is given. */
    public Optional<Long> count(String... names) {
        return first(names).flatMap(Resources::number);
    }

    private Optional<String> first(String... names) {
        for (String name : names) {
            if (options.containsKey(name)) {
                return Optional.of(text(name));
            }
        }
        return Optional.empty();
    }

    /** Small enough that three can be multiplied. */
    public static Optional<Long> number(String text) {
        return NUMBER.matcher(text).matches() ? Optional.of(Long.valueOf(text)) : Optional.empty();
    }

    public Optional<Long> nodes() {
        return count("nodes");
    }

    public Optional<Long> tasks() {
        return has("n", "ntasks")
                ? count("n", "ntasks")
                : nodes().flatMap(nodes -> count("ppn", "ntasks-per-node").map(each -> nodes * each));
    }

    /** What the fullest node has at least. */
    public Optional<Long> tasksPerNode() {
        if (has("ppn", "ntasks-per-node")) {
            return count("ppn", "ntasks-per-node").map(each -> Math.min(each, tasks().orElse(each)));
        }
        return nodes().flatMap(nodes -> tasks().map(tasks -> Math.ceilDiv(tasks, nodes)));
    }

    public Optional<Long> cpusPerTask() {
        return count("cpus-per-task");
    }

    public boolean asksForGpus() {
        return has("gpus", "gpus-per-node", "gpus-per-task", "gpus-per-socket", "ntasks-per-gpu")
                || (text("gres") + text("tres-per-task")).contains("gpu");
    }

    public Optional<Long> gpusPerNode() {
        return gpus("gpus-per-node")
                .or(() -> GRES.matcher(text("gres")).results().findFirst().flatMap(gres -> number(gres.group(1))))
                .or(() -> gpus("gpus").flatMap(all -> nodes().map(nodes -> Math.ceilDiv(all, nodes))))
                .or(() -> gpus("gpus-per-task").flatMap(each -> tasksPerNode().map(tasks -> each * tasks)));
    }

    /** The model may stand before the count. */
    private Optional<Long> gpus(String name) {
        return number(MODEL.matcher(text(name)).replaceFirst(""));
    }

    /** What a step of this job gets: its {@code own} options, and the job's where it gives no size. */
    public Resources forStep(Resources own) {
        Map<String, String> step = new HashMap<>(options);
        if (own.has("n", "ntasks", "nodes", "ppn", "ntasks-per-node")) {
            step.remove("ntasks");
        }
        if (own.has("n", "ntasks")) {
            step.remove("ntasks-per-node");
        }
        if (own.has(
                "hosts",
                "hostfile",
                "map-by",
                "npersocket",
                "ppr",
                "rankfile",
                "nodelist",
                "ntasks-per-gpu",
                "ntasks-per-socket")) {
            step.keySet().removeAll(Set.of("ntasks", "ntasks-per-node"));
        }
        step.putAll(own.options());
        return new Resources(step);
    }
}
