package dev.gatun.solver.launch.line;

import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.base.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the program in the text of {@code sh -c TEXT}. */
final class ShellCommand {
    /** {@code sure} is whether more than its place speaks for it. */
    record Candidate(ShellText.Command command, Program program, boolean sure) {}

    private static final Pattern SHOWS_SOMETHING =
            Pattern.compile("echo|printf|hostname|date|env|printenv|ls|cat|uname|nproc|nvidia-smi|rocm-smi");

    private static final Set<String> SHELLS = Set.of("sh", "bash", "dash", "zsh", "ksh");

    /** These are not harmless, but nor are they anyone's program. */
    private static final Pattern HOUSEKEEPING = Pattern.compile(
            "mkdir|rmdir|rm|cp|mv|ln|touch|chmod|tee|tar|gzip|rsync|kill|cd|ulimit|umask|module|ml|source|\\.|conda|spack|function");

    private ShellCommand() {}

    static boolean isHousekeeping(String command) {
        return HOUSEKEEPING.matcher(command).matches();
    }

    /** Which of the words is the text, if they are such a command. */
    static OptionalInt textIn(List<String> words) {
        if (words.isEmpty() || !SHELLS.contains(Syntax.baseName(words.getFirst()))) {
            return OptionalInt.empty();
        }
        return IntStream.range(1, words.size() - 1)
                .takeWhile(
                        at -> words.get(at).startsWith("-") || words.get(at - 1).matches("-\\w*o"))
                .filter(at -> words.get(at).matches("-\\w*c\\w*"))
                .map(at -> at + 1)
                .findFirst();
    }

    /** The commands that may be the program: those that surely are, or else all that could be. */
    static List<Candidate> candidates(String text, Optional<String> named, Function<String, Role> roles) {
        List<Candidate> all = new ArrayList<>();
        for (ShellText.Command command : ShellText.commands(text)) {
            List<String> words = command.run(Map.of());
            boolean ordinary = HarmlessCommands.includes(words) || isHousekeeping(words.getFirst());
            if (named.map(words::contains).orElse(!ordinary)) {
                LineParser.tryParse(words, named, roles)
                        .filter(line -> line.stages().stream().noneMatch(Stage::lacksImage))
                        .map(line -> new Candidate(
                                command,
                                line.program(),
                                named.isEmpty()
                                        ? line.program().communicates(roles)
                                        : line.stages().stream().allMatch(Stage::isKnown)))
                        .ifPresent(all::add);
            }
        }
        return all.stream().anyMatch(Candidate::sure)
                ? all.stream().filter(Candidate::sure).toList()
                : all;
    }

    /** As in a test of the launch by {@code bash -c 'echo $(hostname)'}, where the first command that prints counts as the program. */
    private static Optional<Candidate> firstOfHarmless(String text) {
        List<ShellText.Command> commands = ShellText.commands(text);
        return commands.stream()
                .filter(command -> command.run(Map.of()).stream().limit(1).anyMatch(SHOWS_SOMETHING.asMatchPredicate()))
                .findFirst()
                .filter(_ -> commands.stream().allMatch(command -> HarmlessCommands.includes(command.run(Map.of()))))
                .map(command -> new Candidate(
                        command,
                        new Program(command.run(Map.of()).getFirst(), command.run(Map.of()), OptionalInt.empty()),
                        false));
    }

    static Program programIn(List<String> words, Optional<String> named, Function<String, Role> roles) {
        String text = words.get(textIn(words).orElseThrow());
        Candidate first = candidates(text, named, roles).stream()
                .findFirst()
                .or(() -> named.isPresent() ? Optional.empty() : firstOfHarmless(text))
                .filter(found -> found.command().depth() == 0
                        && found.program().offset().isEmpty()
                        && ShellWord.isKnown(found.program().name()))
                .orElseThrow(() -> Failure.badInput("cannot find the program in " + Text.quoted(ShownText.of(text))
                        + ": name it with --program WORD, outside any if, loop or brackets"));
        String name = first.program().name();
        ShellWord typed =
                first.command().run().get(first.command().run(Map.of()).indexOf(name));
        return new Program(name, words, OptionalInt.of(typed.start()));
    }
}
