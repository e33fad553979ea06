package dev.gatun.solver.launch.line;

import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.platform.Platform;
import dev.gatun.solver.diagnosis.platform.Platforms;
import dev.gatun.solver.diagnosis.platform.WorkerLauncher;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A command that has one of PyTorch's launchers start a script.
 *
 * @param stage the launcher and its options
 * @param script with its arguments; empty if there is none
 */
public record WorkerCommand(WorkerLauncher launcher, Stage stage, List<String> script) {
    /** The name of a word among the options that only the shell could tell. */
    private static final String UNREAD = "$";

    public static Optional<WorkerCommand> of(List<String> words) {
        for (WorkerLauncher launcher : Platforms.WORKERS) {
            if (launcher.headOf(words) > 0) {
                return Optional.of(read(launcher, words));
            }
        }
        return Optional.empty();
    }

    private static WorkerCommand read(WorkerLauncher launcher, List<String> words) {
        Syntax syntax = Syntax.of(List.of(launcher));
        int head = launcher.headOf(words);
        Deque<String> rest = new ArrayDeque<>(words.subList(head, words.size()));
        List<Option> options = new ArrayList<>();
        while (!rest.isEmpty()) {
            if (rest.getFirst().startsWith("-")) {
                options.addAll(syntax.take(rest));
                Option last = options.getLast();
                if (!syntax.knows(last)
                        && last.values().isEmpty()
                        && comesBeforeScript(rest)
                        && !rest.getFirst().startsWith("-")) {
                    String value = rest.removeFirst();
                    options.set(
                            options.size() - 1,
                            new Option(
                                    last.name(),
                                    List.of(value),
                                    List.of(last.words().getFirst(), value)));
                }
            } else if (rest.getFirst().matches("(?s)[$\\x00].*") && comesBeforeScript(rest)) {
                options.add(new Option(UNREAD, List.of(), List.of(rest.removeFirst())));
            } else {
                break;
            }
        }
        return new WorkerCommand(
                launcher,
                new Stage(Stage.Kind.WORKERS, List.of(launcher), words.subList(0, head), options, List.of()),
                List.copyOf(rest));
    }

    private static boolean comesBeforeScript(Deque<String> rest) {
        return rest.stream().anyMatch(word -> word.matches("(?s).*\\.py|-m|--module"))
                && !rest.getFirst().endsWith(".py");
    }

    /** The launcher, its options and the script, without the script's arguments. */
    public List<String> upToScript() {
        return Stream.concat(stage.words().stream(), script.stream().limit(1)).toList();
    }

    /** Its launcher and options, cut short where a variable may have held the script, so that what follows may be the script's. */
    Optional<Stage> upToDoubt() {
        Syntax syntax = Syntax.of(List.of(launcher));
        List<Option> options = stage.options();
        return IntStream.range(0, options.size())
                .dropWhile(at -> !options.get(at).name().equals(UNREAD))
                .filter(at -> !options.get(at).name().equals(UNREAD) && !syntax.knows(options.get(at)))
                .mapToObj(at -> stage.withOptions(options.subList(0, at)))
                .findFirst();
    }

    /** Why our script cannot take the place of the user's, if it cannot. */
    public Optional<String> obstacle() {
        if (script.isEmpty()) {
            return Optional.of(launcher.command() + " is given no script");
        }
        return launcher.numbersWorkers(stage.optionsByName())
                ? Optional.empty()
                : Optional.of("doctor cannot stand in for the workers that " + Text.quoted(launcher.command())
                        + " starts through another launcher: give --run");
    }

    /** The values of options that we do not know. If one is in fact the script, a trial would run it. */
    public List<String> guessedValues() {
        Syntax syntax = Syntax.of(List.of(launcher));
        return stage.options().stream()
                .filter(option -> !syntax.knows(option) && option.words().size() > 1)
                .map(Option::value)
                .toList();
    }

    /** The words that start another script, to print to us and leave nothing behind. */
    public List<String> running(List<String> other) {
        Stage own = stage.withOptions(stage.options().stream()
                .filter(option -> !upsetsTrial(option.name()))
                .toList());
        List<String> apart = launcher.apart(stage.optionsByName());
        return Stream.concat(own.setting(apart).words().stream(), other.stream())
                .toList();
    }

    /** Of an option, or of a variable. */
    public boolean upsetsTrial(String name) {
        return launcher.has(Platform.Hazard.OUTLIVES_TRIAL, name)
                || launcher.has(Platform.Hazard.SAYS_HOW_TO_RUN, name);
    }
}
