package dev.gatun.solver.launch.line;

import dev.gatun.mpi.Launch;
import dev.gatun.solver.diagnosis.evidence.Resources;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.evidence.Script.Command.Trait;
import dev.gatun.solver.diagnosis.platform.Platform;
import dev.gatun.solver.diagnosis.platform.Platforms;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A script's commands, in the terms of the rules. */
final class ScriptCommands {
    /** Those that have no platform, since their options are not known. */
    private static final Set<String> OTHER_LAUNCHERS = Set.of("charmrun", "ccc_mprun", "runParallel");

    /** These run the rest of their line many times, as a loop does. */
    private static final Set<String> REPEATERS = Set.of("parallel", "xargs");

    private static final Pattern CHORE = Pattern.compile(
            "echo|printf|which|type|test|\\[+|:|module|ml|ls|ldd|man|alias|cd|pushd|popd|pwd|date|hostname|mkdir|rm|cp|mv|ln|cat|chmod|touch"
                    + "|set|ulimit|umask|source|\\.|conda|mamba|spack|sleep|exit|wait|trap|tee|grep|sed|awk|sort|head|tail|wc|cut|tr|uniq|tar|rsync|printenv|function|case|local|declare|lfs|scontrol|seff|sacct|nvidia-smi|rocm-smi");
    private static final Pattern BACKGROUND = Pattern.compile("(?:[\\s;]*+[)}])?[ \\t]*+&(?![&>])");
    private static final Pattern COMMENT = Pattern.compile("#.*");
    private static final Pattern LOOP_START = Pattern.compile("(?s)(.*\\W)?(while|until|for)\\s+");
    private static final Pattern LOOP_END = Pattern.compile("\\bdone\\b");
    private static final Set<String> ENV_OPTIONS = Set.of("-env", "--env", "-genv", "--genv");
    private static final Pattern ASSIGNMENT = Pattern.compile("([A-Z_][A-Z\\d_]*+)=(.*)");

    final List<Script.Command> all = new ArrayList<>();
    private final ScriptText whole;
    private final ShellText text;
    private final Resources job;
    private final ScriptSettings settings;

    /** For each loop that is open, whether it reads lines from its input. */
    private final List<Boolean> loops = new ArrayList<>();

    private int previousEnd;

    private boolean piped;

    ScriptCommands(ScriptText whole, Resources job, ScriptSettings settings) {
        this.whole = whole;
        text = whole.shell;
        this.job = job;
        this.settings = settings;
    }

    /** {@code rest} starts with the command, and {@code run} is empty if that only sets variables. */
    void read(List<ShellText.Command> rest, Script.Line line, Optional<ShellVariables.Run> run) {
        ShellText.Command command = rest.getFirst();
        List<String> typed = command.run(Map.of());

        String gap = COMMENT.matcher(text.text.substring(Math.min(previousEnd, command.start()), command.start()))
                .replaceAll("");
        previousEnd = command.end();
        for (Matcher ended = LOOP_END.matcher(gap); !loops.isEmpty() && ended.find(); ) {
            loops.removeLast();
        }
        if (typed.indexOf("for") == 0 || LOOP_START.matcher(gap).matches()) {
            loops.add(typed.indexOf("read") == 0
                    && !typed.contains("-u")
                    && command.redirections().isEmpty());
        }
        // What export takes for a name or a value is judged too.
        List<String> words =
                run.map(ShellVariables.Run::words).orElse(typed.indexOf("export") == 0 ? typed : List.of());
        if (!words.isEmpty()) {
            add(rest, line, flat(words), run.isEmpty());
        }
        piped = command.captured();
    }

    private void add(List<ShellText.Command> rest, Script.Line line, List<String> words, boolean exports) {
        ShellText.Command command = rest.getFirst();
        boolean chore = exports || CHORE.matcher(words.getFirst()).matches() || words.equals(List.of("env"));
        int at = chore ? -1 : launcherIn(words);
        List<String> from = words.subList(Math.max(0, at), words.size());
        Optional<LaunchLine> parsed = chore ? Optional.empty() : whole.guess(from, Set.of());
        List<String> program = parsed.map(found -> found.program().words())
                .map(own -> own.getLast().equals(Script.UNKNOWN) ? own.subList(0, own.size() - 1) : own)
                .orElse(from);
        // After another program's option it may be a value, and the options that follow that program's too.
        boolean named = at > 0
                && words.get(at - 1).matches("--?\\w[\\w-]*")
                && Syntax.of(words.getFirst()).isEmpty();
        Optional<Script.Launcher> launcher =
                at < 0 ? Optional.empty() : Optional.of(launcher(from, named ? Optional.empty() : parsed));
        all.add(new Script.Command(
                line,
                words,
                launcher,
                program,
                chore ? Map.of() : assigned(command, words, line),
                settings.from(command.run()),
                traits(rest, words.getFirst(), chore)));
    }

