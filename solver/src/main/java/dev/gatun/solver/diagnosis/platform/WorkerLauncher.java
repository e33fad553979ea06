package dev.gatun.solver.diagnosis.platform;

import dev.gatun.mpi.Launch;
import dev.gatun.solver.diagnosis.fix.Want;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One of PyTorch's launchers, which start a Python script's workers on a node, and meet those of the other nodes. */
public abstract class WorkerLauncher extends Platform {
    /**
     * What it is told of the rendezvous, as text. What only a file of its own would tell is empty.
     *
     * @param endpoint whether one option gives the address and the port
     * @param nodes a count, or the least and the most with a colon between them
     */
    public record Told(
            boolean endpoint,
            Optional<String> address,
            Optional<String> port,
            Optional<String> nodes,
            Optional<String> number,
            Optional<String> workers) {}

    private final Pattern modules;

    /** {@code modules} is a pattern of its names after python -m. */
    WorkerLauncher(String command, String modules, String options) {
        super(command, Launch.Launcher.OTHER, command.split(" ", 2)[0], options);
        this.modules = Pattern.compile(modules);
    }

    /** Each may have underscores for its dashes. */
    @Override
    public String options() {
        return Stream.of(super.options().strip().split("\\s+", -1))
                .map(entry -> entry.contains("-") ? entry.replace("=", "") + "|" + entry.replace('-', '_') : entry)
                .collect(Collectors.joining(" "));
    }

    /** How many of these words are its command, or 0 if they start something else. */
    public int headOf(List<String> words) {
        int module = words.indexOf("-m") + 1;
        if (module > 1
                && module < words.size()
                && words.getFirst().matches("(?s)(.*/)?python[\\d.]*")
                && words.subList(1, module).stream().allMatch(word -> word.matches("-[A-Za-z]"))
                && modules.matcher(words.get(module)).matches()) {
            return module + 1;
        }
        boolean hasVerb = words.size() > 1 && words.get(1).equals(verbs);
        return words.isEmpty() || !isCalled(words.getFirst()) ? 0 : verbs.isEmpty() ? 1 : hasVerb ? 2 : 0;
    }

    public abstract Told rendezvous(Map<String, String> options, Map<String, String> environment);

    /** The options that keep a trial out of a running job's rendezvous. */
    public List<String> apart(Map<String, String> options) {
        return List.of();
    }

    /** Whether with these options it starts each worker itself, and tells it its rank. */
    public boolean numbersWorkers(Map<String, String> options) {
        return true;
    }

    final void spell(String address, String port, String nodes, String workers) {
        spellings.putAll(Map.of(
                Want.RENDEZVOUS_HOST, address + "=%s",
                Want.RENDEZVOUS_PORT, port + "=%s",
                Want.WORKER_NODES, nodes + "=%s",
                Want.WORKERS_PER_NODE, workers + "=%s"));
    }
}
