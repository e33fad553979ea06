package dev.gatun.solver.rank.probe;

import dev.gatun.solver.diagnosis.faults.Faults;
import dev.gatun.solver.diagnosis.layer.Layers;
import dev.gatun.solver.diagnosis.platform.Apptainer;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reports and logs get pasted into tickets, and no list of names knows every secret. So a program's arguments are never shown, and a
 * variable's value only if rules read it.
 */
public final class Secrets {
    public static final String HIDDEN = "...";

    /** Besides the layers' settings. */
    private static final Pattern READ = Pattern.compile(
            "(OPAL|LD)_\\w+|(CUDA|NVIDIA|ROCR)_VISIBLE_DEVICES|TMPDIR|PMIX_INSTALL_PREFIX|GATUN_LIB\\w+|(APPTAINER|SINGULARITY)_(BIND|NV)");

    private static final String TELLING = "TOKEN|SECRET|PASSW|CRED|AUTH|[_-]KEY";
    /** Settings that hold a job's key, other variables or a command's arguments. */
    private static final Pattern UNREAD =
            Pattern.compile("(?i)" + TELLING + "|_PASS\\b|UUID|precondition|_env_list|_args|_ENV\\b|GTOOL");

    private static final String VALUE = "(?:'[^']*+'|\"[^\"]*+\"|[^\\s'\"])++";
    private static final Pattern ASSIGNMENT =
            Pattern.compile("(?<=')([A-Z]\\w++)=[^']++|(?<![\\w-])([A-Z]\\w++)=" + VALUE);
    /** What follows the first group is hidden. */
    private static final List<Pattern> GIVEN = Stream.of(
                    // bash prints a command that died, Python one that failed, and set -x every one.
                    "((?:\\d|][-+]?) ++(?:Done|Exit \\d++|Broken pipe|Segmentation fault|Killed|Aborted|Bus error|Illegal instruction|Terminated"
                            + "|Floating point exception|File size limit exceeded)\\s*+(?:\\(core dumped\\) ?)?+)(?=[\\w./|'\"$]).++",
                    "(['\"`]\\.{0,2}/[^\\s'\"`]++ )[^'\"`]++",
                    "(Command )'.{1,9999}'(?= (?:died|returned|timed))",
                    "^((?:\\S++ )?\\++ (?:\\w++=|\\S++ )).++",
                    "(?i)((?:" + TELLING + ")[\\w-]{0,40}+=|--[\\w-]{0,40}(?:" + TELLING + ")[\\w-]{0,40}+ )" + VALUE,
                    "(?i)((?:passw(?:or)?d|secret|token|api[_-]?key|authorization)[\"']?: ++(?:Bearer |Basic )?+|\\bBearer |sshpass -p ?+|\\s(?:-u|--user) (?=\\S+:))"
                            + VALUE,
                    "\\b(hf_|gh[pousr]_|glpat-|sk-|AKIA)[\\w-]{16,}+",
                    "(unrecognized arguments: (?:--?[\\w-]++)?+).++",
                    "(://)[^/\\s@]++(?=@)")
            .map(Pattern::compile)
            .toList();

    /** A job's error texts need these, and they say only where it ran. */
    private static final Pattern PLACE = Pattern.compile(
            "(SLURMD?|PBS|LSB|OMPI|PMIX?)_(?!JWT).*|HOST(NAME)?|USER|LOGNAME|HOME|(OLD)?PWD|SHELL|LANG|LC_.*|_");

    /** Likewise a path, such as that of a missing library. */
    private static final Pattern PATH = Pattern.compile("/[\\w.-]++/[\\w./:-]*+");
    /** A shorter word is likelier to be an error text's own. */
    private static final int SHORTEST = 5;

    private final List<String> values;

    /** For the output of a job that was given these {@code arguments} and {@code variables}. */
    public Secrets(Collection<String> arguments, Collection<Map.Entry<String, String>> variables) {
        Stream<String> unread = variables.stream()
                .filter(variable -> !isRead(variable.getKey())
                        && !PLACE.matcher(variable.getKey()).matches())
                .flatMap(variable -> variable.getValue().lines())
                .filter(value -> !PATH.matcher(value).matches());
        Stream<String> given =
                arguments.stream().flatMap(word -> Stream.of(word, word.substring(word.indexOf('=') + 1)));
        values = Stream.concat(unread, given)
                .flatMap(String::lines)
                .map(String::strip)
                .filter(value -> value.length() >= SHORTEST && !value.matches("true|false|\\d{1,6}"))
                .distinct()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    /** Whether its value may be shown. A container's prefix makes no difference. */
    public static boolean isRead(String variable) {
        String name = variable.replaceFirst("^(" + String.join("|", Apptainer.PREFIXES) + ")", "");
        return (Layers.isTunedBy(name)
                        || Faults.read(name)
                        || READ.matcher(name).matches())
                && !isTelling(variable);
    }

    /** Whether its very name says that its value is not for others. */
    public static boolean isTelling(String variable) {
        return UNREAD.matcher(variable).find();
    }

    /** A line that the job printed, without what it was given. */
    public String hide(String line) {
        String hidden = line;
        for (String value : values) {
            if (hidden.contains(value)) {
                hidden = hidden.replaceAll("(?<![A-Za-z])" + Pattern.quote(value) + "(?![a-z])", HIDDEN);
            }
        }
        return masked(hidden);
    }

    /** A line of anyone's log, without what has the form of an argument or an unread value. */
    public static String masked(String line) {
        String hidden = line;
        for (Pattern given : GIVEN) {
            hidden = given.matcher(hidden).replaceAll("$1" + HIDDEN);
        }
        return ASSIGNMENT.matcher(hidden).replaceAll(found -> {
            String name = found.group(found.group(1) == null ? 2 : 1);
            return Matcher.quoteReplacement(isRead(name) ? found.group() : name + "=" + HIDDEN);
        });
    }
}
