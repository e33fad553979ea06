package dev.gatun.solver.launch.line;

import dev.gatun.solver.diagnosis.platform.Platform;
import dev.gatun.solver.diagnosis.platform.Platforms;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The options of a command that starts another. Each table is from the command's own source or help. */
final class Syntax {
    private static final Map<List<Platform>, Syntax> OF_PLATFORMS = new ConcurrentHashMap<>();

    private static final Syntax ENV = new Syntax(Stage.Kind.ENV, 0, "unset|u= chdir|C= ignore-environment|i");

    private static final Syntax HWLOC_BIND = new Syntax(
            Stage.Kind.WRAPPER, 0, "mempolicy= restrict= cpubind membind single strict logical|l physical|p");

    private static final Map<String, Syntax> WRAPPERS = Map.ofEntries(
            wrapper("salloc", 0, ""),
            wrapper(
                    "numactl",
                    0,
                    "physcpubind|C= cpunodebind|N= membind|m= interleave|i= preferred|p= preferred-many|P= localalloc|l all|a balancing|b"),
            wrapper("taskset", 1, "cpu-list|c all-tasks|a"),
            wrapper("timeout", 1, "kill-after|k= signal|s= foreground preserve-status verbose|v"),
            wrapper("time", 0, "format|f= output|o= append|a portability|p quiet|q verbose|v"),
            Map.entry("hwloc-bind", HWLOC_BIND),
            wrapper("chrt", 1, "batch|b fifo|f idle|i other|o rr|r"),
            wrapper("ionice", 0, "class|c= classdata|n= ignore|t"),
            wrapper("nice", 0, "adjustment|n="),
            wrapper("stdbuf", 0, "input|i= output|o= error|e="),
            wrapper(
                    "unshare",
                    0,
                    "setuid|S= setgid|G= root|R= wd|w= map-user= map-group= propagation= setgroups="
                            + " pid|p fork|f user|U map-root-user|r ipc|i net|n mount|m uts|u cgroup|C mount-proc kill-child map-current-user|c"),
            wrapper("prlimit", 0, ""),
            wrapper("nohup", 0, ""),
            wrapper("exec", 0, "a="));

    private static final Pattern LETTER_AND_NUMBER = Pattern.compile("-[A-Za-z]\\d+");

    private record Spec(String name, int values) {}

    final Stage.Kind kind;
    final List<Platform> platforms;

    /** How many words stand between the options and the command that it starts. */
    final int operands;

    private final boolean oneDash;
    private final boolean abbreviates;
    private final Map<String, Spec> bySpelling = new HashMap<>();

    /** The table's entries are spellings joined by |, with one = for each value. */
    private Syntax(Stage.Kind kind, int operands, String table, Platform... platforms) {
        this.kind = kind;
        this.platforms = List.of(platforms);
        this.operands = operands;
        oneDash = this.platforms.stream().anyMatch(Platform::takesOneDash);
        abbreviates = this.platforms.stream().anyMatch(Platform::abbreviates);
        for (String entry : table.replace('\n', ' ').split(" ", -1)) {
            if (entry.isEmpty()) {
                continue;
            }
            String spellings = entry.replace("=", "");
            List<String> names = List.of(spellings.split("\\|", -1));
            names.forEach(
                    name -> bySpelling.put(name, new Spec(names.getFirst(), entry.length() - spellings.length())));
        }
    }

    private static Map.Entry<String, Syntax> wrapper(String name, int operands, String table) {
        return Map.entry(name, new Syntax(Stage.Kind.WRAPPER, operands, table));
    }

    static String baseName(String command) {
        return command.substring(command.lastIndexOf('/') + 1);
    }

    static Optional<Syntax> of(String command) {
        List<Platform> called = Platforms.called(command);
        String name = baseName(command);
        return Optional.ofNullable(!called.isEmpty() ? of(called) : name.equals("env") ? ENV : WRAPPERS.get(name));
    }

