package dev.gatun.solver.launch.line;

import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.platform.OpenMpi;
import dev.gatun.solver.diagnosis.platform.Platform;
import dev.gatun.solver.diagnosis.platform.Platforms;
import dev.gatun.solver.diagnosis.platform.Slurm;
import dev.gatun.solver.rank.probe.Secrets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Finds the user's program on a launch line. A word that is wrongly taken for a wrapper would be run, so where there is
 * doubt the line is refused.
 */
public final class LineParser {
    private static final String NEXT_PROGRAM = ":";
    private static final String SETTLE = "name the program with --program WORD";
    private static final List<String> SUBMITTERS =
            Platforms.batches().map(Platform.Batch::command).toList();

    private final Deque<String> words;
    private final Optional<String> named;
    private final Function<String, Role> roles;
    private final List<Stage> stages = new ArrayList<>();
    private final boolean asks;

    private LineParser(List<String> words, Optional<String> named, Function<String, Role> roles, boolean asks) {
        this.words = new ArrayDeque<>(words);
        this.named = named;
        // Telling a word's role reads its file.
        Map<String, Role> known = new HashMap<>();
        this.roles = word -> known.computeIfAbsent(word, roles);
        this.asks = asks;
    }

    /** {@code named} is the program's word, if the user gave it. */
    public static LaunchLine parse(List<String> words, Optional<String> named, Function<String, Role> roles) {
        return new LineParser(words, named, roles, true).line();
    }

    /** For a command of a script, which need be no launch line at all. */
    static Optional<LaunchLine> tryParse(List<String> words, Optional<String> named, Function<String, Role> roles) {
        return new LineParser(words, named, roles, true).unlessRefused();
    }

    /** For a line that is only read, where nobody can be asked: an option that we do not know is taken to have no value. */
    public static Optional<LaunchLine> guess(List<String> words, Function<String, Role> roles) {
        return new LineParser(words, Optional.empty(), roles, false).unlessRefused();
    }

    /** The options of a batch script's directives, which are those of the scheduler's launcher. */
    static Stage batchOptions(Platform scheduler, List<String> words) {
        LineParser parser = new LineParser(words, Optional.empty(), _ -> Role.NONE, false);
        return parser.stage(List.of(scheduler.command()), Syntax.of(List.of(scheduler)));
    }

    /** Of a command that we know, and put on a line ourselves. */
    static Stage stageOf(List<String> command) {
        return new LineParser(command, Optional.empty(), _ -> Role.NONE, false)
                .known(Syntax.of(command.getFirst()).orElseThrow());
    }

    private Optional<LaunchLine> unlessRefused() {
        try {
            return Optional.of(line());
        } catch (Failure _) {
            return Optional.empty();
        }
    }

    private LaunchLine line() {
        List<LaunchLine.Segment> segments = new ArrayList<>(List.of(segment(named)));
        while (!words.isEmpty()) {
            Stage launcher = new LaunchLine(segments).launcher().orElseThrow();
            stages.clear();
            stages.add(stage(List.of(words.removeFirst()), Syntax.of(launcher.platforms())));
            segments.add(segment(named.filter(words::contains)));
        }
        return new LaunchLine(segments);
    }

    private LaunchLine.Segment segment(Optional<String> wanted) {
        while (true) {
            if (wanted.isEmpty()
                    && !stages.isEmpty()
                    && stages.getLast().inspection().isPresent()
                    && (words.isEmpty() || words.getFirst().startsWith("-"))) {
                return ImageCommand.inProgramsPlace(stages, takeRest());
            }
            if (words.isEmpty() || words.getFirst().equals(NEXT_PROGRAM)) {
                throw Failure.badInput(wanted.map(word ->
                                "--program " + Text.quoted(word) + " is not on the launch line, after the options")
                        .orElse("the launch line names no program"));
            }
            String word = words.getFirst();
            Optional<Syntax> syntax = Syntax.of(word);
            if (syntax.isPresent() && !wanted.equals(Optional.of(word)) && !isAllocator(word) && !isNamesake(word)) {
                stages.add(known(syntax.get()));
                continue;
            }
            if (isAssignment(word)) {
                throw Failure.badInput(Text.quoted(word.split("=", 2)[0] + "=" + Secrets.HIDDEN)
                        + " is no command: put env before a variable");
            }
            List<String> rest = rest();
            boolean quoted = ShellCommand.textIn(rest).isPresent();
            int next = quoted && !rest.contains(wanted.orElse("")) ? afterShellText(rest) : nextCommand(rest, wanted);
            if (next == 0) {
                Program program = quoted
                        ? ShellCommand.programIn(takeRest(), wanted, roles)
                        : new Program(word, takeRest(), OptionalInt.empty());
                return new LaunchLine.Segment(List.copyOf(stages), List.of(), program);
            }
            stages.add(new Stage(Stage.Kind.WRAPPER, List.of(word), List.of(), rest.subList(1, next)));
            rest.subList(0, next).forEach(_ -> words.removeFirst());
        }
    }

