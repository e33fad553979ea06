package dev.gatun.solver.launch.line;

import dev.gatun.solver.base.text.Spelling;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.evidence.Script.Directive;
import dev.gatun.solver.diagnosis.evidence.Script.Directive.Standing;
import dev.gatun.solver.diagnosis.platform.Platform;
import dev.gatun.solver.diagnosis.platform.Platforms;
import dev.gatun.solver.rank.probe.Secrets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The lines of a script that are meant for a scheduler, whether or not it heeds them. */
final class Directives {
    private static final List<Platform> SCHEDULERS =
            Platforms.ALL.stream().filter(one -> one.batch().isPresent()).toList();

    /** Any scheduler's, as a pattern. */
    static final String START =
            SCHEDULERS.stream().map(Platform::directivePattern).collect(Collectors.joining("|"));

    private static final Pattern NEARLY =
            Pattern.compile("([ \\t]*+)(#?)([ \\t]*+)([A-Za-z]{3,8}):?(?=[ \\t]+--?[A-Za-z])");
    private static final Pattern LONG_DASH = Pattern.compile("[\\u2013\\u2014]-?");
    private static final Pattern WORD = Pattern.compile("(?:[^\\s\"'#]++|\"[^\"]*+\"?|'[^']*+'?)++|#.*");

    /** The options whose values may be shown. */
    private static final Pattern SHOWN =
            Pattern.compile("[nN]|nn?odes?|n?tasks?.*|[cg]pus?.*|gres|mem.*|time|array|partition|constraint|hint");

    /** In the order of the schedulers. */
    private final List<Pattern> starts = SCHEDULERS.stream()
            .map(one -> Pattern.compile(one.directivePattern() + "(?=\\s|-|$)"))
            .toList();

    final List<Directive> all = new ArrayList<>();
    private final Map<Platform, List<Map.Entry<String, String>>> heeded = new LinkedHashMap<>();
    private boolean severalParts;

    Directives(ShellText text) {
        Set<Integer> comments =
                text.prose.stream().map(span -> span.start() - 1).collect(Collectors.toSet());
        Set<Integer> commands =
                text.commands().stream().map(ShellText.Command::start).collect(Collectors.toSet());
        boolean late = false;
        int offset = 0;
        int number = 0;
        for (String line : text.text.split("\n", -1)) {
            number++;
            int first = offset + line.length() - line.stripLeading().length();
            // One in a here-document or in quotes is for another job.
            if (!line.isBlank() && (comments.contains(first) || commands.contains(first))) {
                read(number, line, late);
            }
            // Three dots stand for lines that were left out.
            late |= !line.isBlank()
                    && !line.strip().startsWith("#")
                    && !line.strip().equals("...");
            offset += line.length() + 1;
        }
    }

    /** The first whose directives are heeded. */
    Optional<Platform> scheduler() {
        return heeded.keySet().stream().findFirst();
    }

    Map<String, String> allocation() {
        return scheduler()
                .filter(_ -> !severalParts)
                .map(one -> one.allocation(heeded.getOrDefault(one, List.of())))
                .orElse(Map.of());
    }

    /** Whether it is a heterogeneous job, which has no one size. */
    boolean hasSeveralParts() {
        return severalParts;
    }

    private void read(int number, String line, boolean late) {
        Matcher nearly = NEARLY.matcher(line);
        boolean near = nearly.lookingAt();
        for (int at = 0; at < SCHEDULERS.size(); at++) {
            Platform scheduler = SCHEDULERS.get(at);
            Matcher start = starts.get(at).matcher(line);
            if (start.lookingAt()) {
                add(
                        scheduler,
                        number,
                        line.substring(start.end()),
                        late && !scheduler.readsPastCommands() ? Standing.AFTER_COMMAND : Standing.HEEDED);
            } else if (near) {
                mistyped(nearly, prefix(scheduler).substring(1), late)
                        .ifPresent(standing -> add(scheduler, number, line.substring(nearly.end()), standing));
            }
        }
    }

    private static Optional<Standing> mistyped(Matcher line, String right, boolean late) {
        String word = line.group(4);
        boolean comment = !line.group(2).isEmpty();
        boolean spaced = !line.group(3).isEmpty();
        if (word.equals(right)) {
            return Optional.of(
                    !comment
                            ? Standing.MISSPELT
                            : spaced
                                    ? Standing.SPACED
                                    : line.group(1).isEmpty() ? Standing.MISSPELT : Standing.INDENTED);
        }
        // Further down, "#sbatch -N 2 next.sh" is a command that was put aside. A letter in front puts a directive
        // aside.
        boolean slip = word.equalsIgnoreCase(right)
                || (right.length() > 5 && !word.endsWith(right) && Spelling.distance(word, right) <= 1);
        return slip && comment && !spaced && !late ? Optional.of(Standing.MISSPELT) : Optional.empty();
    }

    private static String prefix(Platform scheduler) {
        return scheduler.batch().orElseThrow().directive();
    }

    private void add(Platform scheduler, int number, String text, Standing standing) {
        Deque<String> words = new ArrayDeque<>();
        Matcher word = WORD.matcher(LONG_DASH.matcher(text).replaceAll("--"));
        while (word.find() && !word.group().startsWith("#")) {
            words.add(word.group().replace("\"", "").replace("'", ""));
        }
        Syntax syntax = Syntax.of(List.of(scheduler));
        List<Directive.Entry> options = new ArrayList<>();
        List<String> strays = new ArrayList<>();
        StringJoiner shown = new StringJoiner(" ").add(prefix(scheduler));
        while (!words.isEmpty()) {
            String typed = words.getFirst();
            if (typed.equals("hetjob") || typed.equals("packjob")) {
                severalParts = true;
                shown.add(words.removeFirst());
            } else if (!typed.startsWith("-")) {
                strays.add(words.removeFirst());
                shown.add(typed.equals("=") ? typed : Secrets.HIDDEN);
            } else {
                for (Option option : syntax.take(words)) {
                    options.add(new Directive.Entry(option.name(), option.value(), typed, syntax.knows(option)));
                    shown.add(shown(option));
                }
            }
        }
        all.add(new Directive(
                new Script.Line(
                        number,
                        standing == Standing.HEEDED || standing == Standing.AFTER_COMMAND ? shown.toString() : ""),
                prefix(scheduler),
                standing,
                options,
                strays));
        if (standing == Standing.HEEDED) {
            options.forEach(option -> heeded.computeIfAbsent(scheduler, _ -> new ArrayList<>())
                    .add(Map.entry(option.name(), option.value())));
        }
    }

    private static String shown(Option option) {
        boolean whole = SHOWN.matcher(option.name()).matches()
                || (option.values().isEmpty() && !option.name().contains("="));
        return whole
                ? String.join(" ", option.words())
                : option.words()
                                .getFirst()
                                .replaceFirst("(?s)^(--[\\w-]*=?|-\\w).*", "$1")
                                .replaceFirst("(?<!=)$", " ")
                        + Secrets.HIDDEN;
    }
}
