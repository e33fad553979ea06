package dev.gatun.solver.launch.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.List;
import java.util.Optional;

/**
 * What an agent is told as it starts. It is one word of its command line.
 *
 * @param key of its {@link Channel}
 * @param program the name of the rank's process, if that is known
 * @param insists whether the user gave that name
 * @param lookSeconds the longest time between two looks for progress
 */
public record Orders(
        String key, Scope scope, String target, Optional<String> program, boolean insists, double lookSeconds) {
    public static final String COMMAND = "agent";

    /** Where the ranks are, by what the target names. */
    public enum Scope {
        /** Below this process. */
        CHILDREN,
        /** It, or below it. */
        PROCESS,
        /** In this job of Slurm's, or this step. */
        STEP,
        /** Below the launcher's daemon that has this word among its arguments. */
        DAEMON
    }

    private static final String MARK = "orders:";

    /** No argument of a process can hold it. */
    private static final String SEPARATOR = "\0";

    public Orders on(Scope otherScope, String otherTarget) {
        return new Orders(key, otherScope, otherTarget, program, insists, lookSeconds);
    }

    /** Not as JSON, since the job would wait for two JVMs to start a parser. */
    public String word() {
        String parts = String.join(
                SEPARATOR,
                key,
                scope.name(),
                target,
                Boolean.toString(insists),
                lookSeconds + program.map(SEPARATOR::concat).orElse(""));
        return MARK + Base64.getUrlEncoder().withoutPadding().encodeToString(parts.getBytes(UTF_8));
    }

    static Orders parse(String word) {
        String[] parts =
                new String(Base64.getUrlDecoder().decode(word.substring(MARK.length())), UTF_8).split(SEPARATOR, 6);
        return new Orders(
                parts[0],
                Scope.valueOf(parts[1]),
                parts[2],
                parts.length > 5 ? Optional.of(parts[5]) : Optional.empty(),
                Boolean.parseBoolean(parts[3]),
                Double.parseDouble(parts[4]));
    }

    /** Whether this is the command line of an agent, or of what starts one. */
    public static boolean areIn(List<String> words) {
        return !words.isEmpty() && words.getLast().startsWith(MARK);
    }
}
