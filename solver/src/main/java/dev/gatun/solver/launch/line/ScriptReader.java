package dev.gatun.solver.launch.line;

import dev.gatun.solver.diagnosis.evidence.Resources;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.platform.Platform;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a batch script as a whole, for the mistakes that no one launch line shows. */
public final class ScriptReader {
    /** Some rules compare every command with every other. */
    private static final int MOST_COMMANDS = 2000;

    private static final Set<String> LOADERS = Set.of("module", "ml", "source", ".", "conda", "spack");
    private static final Pattern NAME = Pattern.compile("[A-Z][A-Z\\d_]++");
    private static final Pattern OTHER_SCHEDULER = Pattern.compile("(?m)^(#\\$|#COBALT|#PJM|#MSUB|#OAR|#DW|#BB) ");
    private static final Pattern OTHER_LANGUAGE =
            Pattern.compile("#!.*\\b(t?csh|fish|python[\\d.]*|perl|Rscript|julia)\\b");

    private ScriptReader() {}

    public static Script read(ScriptText whole) {
        ShellText text = whole.shell;
        Directives directives = whole.directives;
        Map<String, String> allocation = directives.allocation();
        List<String> unread = new ArrayList<>();
        Matcher language = OTHER_LANGUAGE.matcher(text.text);
        boolean foreign = language.lookingAt();
        if (foreign) {
            unread.add("most of the script's commands: it is written in " + language.group(1)
                    + ", and only sh and bash are understood");
        }
        List<ShellText.Command> all = foreign || JobScript.isDefinition(text.text) ? List.of() : text.commands();
        if (all.size() > MOST_COMMANDS) {
            unread.add("the script's commands as a whole: it has more than " + MOST_COMMANDS
                    + ", so only its directives and launch lines were judged");
            all = List.of();
        }
        ShellVariables variables = new ShellVariables();
        directives.scheduler().ifPresent(scheduler -> variables.give(scheduler.jobVariables(allocation)));
        ScriptSettings settings = new ScriptSettings();
        ScriptCommands commands = new ScriptCommands(whole, new Resources(allocation), settings);
        int number = 1;
        int counted = 0;
        for (int at = 0; at < all.size(); at++) {
            ShellText.Command command = all.get(at);
            number += text.lineEnds(counted, command.start());
            counted = command.start();
            Script.Line line = new Script.Line(number, () -> ShownText.of(text, command));
            commands.read(all.subList(at, all.size()), line, variables.read(text, command));
            settings.read(command, line, variables);
        }
        unread.addAll(unread(text, directives, commands.all));
        return new Script(
                directives
                        .scheduler()
                        .flatMap(Platform::batch)
                        .map(Platform.Batch::command)
                        .orElse(""),
                directives.all,
                new Resources(allocation),
                commands.all,
                settings.byName,
                settings.uses,
                mentioned(text.text),
                SavedText.flaws(whole.typed, text.text, hereDocuments(text)),
                GpuMakes.asked(allocation),
                unread);
    }

    private static Map<String, Long> mentioned(String text) {
        Map<String, Long> counts = new HashMap<>();
        Matcher name = NAME.matcher(text.replaceAll("(?m)^[ \\t]*+#.*", ""));
        while (name.find()) {
            counts.merge(name.group(), 1L, Long::sum);
        }
        return counts;
    }

    private static BitSet hereDocuments(ShellText text) {
        BitSet lines = new BitSet();
        int number = 1;
        int counted = 0;
        for (ShellText.Span span : text.prose) {
            if (span.start() > counted && text.text.charAt(span.start() - 1) == '\n') {
                number += text.lineEnds(counted, span.start());
                counted = span.start();
                lines.set(number, number + text.lineEnds(span.start(), span.end()) + 1);
            }
        }
        return lines;
    }

    private static List<String> unread(ShellText text, Directives directives, List<Script.Command> commands) {
        List<String> unread = new ArrayList<>();
        OTHER_SCHEDULER
                .matcher(text.text)
                .results()
                .map(found -> found.group(1))
                .distinct()
                .forEach(prefix ->
                        unread.add("the " + prefix + " lines: only the options of Slurm, PBS, LSF and Flux are read"));
        if (directives.hasSeveralParts()) {
            unread.add("the job's size: it has parts of different kinds");
        } else if (directives.scheduler().isPresent()) {
            unread.add(
                    "options given when the script is submitted, and the site's defaults: the job was taken to be as its directives say");
        }
        Map<String, Predicate<Script.Command>> kinds = new LinkedHashMap<>();
        kinds.put(
                "what modules and sourced files set (%s): they were not opened",
                command -> LOADERS.contains(command.name()));
        kinds.put(
                "the scripts that it runs (%s): they were not opened",
                command -> !command.is(Script.Command.Trait.CHORE)
                        && command.words().stream().anyMatch(word -> word.endsWith(".sh")));
        kinds.put(
                "how many tasks are started (%s): only running the script, or that launcher, would tell",
                command -> command.launcher()
                        .filter(one -> (one.open() || one.own().has("n", "ntasks"))
                                && one.own().tasks().isEmpty())
                        .isPresent());
        kinds.forEach((gap, test) -> {
            List<Integer> lines = commands.stream()
                    .filter(test)
                    .map(command -> command.line().number())
                    .distinct()
                    .toList();
            if (!lines.isEmpty()) {
                unread.add(gap.replace("%s", Script.Line.named(lines)));
            }
        });
        return unread;
    }
}