    /** Where the command begins that is run by {@code sh -c 'exec "$@"' NAME COMMAND}, or 0 if the text holds the program. */
    private static int afterShellText(List<String> rest) {
        int text = ShellCommand.textIn(rest).orElseThrow();
        return text + 2 < rest.size() && new RankScript(rest.get(text)).isWrapper() ? text + 2 : 0;
    }

    /** The words up to the next program's colon. */
    private List<String> rest() {
        List<String> all = List.copyOf(words);
        int colon = all.indexOf(NEXT_PROGRAM);
        return colon >= 0 && stages.stream().anyMatch(Stage::isLauncher) ? all.subList(0, colon) : all;
    }

    private List<String> takeRest() {
        List<String> rest = rest();
        rest.forEach(_ -> words.removeFirst());
        return rest;
    }

    /** The user's own program may be called flux or shifter. MPI's launchers may link MPI themselves. */
    private boolean isNamesake(String word) {
        List<Platform> called = Platforms.called(word);
        return !called.isEmpty()
                && called.stream().noneMatch(platform -> platform instanceof OpenMpi || platform instanceof Slurm)
                && (roles.apply(word) == Role.MPI_PROGRAM || (word.startsWith(".") && roles.apply(word) == Role.OTHER));
    }

    private static boolean isAssignment(String word) {
        return word.contains("=") && word.matches("(?s)\\w+=.*");
    }

    private static boolean isAllocator(String word) {
        return Syntax.baseName(word).equals("salloc");
    }

    /** Where the command that {@code rest} would start begins, or 0 if {@code rest} is the program. */
    private int nextCommand(List<String> rest, Optional<String> wanted) {
        String word = rest.getFirst();
        if (SUBMITTERS.contains(Syntax.baseName(word))) {
            throw Failure.badInput(Text.quoted(word)
                    + " only queues a script: put Gatun before the launch line in it, or give it to explain");
        }
        Optional<WorkerCommand> workers = WorkerCommand.of(rest);
        if (workers.isPresent()
                && (wanted.isEmpty() || workers.get().upToScript().contains(wanted.get()))) {
            return 0;
        }
        Role role = isAllocator(word) ? Role.WRAPPER : roles.apply(word);
        if (wanted.equals(Optional.of(word)) || (wanted.isEmpty() && role == Role.MPI_PROGRAM)) {
            return 0;
        }
        // As in python -m mpi4py a.py, where the module runs the script in its own process.
        if (wanted.isEmpty() && role == Role.INTERPRETER && rest.contains("mpi4py")) {
            return 0;
        }
        if (wanted.isPresent()) {
            return find(rest, later -> Syntax.startsRanks(later) || later.equals(wanted.get()))
                    .orElse(rest.size());
        }
        int script = role == Role.INTERPRETER
                ? find(rest, later -> !later.startsWith("-")).orElse(0)
                : 0;
        role = script > 0 ? roles.apply(rest.get(script)) : role;
        List<String> from = rest.subList(script, rest.size());
        OptionalInt starter = find(from, Syntax::startsRanks);
        boolean followed =
                find(from, later -> roles.apply(later) == Role.MPI_PROGRAM).isPresent()
                        || (starter.isPresent()
                                && (starter.getAsInt() == 1 || stages.stream().noneMatch(Stage::isLauncher)));
        boolean wraps = (role == Role.WRAPPER && from.size() > 1) || (role == Role.STARTER && followed);
        OptionalInt next = wraps ? commandAfterWrapper(from, isAllocator(word)) : OptionalInt.empty();
        if (next.isEmpty() && (wraps || (followed && role != Role.MPI_PROGRAM))) {
            throw Failure.badInput(
                    "cannot tell whether " + Text.quoted(word) + " is the program, or which word it starts: " + SETTLE);
        }
        return next.isPresent() ? script + next.getAsInt() : 0;
    }