    private Set<Trait> traits(List<ShellText.Command> rest, String name, boolean chore) {
        ShellText.Command command = rest.getFirst();
        int last = 0;
        while (last < rest.size() && rest.get(last).captured()) {
            last++;
        }
        int end = (last < rest.size() ? rest.get(last) : command).end();
        Set<Trait> traits = EnumSet.noneOf(Trait.class);
        if (chore) {
            traits.add(Trait.CHORE);
        }
        if (BACKGROUND.matcher(text.text).region(end, text.text.length()).lookingAt()) {
            traits.add(Trait.BACKGROUND);
        }
        if (command.depth() > 0 || command.chained() || REPEATERS.contains(Syntax.baseName(name))) {
            traits.add(Trait.NESTED);
        }
        if (!loops.isEmpty()) {
            traits.add(Trait.REPEATED);
        }
        if (loops.contains(true)
                && !piped
                && command.redirections().stream()
                        .noneMatch(one -> one.operator().contains("<"))) {
            traits.add(Trait.SHARES_LOOP_INPUT);
        }
        return traits;
    }

    /** Its index, or -1. */
    private static int launcherIn(List<String> words) {
        for (int at = 0; at < words.size(); at++) {
            if (isLauncher(words, at)) {
                return at;
            }
        }
        return -1;
    }

    private static boolean isLauncher(List<String> words, int at) {
        for (Platform one : Platforms.called(words.get(at))) {
            if (!one.isContainer() && one.verbs().isEmpty()) {
                return true;
            }
        }
        return OTHER_LAUNCHERS.contains(Syntax.baseName(words.get(at)))
                || (words.get(at).equals("flux")
                        && at + 1 < words.size()
                        && words.get(at + 1).matches("run|submit"));
    }

    private Script.Launcher launcher(List<String> words, Optional<LaunchLine> parsed) {
        String name = Syntax.baseName(words.getFirst());
        Optional<Stage> stage = parsed.flatMap(
                line -> line.stages().stream().filter(Stage::isLauncher).findFirst());
        if (name.equals("flux")) {
            // It takes no size over from its job.
            return Script.Launcher.of(
                    name, new Resources(stage.map(Stage::optionsByName).orElse(Map.of())), true, job);
        }

        Resources own = new Resources(
                words.contains(":") ? Map.of() : stage.map(Stage::optionsByName).orElse(Map.of()));
        // These count in ways of their own, and take the rest from the job.
        boolean open = stage.isEmpty()
                || Platforms.called(name).stream().allMatch(one -> one.family() == Launch.Launcher.OTHER)
                || words.contains(":")
                || own.has("multi-prog", "app", "het-group")
                || parsed.filter(line -> line.program().name().equals(Script.UNKNOWN)
                                || line.stages().stream()
                                                .filter(Stage::isLauncher)
                                                .count()
                                        > 1)
                        .isPresent();
        return Script.Launcher.of(name, own, open, job);
    }

    /** Before the command, after env, or by a launcher's option. */
    private Map<String, Script.Setting> assigned(ShellText.Command command, List<String> words, Script.Line line) {
        Map<String, Script.Setting> assigned = new HashMap<>();
        for (int at = 1; at < words.size(); at++) {
            String word =
                    ENV_OPTIONS.contains(words.get(at - 1)) && !words.get(at).contains("=") && at + 1 < words.size()
                            ? words.get(at) + "=" + words.get(at + 1)
                            : words.get(at);
            for (String item : word.startsWith("--export=")
                    ? word.split("^--export=|,(?=\\w+=)", -1)
                    : new String[] {word.startsWith("--env=") ? word.substring("--env=".length()) : word}) {
                if (item.contains("=")) {
                    assign(item, Set.of(), line, assigned);
                }
            }
        }
        for (ShellWord word : command.words()) {
            if (word.isAssignment() && !assigned.containsKey(word.text().split("=", 2)[0])) {
                assign(word.text(), settings.from(List.of(word)), line, assigned);
            }
        }
        return assigned;
    }

    private static void assign(String word, Set<String> from, Script.Line line, Map<String, Script.Setting> assigned) {
        Matcher parts = ASSIGNMENT.matcher(word);
        if (parts.matches()) {
            assigned.put(parts.group(1), new Script.Setting(line, parts.group(1), parts.group(2), true, from));
        }
    }

    private static List<String> flat(List<String> words) {
        for (int at = 0; at < words.size(); at++) {
            OptionalInt inner = ShellCommand.textIn(words.subList(at, words.size()));
            if (inner.isPresent()) {
                int text = at + inner.getAsInt();
                return Stream.concat(
                                words.stream().limit(text),
                                ShellText.commands(words.get(text)).stream()
                                        .flatMap(command -> command.words().stream())
                                        .map(ShellWord::text))
                        .toList();
            }
        }
        return words;
    }
}
