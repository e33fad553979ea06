package dev.gatun.solver.diagnosis.evidence;

import dev.gatun.mpi.Launch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a launch line or a script asks for. What it does not show is absent, and no rule may assume it.
 *
 * @param variables those that reach the program
 * @param sources for each of those that a plain export would not change, the variable that would, or "" if the line sets it
 * @param unread the variables whose values only running the script would tell
 * @param launcher OTHER for an mpirun of unknown make
 * @param commands those that stand before the program
 * @param options the launcher's and the batch job's, by their long names
 * @param wrappers the commands that each rank goes through, but for the user's own
 * @param nesting present if one launcher starts another
 */
public record Request(
        Map<String, String> variables,
        Map<String, String> sources,
        List<String> unread,
        Launch.Launcher launcher,
        List<String> commands,
        Map<String, String> options,
        Optional<Container> container,
        List<String> wrappers,
        Optional<Nesting> nesting,
        Size size,
        Gpus gpus) {
    /** What the lines of a sweep differ in. No rule for a request alone reads these options. */
    public static final List<String> SWEPT = List.of(
            "n", "ntasks", "nodes", "ppn", "ntasks-per-node", "job-name", "input", "output", "error", "chdir", "wdir");

    /** {@code perRank} is whether each rank starts one of its own. */
    public record Container(Map<String, String> options, boolean perRank) {}

    public record Nesting(String outer, int copies) {}

    public record Size(Optional<Integer> tasks, Optional<Integer> nodes, Optional<Integer> tasksPerNode) {
        public static final Size ONE_TASK = new Size(Optional.of(1), Optional.of(1), Optional.of(1));

        /** The ranks that some node is known to have. */
        int leastOnNode() {
            return Math.min(
                    tasks.orElse(Integer.MAX_VALUE),
                    tasksPerNode.orElse(Math.ceilDiv(tasks.orElse(1), Math.max(1, nodes.orElse(Integer.MAX_VALUE)))));
        }
    }

    /** Only a key: its request's size is not the true one. */
    public record Likeness(Request rough) {}

    public enum Gpus {
        NONE,
        OF_UNKNOWN_MAKE,
        NVIDIA
    }

    /** Equal for requests that get one verdict: of the counts of tasks and nodes, the rules ask only whether they are over 1. */
    public Likeness likeness() {
        Map<String, String> others = new HashMap<>(options);
        SWEPT.forEach(others::remove);
        Size rough = new Size(
                size.tasks().map(count -> Math.min(count, 2)),
                size.nodes().map(count -> Math.min(count, 2)),
                Optional.of(Math.min(size.leastOnNode(), 2)));
        return new Likeness(new Request(
                variables, sources, unread, launcher, commands, others, container, wrappers, nesting, rough, gpus));
    }

    public Request with(Map<String, String> otherVariables) {
        return new Request(
                otherVariables, sources, unread, launcher, commands, options, container, wrappers, nesting, size, gpus);
    }

    public Request with(Size otherSize, Gpus otherGpus) {
        return new Request(
                variables, sources, unread, launcher, commands, options, container, wrappers, nesting, otherSize,
                otherGpus);
    }
}