    /** Their tables together, since a line does not say whose mpirun it means. */
    static Syntax of(List<Platform> platforms) {
        boolean container = platforms.getFirst().isContainer();
        return OF_PLATFORMS.computeIfAbsent(
                platforms,
                _ -> new Syntax(
                        container ? Stage.Kind.CONTAINER : Stage.Kind.LAUNCHER,
                        platforms.getFirst().takesImage() ? 1 : 0,
                        platforms.stream().map(Platform::options).collect(Collectors.joining(" ")),
                        platforms.toArray(Platform[]::new)));
    }

    List<Option> options(List<String> words) {
        List<Option> options = new ArrayList<>();
        for (Deque<String> rest = new ArrayDeque<>(words); !rest.isEmpty(); ) {
            options.addAll(take(rest));
        }
        return options;
    }

    /** Whether it is a launcher, a container or env. */
    static boolean startsRanks(String command) {
        return of(command).filter(syntax -> syntax.kind != Stage.Kind.WRAPPER).isPresent();
    }

    private String completed(String spelling) {
        if (bySpelling.containsKey(spelling) || !abbreviates) {
            return spelling;
        }
        List<String> names = bySpelling.keySet().stream()
                .filter(name -> spelling.length() > 1 && name.startsWith(spelling))
                .map(name -> Objects.requireNonNull(bySpelling.get(name)).name())
                .distinct()
                .toList();
        return names.size() == 1 ? names.getFirst() : spelling;
    }

    boolean knows(Option option) {
        return option.name().equals(Option.ASSIGNMENT) || bySpelling.containsKey(option.name());
    }

    /** hwloc-bind takes any number of these, with options between them. */
    boolean isLocation(String word) {
        return equals(HWLOC_BIND)
                && word.matches("--((cpu|mem)bind|single)?|[~x^]?(\\w+:[^/]+|0x[\\p{XDigit}x,]+|all)");
    }

    /** Reads the option at the front, which is several if short ones are run together, and removes its words. */
    List<Option> take(Deque<String> words) {
        String word = words.removeFirst();
        // Intel's says which ranks get the input, and Open MPI's has no value.
        if (oneDash && word.equals("-s") && !words.isEmpty() && words.getFirst().matches("all|none|[\\d,-]+")) {
            return List.of(option("stdin", word, List.of(), words));
        }
        // PALS's is a number of cores, and Open MPI's has no value.
        if (oneDash && word.equals("-d") && !words.isEmpty() && words.getFirst().matches("[\\d\\x00]+")) {
            return List.of(option("depth", word, List.of(), words));
        }
        boolean letterAndNumber = LETTER_AND_NUMBER.matcher(word).matches()
                && bySpelling
                                .getOrDefault(word.substring(1, 2), new Spec("", 0))
                                .values()
                        == 1;
        if ((oneDash && !letterAndNumber) || word.startsWith("--")) {
            String[] parts = word.substring(word.startsWith("--") ? 2 : word.startsWith("-") ? 1 : 0)
                    .split("=", 2);
            return List.of(option(parts[0], word, List.of(parts).subList(1, parts.length), words));
        }
        List<Option> options = new ArrayList<>();
        for (int at = 1; at < word.length(); at++) {
            String letter = word.substring(at, at + 1);
            Spec spec = bySpelling.get(letter);
            if (spec == null) {
                return List.of(new Option(word, List.of(), List.of(word)));
            }
            if (spec.values() > 0) {
                List<String> joined = at + 1 < word.length() ? List.of(word.substring(at + 1)) : List.of();
                options.add(option(letter, "-" + word.substring(at), joined, words));
                break;
            }
            options.add(option(letter, "-" + letter, List.of(), words));
        }
        return options.isEmpty() ? List.of(new Option(word, List.of(), List.of(word))) : options;
    }

    private Option option(String spelling, String word, List<String> joined, Deque<String> rest) {
        Spec spec = bySpelling.getOrDefault(completed(spelling), new Spec(spelling, 0));
        List<String> values = new ArrayList<>(joined);
        List<String> words = new ArrayList<>(List.of(word));
        // Hydra takes both "-genv NAME VALUE" and "-genv NAME=VALUE".
        while (values.size() < spec.values()
                && !rest.isEmpty()
                && (values.isEmpty() || !values.getFirst().contains("="))) {
            values.add(rest.getFirst());
            words.add(rest.removeFirst());
        }
        return new Option(spec.name(), values, words);
    }
}
