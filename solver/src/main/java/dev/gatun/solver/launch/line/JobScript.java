package dev.gatun.solver.launch.line;

import dev.gatun.mpi.Launch;
import dev.gatun.solver.diagnosis.evidence.Request;
import dev.gatun.solver.diagnosis.evidence.Script;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a batch script or a container's definition file. What only running it would tell stays unknown. */
public final class JobScript {
    /** What a launch line of the script asks for. */
    public record Step(Script.Line line, Request request) {}

    private static final Pattern DEFINITION = Pattern.compile("(?im)^[ \\t]*+bootstrap[ \\t]*+:");
    private static final Pattern CUDA_BASE = Pattern.compile("(?im)^[ \\t]*+from[ \\t]*+:.*(nvidia/|nvcr\\.io/)");

    private static final Pattern SCRIPT_START = Pattern.compile("#!|" + Directives.START);
    private static final Pattern SCRIPT_LINE = Pattern.compile(
            "(" + Directives.START
                    + ")(\\s|$)|[ \\t]*+(export +\\w+=|(srun|mpirun|mpiexec|apptainer|singularity) +(?!(noticed|has|was|detected|is|could|does) )[-\\w./$])");

    private static final Pattern NAMES_A_COMMAND =
            Pattern.compile("echo|printf|which|type|command|test|\\[+|module|ml|ls|ldd|man|alias");

    private final ScriptText whole;
    private final List<String> lines;
    private final ShellVariables variables = new ShellVariables();
    private final Map<String, String> allocation = new HashMap<>();

    /** The command that would submit it stands before each launch line, and so tells whose job it is. */
    private final List<Stage> submitters = new ArrayList<>();

    private final List<Step> steps = new ArrayList<>();

    private JobScript(ScriptText whole) {
        this.whole = whole;
        lines = whole.shell.text.lines().toList();
    }

    /** Whether a file that starts like this has commands to read. A log may echo some too. */
    public static boolean hasCommands(String start) {
        String text = SavedText.normalised(start);
        Matcher command = SCRIPT_LINE.matcher("");
        Matcher definition = DEFINITION.matcher("");
        return text.stripLeading().startsWith("#!")
                || text.lines()
                        .anyMatch(line -> command.reset(line).lookingAt()
                                || definition.reset(line).lookingAt());
    }

    /** Whether it is surely not a log. */
    public static boolean isScript(String start) {
        return SCRIPT_START.matcher(SavedText.normalised(start).stripLeading()).lookingAt() || isDefinition(start);
    }

    static boolean isDefinition(String text) {
        return DEFINITION.matcher(text).find();
    }

    /** One step for each launch line, or one for the whole file if it has none. */
    public static List<Step> read(ScriptText whole) {
        String text = whole.shell.text;
        JobScript script = new JobScript(whole);
        script.read(whole.directives);
        boolean isDefinition = isDefinition(text);
        if (isDefinition && CUDA_BASE.matcher(text).find()) {
            script.allocation.put("gpus", "1");
        }
        script.readCommands(isDefinition ? ShellText.of(script.runtimeSections(), true) : whole.shell);
        boolean asks = script.steps.stream().anyMatch(step -> step.request().gpus() == Request.Gpus.OF_UNKNOWN_MAKE);
        Request.Gpus named = asks ? GpuMakes.named(whole.typed, script.allocation) : Request.Gpus.NONE;
        // Where some steps are given the GPUs, the others are meant to do without.
        boolean chosen = script.steps.stream().anyMatch(JobScript::hasNv);
        script.steps.replaceAll(step -> {
            Request request = step.request();
            boolean without = request.gpus() == Request.Gpus.NONE
                    || (chosen && request.container().isPresent());
            return hasNv(step)
                    ? step
                    : new Step(step.line(), request.with(request.size(), without ? Request.Gpus.NONE : named));
        });
        if (script.steps.isEmpty()) {
            return List.of(
                    new Step(new Script.Line(0, ""), script.request(LaunchLine.NONE, script.variables.environment())));
        }
        return script.steps;
    }

    private void readCommands(ShellText text) {
        int line = 1;
        int counted = 0;
        for (ShellText.Command command : text.commands()) {
            line += text.lineEnds(counted, command.start());
            counted = command.start();
            for (ShellVariables.Run run : variables.read(text, command).stream().toList()) {
                launch(line, text, command, run);
            }
        }
    }

    private void read(Directives directives) {
        allocation.putAll(directives.allocation());
        directives.scheduler().ifPresent(scheduler -> {
            variables.give(scheduler.jobVariables(allocation));
            submitters.add(new Stage(
                    Stage.Kind.WRAPPER, List.of(scheduler.batch().orElseThrow().command()), List.of(), List.of()));
        });
    }

    /** What a container runs each time it starts, with all other lines blank. */
    private String runtimeSections() {
        StringBuilder kept = new StringBuilder();
        boolean keeping = false;
        for (String line : lines) {
            boolean heading = line.strip().startsWith("%");
            keeping = heading ? line.strip().matches("%(environment|runscript)\\b.*") : keeping;
            kept.append(keeping && !heading ? line : "").append('\n');
        }
        return kept.toString();
    }

    private static boolean hasNv(Step step) {
        return step.request()
                .container()
                .filter(container -> container.options().containsKey("nv"))
                .isPresent();
    }

    /** From the first launcher or container on, with the last command of an sh -c in its place. */
    private static List<String> launching(List<String> words) {
        List<String> flat = new ArrayList<>();
        for (int at = 0; at < words.size(); at++) {
            List<String> rest = words.subList(at, words.size());
            OptionalInt text = ShellCommand.textIn(rest);
            if (text.isPresent()) {
                ShellText.commands(rest.get(text.getAsInt())).reversed().stream()
                        .limit(1)
                        .forEach(last -> last.run().forEach(word -> flat.add(word.expand(Map.of()))));
                break;
            }
            flat.add(rest.getFirst());
        }
        int first = 0;
        while (first < flat.size() && Syntax.of(flat.get(first)).isEmpty()) {
            first++;
        }
        return flat.subList(first, flat.size());
    }

    private void launch(int line, ShellText script, ShellText.Command command, ShellVariables.Run run) {
        List<String> words = launching(run.words());
        if (words.isEmpty() || NAMES_A_COMMAND.matcher(run.words().getFirst()).matches()) {
            return;
        }
        Optional<LaunchLine> found = whole.guess(words, ScriptText.wrappers(words))
                .filter(some -> some.launcher().isPresent() || some.container().isPresent());
        if (found.isEmpty()) {
            return; // Such as "apptainer build", which starts no job.
        }
        Request request = request(found.get().after(submitters), run.environment());
        // Tasks that are told their number each work alone.
        boolean alone = found.get().launcher().isEmpty() || lines.get(line - 1).contains("SLURM_PROCID");
        steps.add(new Step(
                new Script.Line(line, () -> ShownText.of(script, command)),
                alone ? request.with(Request.Size.ONE_TASK, request.gpus()) : request));
    }

    private Request request(LaunchLine line, Map<String, String> environment) {
        Set<String> assigned = new HashSet<>(environment.keySet());
        Map<String, String> exported = variables.environment();
        assigned.removeIf(name -> environment.getOrDefault(name, "").equals(exported.get(name)));
        Launch.Launcher family = line.launcher().map(Stage::family).orElse(Launch.Launcher.NONE);
        return Requests.of(line, environment, assigned, allocation, family);
    }
}
