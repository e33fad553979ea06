package dev.gatun.solver.launch.log;

import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What a line of a log says of who printed it. */
final class Labels {
    /** A launcher's labels, a container log's, and time stamps. */
    private static final Pattern LEADING = Pattern.compile(
            "^(?:\\s*(?:Proc |Rank )?\\d{1,7}: ?|\\[(?:rank|default)?\\d{1,7}]:? ?|\\[[\\w@.,-]+]<std\\w+>: ?|\\[?\\d{4}[-/]\\d\\d[-/]\\d\\d[T ][\\d:.,+Z]+]?:? ?|[a-z][\\w.-]*\\d: (?=[A-Z\\[ -])|\\([\\w. ]+ pid=\\d+[^)]*\\) |\\s+)++");

    private static final Pattern RANK = Pattern.compile(
            "^\\s*(?:Proc |Rank )?(\\d{1,7}): |\\[[rR]ank ?(\\d{1,7})]|,(\\d{1,7})]<std|\\(rank (\\d{1,7}) in comm|on (?:proc|rank) (\\d{1,7})\\b|\\[(?:cli|PE|mpi_rank)_(\\d{1,7})]|^\\[(\\d{1,7})] ");
    private static final Pattern HOST = Pattern.compile(
            "\\[([A-Za-z][\\w.-]*+):\\d+(?: *:[\\d: ]+)?]|\\b(\\w[\\w.-]*+):\\d+:\\d+ \\[\\d|(?:[lL]ocal host|Host(?:name)?|Node): +([A-Za-z][\\w.-]*+)|\\[(?:proxy[\\d:]*|mpiexec)@([\\w.-]++)]|] \\[([a-z][\\w.-]*+)] - Abort");

    /** How Open MPI and Slurm start their own lines. */
    private static final Pattern LAUNCHERS =
            Pattern.compile("\\[[\\w.-]++:\\d++]|\\[[\\w.-]++]\\[\\[|\\b(srun|slurmstepd)\\b");

    private Labels() {}

    /** Without those that stand before its text. */
    static String bare(String line) {
        return LEADING.matcher(line).replaceFirst("").strip();
    }

    static Optional<Integer> rank(String line) {
        return group(RANK, line).map(Integer::valueOf);
    }

    static Optional<String> host(String line) {
        return group(HOST, line);
    }

    static boolean isLaunchers(String line) {
        return LAUNCHERS.matcher(line).find();
    }

    private static Optional<String> group(Pattern pattern, String line) {
        return pattern.matcher(line)
                .results()
                .findFirst()
                .flatMap(found -> IntStream.rangeClosed(1, found.groupCount())
                        .mapToObj(found::group)
                        .filter(Objects::nonNull)
                        .findFirst());
    }
}