    /** Its first argument, or after options the first that is a command. No word that could be a program out of our sight is passed over. */
    private OptionalInt commandAfterWrapper(List<String> words, boolean allocator) {
        Predicate<String> runs = word -> Syntax.of(word).isPresent() || roles.apply(word) != Role.NONE;
        if (allocator) {
            return find(words, Syntax::startsRanks);
        }
        String first = words.get(1);
        if (!first.startsWith("-") && !first.matches("[\\d,:-]+")) {
            return first.contains("/") || runs.test(first) ? OptionalInt.of(1) : OptionalInt.empty();
        }
        return find(words, runs.or(word -> word.contains("/") && !word.startsWith("-"))).stream()
                .filter(at -> Syntax.of(words.get(at)).isPresent()
                        || Set.of(Role.MPI_PROGRAM, Role.WRAPPER).contains(roles.apply(words.get(at))))
                .findFirst();
    }

    private static OptionalInt find(List<String> words, Predicate<String> wanted) {
        for (int at = 1; at < words.size(); at++) {
            if (wanted.test(words.get(at))) {
                return OptionalInt.of(at);
            }
        }
        return OptionalInt.empty();
    }

    private Stage known(Syntax syntax) {
        List<String> head = new ArrayList<>(List.of(words.removeFirst()));
        String verbs =
                syntax.platforms.isEmpty() ? "" : syntax.platforms.getFirst().verbs();
        while (!verbs.isEmpty() && !head.getLast().matches(verbs)) {
            // Only options and their values may come first: any other word is another subcommand.
            if (words.isEmpty()
                    || !(head.getLast().startsWith("-") || words.getFirst().matches("-.*|container|" + verbs))) {
                throw Failure.badInput(
                        Text.quoted(head.getFirst()) + " must be followed by " + verbs.replace("|", " or ")
                                + (syntax.operands > 0 ? ", the image" : ",") + " and the program");
            }
            head.add(words.removeFirst());
        }
        return stage(head, syntax);
    }

    private Stage stage(List<String> head, Syntax syntax) {
        List<Option> options = new ArrayList<>();
        List<String> operands = new ArrayList<>();
        while (!words.isEmpty() && operands.isEmpty()) {
            String word = words.getFirst();
            if (word.equals("--")) {
                operands.add(words.removeFirst());
            } else if (word.startsWith("-")) {
                options.addAll(syntax.take(words));
                takeValueOfUnknown(head.getFirst(), syntax, options);
            } else if (syntax.kind == Stage.Kind.ENV && isAssignment(word)) {
                options.add(new Option(Option.ASSIGNMENT, List.of(word), List.of(words.removeFirst())));
            } else {
                break;
            }
        }
        for (int count = 0; count < syntax.operands && !words.isEmpty(); count++) {
            operands.add(words.removeFirst());
        }
        if (syntax.platforms.stream().anyMatch(Platform::takesOptionsAfterImage)) {
            while (!words.isEmpty() && words.getFirst().startsWith("-") && !operands.contains("--")) {
                if (words.getFirst().equals("--")) {
                    operands.add(words.removeFirst());
                } else {
                    syntax.take(words).forEach(option -> operands.addAll(option.words()));
                }
            }
        }
        while (!words.isEmpty() && syntax.isLocation(words.getFirst())) {
            operands.add(words.removeFirst());
        }
        return new Stage(syntax.kind, syntax.platforms, head, options, operands);
    }

    /** What follows an option that we do not know may be its value, or else the program or the image. */
    private void takeValueOfUnknown(String command, Syntax syntax, List<Option> options) {
        Option last = options.getLast();
        String typed = last.words().getFirst();
        // As in nice -5 and prlimit --nofile=9, and in -K1, which Slurm takes only joined.
        if (syntax.knows(last)
                || typed.matches("-\\d*|-[A-Za-z]\\d+|.*=.*")
                || words.isEmpty()
                || words.getFirst().startsWith("-")) {
            return;
        }
        String next = words.getFirst();
        Predicate<String> program = word -> named.map(word::equals).orElse(roles.apply(word) == Role.MPI_PROGRAM);
        boolean later = words.stream().skip(1).anyMatch(program);
        if (syntax.operands == 0
                && (Syntax.startsRanks(next) || (program.test(next) && (named.isPresent() || !later)))) {
            return;
        }
        boolean value = syntax.operands == 0
                && (next.matches("\\d+")
                        || (!next.contains("/")
                                && Syntax.of(next).isEmpty()
                                && roles.apply(next) == Role.NONE
                                && words.stream().anyMatch(program.or(Syntax::startsRanks))));
        if (value) {
            options.set(
                    options.size() - 1, new Option(last.name(), List.of(next), List.of(typed, words.removeFirst())));
        } else if (asks) {
            throw Failure.badInput(
                    "cannot tell whether " + Syntax.baseName(command) + "'s option " + Text.quoted(typed)
                            + " has a value: join the value to it with =, or if it has none, put another option or -- after it");
        }
    }
}
