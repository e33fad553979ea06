package dev.gatun.solver.launch.line;

import dev.gatun.solver.diagnosis.platform.Platform;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A launch line, taken apart.
 *
 * @param segments one for each program: mpirun and srun start several if a colon stands between them. The first stage of
 *     a later one has the colon for its command
 */
public record LaunchLine(List<Segment> segments) {
    /** {@code inserted} is what we put straight before the program. */
    public record Segment(List<Stage> stages, List<String> inserted, Program program) {
        public Segment withStages(List<Stage> others) {
            return new Segment(others, inserted, program);
        }

        /** With another command in place of its program and the arguments. */
        public Segment replacing(List<String> command) {
            return new Segment(stages, inserted, program.replaced(command));
        }

        /** The stages that a trial goes through. */
        List<Stage> started() {
            return stages.stream()
                    .filter(stage -> stage.kind() != Stage.Kind.SCRIPT)
                    .toList();
        }

        /** The one that holds the program, if it was read. */
        public Optional<Program> script() {
            return stages.stream()
                    .filter(stage -> stage.kind() == Stage.Kind.SCRIPT)
                    .map(stage -> new Program(stage.command(), stage.head(), OptionalInt.empty()))
                    .findFirst();
        }

        /** The stages that were read from that script. */
        List<Stage> inScript() {
            return stages.stream()
                    .dropWhile(stage -> stage.kind() != Stage.Kind.SCRIPT)
                    .skip(1)
                    .toList();
        }

        /** With that script back in the program's place. */
        private Segment asTyped() {
            List<Stage> typed = stages.stream()
                    .takeWhile(stage -> stage.kind() != Stage.Kind.SCRIPT)
                    .toList();
            return new Segment(typed, inScript().isEmpty() ? inserted : List.of(), script().orElse(program));
        }
    }

    /** For a script that starts no job. */
    static final LaunchLine NONE =
            new LaunchLine(List.of(new Segment(List.of(), List.of(), new Program("", List.of(), OptionalInt.empty()))));

    /** One that is not taken apart. */
    public static LaunchLine of(List<String> words) {
        return new LaunchLine(
                List.of(new Segment(List.of(), List.of(), new Program(words.getFirst(), words, OptionalInt.empty()))));
    }

    public Stream<Stage> allStages() {
        return segments.stream().flatMap(segment -> segment.stages().stream());
    }

    /** Those of the first program. */
    public List<Stage> stages() {
        return segments.getFirst().stages();
    }

    public Program program() {
        return segments.getFirst().program();
    }

    /** The one that starts the ranks: the last, if there are several. */
    public Optional<Stage> launcher() {
        Stage last = null;
        for (Stage stage : stages()) {
            last = stage.isLauncher() ? stage : last;
        }
        return Optional.ofNullable(last);
    }

    public Optional<Stage> container() {
        return stages().stream()
                .filter(stage -> stage.kind() == Stage.Kind.CONTAINER)
                .findFirst();
    }

    /** The stages that each rank goes through on its own. */
    public List<Stage> perRank() {
        return launcher()
                .map(launcher -> stages().subList(stages().lastIndexOf(launcher) + 1, stages().size()))
                .orElse(List.of());
    }

    /** The MPI settings that a script in the program's place changes, and that a trial lacks. */
    public List<String> unreadSettings() {
        return allStages()
                .filter(stage -> stage.kind() == Stage.Kind.SCRIPT)
                .flatMap(stage -> stage.operands().stream())
                .toList();
    }

    public LaunchLine map(UnaryOperator<Segment> change) {
        return new LaunchLine(segments.stream().map(change).toList());
    }

    public LaunchLine asTyped() {
        return map(Segment::asTyped);
    }

    /** With these stages before its first. */
    public LaunchLine after(List<Stage> others) {
        List<Segment> all = new ArrayList<>(segments);
        all.set(
                0,
                all.getFirst()
                        .withStages(Stream.concat(others.stream(), stages().stream())
                                .toList()));
        return new LaunchLine(all);
    }

    public LaunchLine mapStages(UnaryOperator<Stage> change) {
        return map(segment ->
                segment.withStages(segment.stages().stream().map(change).toList()));
    }

    /** With a command straight before each program, or before a container whose image holds the program. */
    public LaunchLine inserting(List<String> command) {
        return map(segment -> {
            List<Stage> stages = new ArrayList<>(segment.stages());
            if (!stages.isEmpty() && stages.getLast().lacksImage()) {
                stages.add(stages.size() - 1, LineParser.stageOf(command));
                return segment.withStages(stages);
            }
            return new Segment(
                    stages,
                    Stream.concat(segment.inserted().stream(), command.stream()).toList(),
                    segment.program());
        });
    }

    /** With a command straight before its launcher. */
    public LaunchLine beforeLauncher(List<String> command) {
        return map(segment -> {
            List<Stage> stages = new ArrayList<>(segment.stages());
            launcher()
                    .filter(stages::contains)
                    .ifPresent(own -> stages.add(stages.indexOf(own), LineParser.stageOf(command)));
            return segment.withStages(stages);
        });
    }

    /** The first container runtime that it starts, by a command or by an option of its launcher. */
    public Optional<Platform> runtime(Map<String, String> environment) {
        return stages().stream()
                .flatMap(stage -> stage.runtime(environment).stream())
                .findFirst();
    }

    /** With these paths of the host shown inside each container. */
    public LaunchLine binding(List<String> paths, Map<String, String> environment) {
        return mapStages(stage -> stage.runtime(environment)
                .map(runtime -> stage.setting(runtime.showing(paths, stage.optionsByName(), environment)))
                .orElse(stage));
    }

    public List<String> words() {
        List<String> words = new ArrayList<>();
        for (Segment segment : segments) {
            segment.started().forEach(stage -> words.addAll(stage.words()));
            words.addAll(segment.program().after(segment.inserted()));
        }
        return words;
    }
}
