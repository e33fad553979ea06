package dev.gatun.solver.diagnosis.evidence;

import dev.gatun.solver.base.text.Text;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A batch script, as far as reading it tells.
 *
 * @param submitter the command that its directives are for, or "" if it has none
 * @param asked what the heeded directives ask for
 * @param settings each variable's assignments, in order
 * @param uses for each variable that the script's own shell expands, the first line that does
 * @param mentioned the words of its text that could name a variable, with how often each stands there
 * @param unread what was not read, and why
 */
public record Script(
        String submitter,
        List<Directive> directives,
        Resources asked,
        List<Command> commands,
        Map<String, List<Setting>> settings,
        Map<String, Line> uses,
        Map<String, Long> mentioned,
        List<Flaw> flaws,
        Make make,
        List<String> unread) {

    /** Stands in a word for what only running the script would tell. */
    public static final String UNKNOWN = "\0";

    /** To hide what may be private takes parsing, and few lines are ever quoted. */
    public record Line(int number, Supplier<String> text) {
        private static final int MOST_RANGES = 8;

        public Line(int number, String shown) {
            this(number, () -> shown);
        }

        /** As in "lines 3-5,9", with only the first few of many. */
        public static String named(List<Integer> numbers) {
            List<String> ranges = List.of(Text.ranges(numbers).split(",", -1));
            return (numbers.size() == 1 ? "line " : "lines ")
                    + String.join(",", ranges.subList(0, Math.min(ranges.size(), MOST_RANGES)))
                    + (ranges.size() > MOST_RANGES ? " and more" : "");
        }

        /** Its text without what may be private, or "". */
        public String shown() {
            return text.get();
        }
    }

    /** Of the GPUs that the directives ask for. */
    public enum Make {
        UNKNOWN,
        NVIDIA,
        AMD
    }

    /** {@code strays} are the words that are neither an option nor a value */
    public record Directive(Line line, String prefix, Standing standing, List<Entry> options, List<String> strays) {
        public enum Standing {
            HEEDED,
            AFTER_COMMAND,
            INDENTED,
            MISSPELT,
            SPACED
        }

        /** {@code typed} is its first word. */
        public record Entry(String name, String value, String typed, boolean known) {}
    }

    /** Something in the text as it was saved. */
    public record Flaw(Kind kind, Line line) {
        public enum Kind {
            CARRIAGE_RETURN,
            BYTE_ORDER_MARK,
            LONG_DASH,
            CURLY_QUOTE,
            ODD_SPACE,
            SPACE_AFTER_BACKSLASH,
            NO_INTERPRETER,
            LATE_INTERPRETER,
            MISSPELT_INTERPRETER
        }
    }

    /** {@code from} has the variables that its value is made of, through any others */
    public record Setting(Line line, String name, String value, boolean exported, Set<String> from) {
        public boolean isKnown() {
            return !value.contains(UNKNOWN);
        }
    }

    /**
     * The launcher of a command.
     *
     * @param own its options
     * @param open whether it may have others, or starts several programs
     * @param step what it is known to get, with the job's options
     */
    public record Launcher(String name, Resources own, boolean open, Resources step) {
        public static Launcher of(String name, Resources own, boolean open, Resources job) {
            return new Launcher(name, own, open, open ? own : job.forStep(own));
        }

        public boolean isSrun() {
            return name.equals("srun");
        }

        public boolean isMpirun() {
            return name.startsWith("mpi");
        }
    }

    /**
     * A command that does more than set variables.
     *
     * @param words with those of an {@code sh -c} in place of its text
     * @param program the words after the launcher, its options and any known wrapper
     * @param assigned the variables that it sets for itself
     * {@code from} has the variables that the script's shell puts into its words, through any others
     */
    public record Command(
            Line line,
            List<String> words,
            Optional<Launcher> launcher,
            List<String> program,
            Map<String, Setting> assigned,
            Set<String> from,
            Set<Trait> traits) {
        public enum Trait {
            BACKGROUND,
            /** It may run never or many times. */
            NESTED,
            /** It is in a loop. */
            REPEATED,
            /** It is in a {@code while read} loop, and has the loop's input. */
            SHARES_LOOP_INPUT,
            /** It only keeps house, as {@code cd} and {@code module} do. */
            CHORE
        }

        public boolean is(Trait trait) {
            return traits.contains(trait);
        }

        /** Empty if it has no launcher. */
        public Resources step() {
            return launcher.isPresent() ? launcher.get().step() : Resources.NONE;
        }

        /** The program's, without its folder. */
        public String name() {
            return program.isEmpty() ? "" : baseName(program.getFirst());
        }

        public boolean hasWord(Pattern pattern) {
            return indexOf(pattern) >= 0;
        }

        /** Of the first word that has this name, or -1. */
        public int indexOf(Pattern pattern) {
            Matcher name = pattern.matcher("");
            for (int at = 0; at < words.size(); at++) {
                if (name.reset(baseName(words.get(at))).matches()) {
                    return at;
                }
            }
            return -1;
        }
    }

    public static String baseName(String word) {
        return word.substring(word.lastIndexOf('/') + 1);
    }

    public boolean isForSlurm() {
        return submitter.equals("sbatch");
    }

    /** The commands that run programs. */
    public List<Command> work() {
        return commands.stream()
                .filter(command -> !command.is(Command.Trait.CHORE))
                .toList();
    }

    public List<Command> launches() {
        return commands.stream()
                .filter(command -> command.launcher().isPresent())
                .toList();
    }

    /** Its launchers and its scheduler's command, by which a fix is spelt. */
    public List<String> starters() {
        return Stream.concat(
                        launches().stream()
                                .flatMap(command -> command.launcher().stream())
                                .map(Launcher::name),
                        Stream.of(submitter))
                .distinct()
                .toList();
    }

    /** The commands that run programs, and may get any of these variables. */
    public List<Command> workWith(List<String> names) {
        boolean forAll = !Collections.disjoint(settings.keySet(), names);
        return work().stream()
                .filter(command ->
                        forAll || !Collections.disjoint(command.assigned().keySet(), names))
                .toList();
    }

    /** The exported value that a command gets. */
    public Optional<Setting> setting(String name, Command command) {
        if (command.assigned().containsKey(name) || !settings.containsKey(name)) {
            return Optional.ofNullable(command.assigned().get(name));
        }
        return settings.get(name).reversed().stream()
                .filter(setting -> setting.line().number() <= command.line().number())
                .findFirst()
                .filter(Setting::exported);
    }

    /** The last heeded directive that has this option. */
    public Optional<Line> lineOf(String option) {
        return directives.reversed().stream()
                .filter(one -> one.standing() == Directive.Standing.HEEDED
                        && one.options().stream().anyMatch(entry -> entry.name().equals(option)))
                .map(Directive::line)
                .findFirst();
    }
}
